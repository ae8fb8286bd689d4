//! Which words grant.
