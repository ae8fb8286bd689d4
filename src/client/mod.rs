//! The coding agents that run the hook: a folder each.

pub mod claude;
