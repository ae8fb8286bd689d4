//! Whatever differs between operating systems, needs `unsafe`, or holds for the whole process.

pub mod deadline;
pub mod file;
pub mod process;
pub mod program;
pub mod random;
pub mod signals;
