//! Facts about the machine.

pub mod disk;
pub mod disk_source;
pub mod environment;
pub mod git;
pub mod http;
pub mod process;
