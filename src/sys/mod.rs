//! Whatever differs between operating systems, or needs `unsafe`.

pub mod file;
pub mod process;
pub mod program;
pub mod random;
pub mod signals;
