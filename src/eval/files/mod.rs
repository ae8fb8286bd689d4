//! The files that a tool or a shell call uses, and the one rule by which globs match them.

mod file;
mod matching;
mod of_call;
mod of_tool;

pub use file::{Certainty, File};
pub use of_call::of_call;
pub use of_tool::of_tool;
