//! The state of one event's evaluation. The files beside this one each give it the methods for one job.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use chrono::{DateTime, SubsecRound, Utc};

use super::sources::{SourceRequest, Sources, Stubs};
use super::trace::Trace;
use crate::event::Event;
use crate::graph::{Graph, Hook};
use crate::history::{Answer, Conversation, Window};
use crate::pattern::path::Roots;
use crate::ticket::Spent;
use crate::ticket::verdict::{JudgeRequest, Verdict};
use crate::value::Fact;

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub trace: bool,
    /// Judges every hook of the event, rather than those that the index selects.
    pub exhaustive: bool,
    /// Limits the hooks that are judged.
    pub only: Option<&'a dyn Fn(&Hook) -> bool>,
    pub stubs: Option<&'a dyn Stubs>,
}

/// What has been read for this event, so that nothing is fetched twice.
#[derive(Default)]
pub(super) struct Memo {
    pub facts: RefCell<HashMap<SourceRequest, Fact>>,
    pub conversations: RefCell<Vec<(ConversationKey, Rc<Conversation>)>>,
    pub history: Cell<HistoryRead>,
    pub boards: OnceCell<Result<Vec<Answer>, String>>,
    pub verdicts: RefCell<Vec<(JudgeRequest, Result<Verdict, String>)>>,
    pub policy_paths: OnceCell<Vec<String>>,
    pub roots: OnceCell<Roots>,
    /// `/now`, which stays the same when the event is judged again.
    pub time: OnceCell<String>,
    /// The inner key is a turn's id.
    pub spent: RefCell<HashMap<SpentKey, HashMap<String, Vec<Spent>>>>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct SpentKey {
    pub kind: String,
    /// The digest of one place, or `None` for all.
    pub place: Option<String>,
}

#[derive(PartialEq)]
pub(super) struct ConversationKey {
    pub window: Window,
    pub machine: Vec<String>,
    pub mentions: Vec<String>,
}

/// How well the transcript has been read.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum HistoryRead {
    #[default]
    NotAtAll,
    AsItStood,
    /// After waiting for it to catch up, and as far back as a lane may look.
    Thoroughly,
}

pub struct Evaluator<'a> {
    pub(super) graph: &'a Graph<'a>,
    pub(super) event: &'a Event,
    pub(super) sources: &'a dyn Sources,
    pub(super) options: Options<'a>,
    pub(super) memo: Memo,
    pub(super) trace: Trace,
}

impl<'a> Evaluator<'a> {
    pub fn new(graph: &'a Graph<'a>, event: &'a Event, sources: &'a dyn Sources, options: Options<'a>) -> Self {
        Self { graph, event, sources, options, memo: Memo::default(), trace: Trace::new(options.trace) }
    }

    pub(super) fn fact(&self, request: SourceRequest) -> Fact {
        if let Some(known) = self.memo.facts.borrow().get(&request) {
            return known.clone();
        }
        let fact = self.sources.fact(&request);
        self.memo.facts.borrow_mut().insert(request, fact.clone());
        fact
    }

    /// The id of the root session, which names it together with its subagents.
    pub(super) fn tree(&self) -> Result<&str, String> {
        self.sources.coordinator().or(self.event.session()).ok_or_else(|| "the event names no session".to_owned())
    }

    /// Whether another agent, and not the user, gives this one its prompts.
    pub(super) fn is_lane(&self) -> bool {
        self.event.subagent().is_some() || self.sources.coordinator().is_some()
    }

    /// The store keeps microseconds.
    pub(super) fn now(&self) -> DateTime<Utc> {
        self.sources.now().trunc_subsecs(6)
    }
}
