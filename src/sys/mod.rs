//! Every direct call to the operating system.

pub mod file;
pub mod process;
pub mod program;
pub mod random;
pub mod signals;
