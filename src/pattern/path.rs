//! The path rule.
