//! Starting a shell script that a template wrote.
//!
//! A value never enters the script's text. The shell gets it as an argument and keeps it in a variable, and the script
//! reads that variable. `scan` finds how each place is quoted only so that the value arrives there whole.

mod bind;
mod command;
mod programs;
mod scan;
mod spot;

pub use bind::{Piece, Word};
pub use command::{CommandLine, TextKind, command_line, in_shell_text, shell_words};
