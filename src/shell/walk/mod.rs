//! Follows a parsed line as a shell would, without running anything, and records each call.

mod braces;
mod builtins;
mod context;
mod directory;
mod expand;
mod flow;
mod launch;
mod lines;
mod output;
mod pipes;
mod recover;
mod redirects;
mod remote;
mod scope;
mod scripts;
mod simple;
mod variables;
mod walker;
mod wrappers;

pub(super) use lines::read_all;
pub use lines::{read, read_on_disk};
