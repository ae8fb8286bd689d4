//! Putting values into shell text that a template wrote, so that they stay text.
//!
//! For `run` and lookups, a value never enters the script. The shell gets it as an argument and keeps it in a variable,
//! and the script reads that variable. A rewrite has only the command line, so there the value is quoted into it.
//! `scan` finds how each place is quoted.

mod bind;
mod command;
mod programs;
mod scan;
mod spot;

pub use bind::{Piece, Word};
pub use command::{CommandLine, TextKind, command_line, in_shell_text, shell_words};
