//! A graph, an event and its [`Sources`] to a decision and its trace. Nothing here does I/O: what is to be written or
//! started comes back as data, and [`settle`] hands it to the caller's [`Effects`].

mod approval;
mod conditions;
mod conversation;
mod disk;
mod document;
mod evidence;
mod fields;
mod files;
mod git;
mod git_request;
mod hooks;
mod judging;
mod lookups;
mod messages;
mod redact;
mod render;
mod rewrite;
mod scope;
mod settle;
mod single_use;
mod sources;
mod tickets;
mod trace;
mod view;
mod words;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

pub use disk::Disk;
pub use git_request::*;
pub use settle::{Effects, Finished, settle};
pub use sources::{Invocation, SourceRequest, Sources};
pub use trace::{Mark, Step};

use crate::event::{Event, Reply};
use crate::graph::{Graph, Hook};
use crate::history::{Answer, Conversation, Window};
use crate::pattern::path::Roots;
use crate::ticket::verdict::Verdict;
use crate::ticket::{Change, Evidence, Ticket};
use crate::value::Fact;

/// The answer to a condition.
#[must_use]
#[derive(Debug, Clone, PartialEq)]
enum Finding {
    Holds(Vec<Evidence>),
    Nothing,
    /// "Could not tell", which survives `not`.
    Undecided(Cause),
}

#[derive(Debug, Clone, PartialEq)]
struct Cause {
    text: String,
    /// A judge without a verdict lets the next rule run. Any other failure ends a ticket check.
    from_judge: bool,
}

impl Finding {
    fn when(holds: bool) -> Self {
        if holds { Self::Holds(Vec::new()) } else { Self::Nothing }
    }

    fn on(evidence: Vec<Evidence>) -> Self {
        if evidence.is_empty() { Self::Nothing } else { Self::Holds(evidence) }
    }

    fn failed(text: String) -> Self {
        Self::Undecided(Cause { text, from_judge: false })
    }
}

#[must_use]
#[derive(Debug, Clone, Default)]
pub struct Decision {
    pub reply: Reply,
    /// The hooks that took effect, in order.
    pub fired: Vec<String>,
    /// The tickets that lifted a block or that a `mint` hook records.
    pub tickets: Vec<UsedTicket>,
    /// What must be written, all or nothing, for the reply to stand.
    pub changes: Vec<Change>,
    /// What is written whatever the reply: tickets that have ended or were handed back.
    pub upkeep: Vec<Change>,
    /// Programs to start, with the hook that asks for each.
    pub runs: Vec<(String, Invocation)>,
    /// What kept a hook from being judged, when no block says so.
    pub doubts: Vec<String>,
    /// Empty unless [`Options::trace`] is set.
    pub trace: Vec<Step>,
}

#[derive(Debug, Clone)]
pub struct UsedTicket {
    pub hook: String,
    pub ticket: Ticket,
    pub minted: bool,
    pub lifts: bool,
}

impl Decision {
    /// One word for what happened, or `None` for silence.
    pub fn word(&self) -> Option<&'static str> {
        use crate::event::Permission;
        let reply = &self.reply;
        Some(match reply.permission {
            Some(Permission::Block) => "block",
            Some(Permission::Ask) => "ask",
            _ if reply.output.is_some() => "redact",
            _ if reply.rewritten.is_some() => "rewrite",
            Some(Permission::Allow) => "allow",
            None if self.tickets.iter().any(|used| used.lifts) => "lift",
            None if !reply.context.is_empty() || !reply.notices.is_empty() => "warn",
            None if !self.tickets.is_empty() => "mint",
            None if !self.runs.is_empty() => "run",
            None => return None,
        })
    }
}

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub trace: bool,
    /// Judges every hook of the event, rather than those that the index selects.
    pub exhaustive: bool,
    /// Limits the hooks that are judged.
    pub only: Option<&'a dyn Fn(&Hook) -> bool>,
}

/// What has been read for this event, so that nothing is fetched twice.
#[derive(Default)]
struct Memo {
    facts: RefCell<HashMap<SourceRequest, Fact>>,
    conversations: RefCell<Vec<(ConversationKey, Rc<Conversation>)>>,
    boards: OnceCell<Result<Vec<Answer>, String>>,
    verdicts: RefCell<Vec<(crate::ticket::verdict::JudgeRequest, Result<Verdict, String>)>>,
    roots: OnceCell<Roots>,
    /// Whether a rule has read the transcript, and whether it has been read as far and as late as it can be.
    read_history: Cell<bool>,
    thorough: Cell<bool>,
    /// Whether a rule of the kind being tried ended with no verdict from the judge.
    no_verdict: Cell<bool>,
}

/// The window, the machine markers and the mentions.
type ConversationKey = (Window, Vec<String>, Vec<String>);

pub struct Evaluator<'a> {
    graph: &'a Graph<'a>,
    event: &'a Event,
    sources: &'a dyn Sources,
    options: Options<'a>,
    memo: Memo,
    trace: trace::Trace,
    /// What the rule being tried passed over, for the user's detail.
    near_misses: RefCell<Vec<String>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(graph: &'a Graph<'a>, event: &'a Event, sources: &'a dyn Sources, options: Options<'a>) -> Self {
        let trace = trace::Trace::new(options.trace);
        Self { graph, event, sources, options, memo: Memo::default(), trace, near_misses: RefCell::default() }
    }

    /// May be called again after a conflict: the ledger is read afresh, and programs and the judge are not asked twice.
    /// An error means that the graph itself cannot be read.
    pub fn decide(&self) -> Result<Decision, String> {
        let decision = self.judge_hooks()?;
        Ok(Decision { trace: self.trace.take(), ..decision })
    }

    /// Whether this hook's conditions hold for the event, whatever its effect would be.
    pub fn hook_matches(&self, hook: &Hook) -> (bool, Vec<Step>) {
        let view = view::View::of(self, std::borrow::Cow::Borrowed(self.event), None);
        let matches = self.matches(hook, &view);
        let guards = matches!(hook.effect, crate::graph::Effect::Block { .. } | crate::graph::Effect::Ask(_));
        (matches.iter().any(|found| guards || found.doubt.is_none()), self.trace.take())
    }

    fn ask(&self, question: SourceRequest) -> Fact {
        if let Some(known) = self.memo.facts.borrow().get(&question) {
            return known.clone();
        }
        let fact = self.sources.fact(&question);
        self.memo.facts.borrow_mut().insert(question, fact.clone());
        fact
    }
}
