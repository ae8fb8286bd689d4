//! A command line to its calls.
//!
//! `parser` builds a tree, `walk` follows it as a shell would without running anything, and `[[program]]` entries
//! say what each program makes of its words. `Runs` then asks whether a call is the one that a policy means.

mod arguments;
mod ast;
mod call;
mod call_words;
mod file_use;
mod folders;
mod line;
mod parser;
mod program;
mod remote;
mod runs;
mod start;
mod tool;
mod tool_input;
mod walk;
mod word;

pub use call::{CALL_FIELDS, Call};
pub use file_use::{Access, FilePath, FileUse};
pub use line::Line;
pub use program::{Program, Programs, unversioned};
pub use remote::REMOTE_HOME;
pub use runs::{CallKey, Doubt, Runs, WrittenRuns, program_family};
pub use start::Start;
pub use tool::Tool;
pub use tool_input::read_tool_input;
pub use walk::{read, read_on_disk};
pub use word::quote;
