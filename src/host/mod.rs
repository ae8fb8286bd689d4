//! Facts about the machine and the services on it.

pub mod boards;
pub mod disk;
pub mod environment;
pub mod git;
pub mod http;
pub mod orca;
pub mod process;
pub mod program;
pub mod rulings;
pub mod tasks;
pub mod transcript;
