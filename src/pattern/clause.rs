//! Clause patterns.
