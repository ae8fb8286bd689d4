//! `[[program]]`: what a program makes of its command line.

mod entry;
mod merge;
mod mistakes;
mod name;

pub use entry::*;
pub use name::{MAX_SUBCOMMAND_WORDS, program_name, unversioned};
