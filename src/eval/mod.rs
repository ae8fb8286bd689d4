//! A graph, an event and its [`Sources`] to a decision and its trace. Nothing here does I/O: what is to be written or
//! started comes back as data, and [`settle`] hands it to the caller's [`Effects`].
//!
//! | Word | Means |
//! |---|---|
//! | tree | A root session with its lanes. Tickets belong to one |
//! | lane | A session that an agent briefs: a subagent, or one that a coordinator drives |
//! | hook line | One `capt-hook run` in a client's settings. Elsewhere, a line is a shell command line |
//! | grain | What a hook is judged once for: the event, each call, or each file |
//! | place | What a ticket is for, such as a branch. With a kind, a tree and an owner, it is a slot |
//! | cover | A ticket that fits a call, with what must be written to use it |
//! | lift | A cover that removes one hook's block. A block that none removes is standing |
//! | cutoff | The time at or before which evidence no longer mints |
//! | upkeep | What is written whatever the reply |

mod apply;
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
mod policy_files;
mod programs;
mod redact;
mod render;
mod resolve;
mod rewrite;
mod rulings;
mod scope;
mod script;
mod settle;
mod single_use;
mod sources;
mod spent;
mod ticket_check;
mod tickets;
mod touched;
mod trace;
mod view;
mod words;

pub use confirm::call_digest;
pub use decision::{Decision, HookRun, UsedTicket};
pub use disk::{Disk, LastLink, PathKind};
pub use effects::{Effects, Finished};
pub use evaluator::{Evaluator, Options};
pub use git::Loss;
pub use git_request::*;
pub use hooks::Matched;
pub use settle::settle;
pub use sources::{Invocation, SourceRequest, Sources, Stubs};
pub use trace::{Mark, Step};
