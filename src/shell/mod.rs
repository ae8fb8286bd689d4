//! A command line to its calls.
//!
//! `parser` builds a tree, `walk` follows it as a shell would without running anything, and `[[program]]` entries
//! say what each program makes of its words. `Runs` then asks whether a call is the one that a policy means.

mod arguments;
mod ast;
mod call;
mod files;
mod parser;
mod program;
mod runs;
mod tool;
mod tool_input;
mod walk;
mod word;

pub use call::{CALL_FIELDS, Call, Line};
pub use files::{Access, FilePath, FileUse};
pub use program::{Program, Programs};
pub use runs::{Fit, Runs};
pub use tool::Tool;
pub use tool_input::read_tool_input;
pub use walk::read;
pub use word::quote;

/// What is true before the line runs.
pub struct Start<'a> {
    pub cwd: &'a str,
    pub home: &'a str,
    /// The tool was asked to run the whole line in the background.
    pub background: bool,
    /// The value of a variable that the line does not set, where it can be known.
    pub variable: &'a dyn Fn(&str) -> Option<String>,
}
