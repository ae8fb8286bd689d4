//! A graph, an event and its [`Sources`] to a decision and its trace. Nothing here does I/O: what is to be written or
//! started comes back as data, and [`settle`] hands it to the caller's [`Effects`].

mod approval;
mod blocks;
mod conditions;
mod confirm;
mod conversation;
mod decision;
mod disk;
mod document;
mod effects;
mod evaluator;
mod evidence;
mod fields;
mod files;
mod finding;
mod fold;
mod git;
mod git_request;
mod hooks;
mod judging;
mod lookups;
mod messages;
mod outcome;
mod policy_files;
mod redact;
mod render;
mod rewrite;
mod scope;
mod script;
mod settle;
mod single_use;
mod sources;
mod spent;
mod ticket_check;
mod tickets;
mod trace;
mod view;
mod words;

pub use confirm::call_digest;
pub use decision::{Decision, HookRun, UsedTicket};
pub use disk::Disk;
pub use evaluator::{Evaluator, Options};
pub use git_request::*;
pub use settle::{Effects, Finished, settle};
pub use sources::{Invocation, SourceRequest, Sources, Stubs};
pub use trace::{Mark, Step};
