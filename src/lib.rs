//! A policy engine for coding agents' hooks.
//!
//! This library is internal: the stable interface is the CLI, the policy language and the ticket store.
//! A module imports only from the groups above its own, or from its own group, and the first three do no I/O.

// Vocabulary.
pub mod consent;
pub mod event;
pub mod history;
pub mod pattern;
pub mod secret;
pub mod shell;
pub mod ticket;
pub mod value;

// The two forms of a policy.
pub mod graph;
pub mod syntax;

// Logic.
pub mod compile;
pub mod eval;

// The world.
pub mod client;
pub mod host;
pub mod judge;
pub mod load;
pub mod services;
pub mod store;
pub mod sys;

// Entry points.
pub mod cases;
pub mod cli;
pub mod hook;
