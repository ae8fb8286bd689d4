//! The `runs` condition: is this call the one that a policy means?

mod answer;
mod command;
mod condition;
mod word_glob;

pub use answer::Doubt;
pub use command::{CallKey, program_family};
pub use condition::{Runs, WrittenRuns};
