//! The binary, driven as its users drive it. One test binary keeps the build short.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::string_slice)]

mod approvals;
mod cases;
mod check;
mod clients;
mod confirm;
mod consent;
mod docs;
mod events;
mod everyday;
mod explain;
mod failures;
mod first_release;
mod host;
mod judge_back_ends;
mod layering;
mod loading;
mod packs;
mod properties;
mod replay;
mod run_hooks;
mod secrets;
mod session;
mod session_guards;
mod setup;
mod shell_faults;
mod shell_vectors;
mod store;
mod support;
mod ticket_commands;
mod tickets;
mod transcript_writer;
mod transcripts;
mod world_facts;
