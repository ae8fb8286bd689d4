//! Facts about Orca's terminals, dispatches and runs, asked of its command line.

mod client;
mod lane;
mod screen;
mod terminal;

pub use crate::graph::TERMINAL_FIELDS as FIELDS;
pub use lane::{coordinator_transcript, coordinator_transcript_in};
pub use terminal::Orca;
