//! Finding and loading policies.
