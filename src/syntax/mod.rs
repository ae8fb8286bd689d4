//! The written form of a policy.

pub mod judge;
