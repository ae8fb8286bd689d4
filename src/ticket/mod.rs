//! Tickets: the record, what it covers, and the interface to where they are kept.

mod action;

pub use action::{Action, Evidence, Place};
