//! The store under contention and damage.
