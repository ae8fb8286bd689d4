//! Every direct call to the operating system.

pub mod program;
