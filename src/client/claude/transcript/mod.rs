//! A session tree's history, read from Claude Code's transcripts: backwards, on demand and in bounded memory.

mod branch;
mod lag;
mod lines;
mod recorded;
mod touches;
mod tree;
mod words;

use std::cell::Cell;
use std::io;
use std::ops::ControlFlow;

use chrono::{DateTime, Utc};

use crate::history::{CallRecord, Conversation, History, Member, Message, Outcome, PastCall, Query, Whose, Window};
pub use recorded::{RecordedCall, calls};
use tree::Tree;
pub use tree::{SUBAGENTS, Session, folder_of_project, subagents_folder};

pub struct ClaudeHistory {
    session: Session,
    /// How much there was when the files were first read.
    first_seen: Cell<Option<lag::Extent>>,
    waited: Cell<bool>,
}

impl ClaudeHistory {
    pub fn new(session: Session) -> Self {
        Self { session, first_seen: Cell::new(None), waited: Cell::new(false) }
    }

    fn read<T>(&self, read: impl FnOnce(&Tree) -> io::Result<T>) -> Result<T, String> {
        let result = Tree::open(&self.session).and_then(|tree| {
            self.first_seen.set(self.first_seen.get().or(Some(lag::extent(&tree))));
            read(&tree)
        });
        result.map_err(|error| format!("could not read the transcript {}: {error}", self.session.transcript.display()))
    }
}

impl History for ClaudeHistory {
    fn conversation(&self, query: &Query) -> Result<Conversation, String> {
        self.read(|tree| words::conversation(tree, query))
    }

    fn touches(
        &self,
        window: Window,
        whose: Whose,
        visit: &mut dyn FnMut(&PastCall) -> ControlFlow<()>,
    ) -> Result<(), String> {
        let pending = self.session.pending_call.as_ref();
        let mut unless_pending =
            |touch: &PastCall| if pending == Some(&touch.id) { ControlFlow::Continue(()) } else { visit(touch) };
        self.read(|tree| touches::visit(tree, window, whose, &mut unless_pending))
    }

    fn outcome(&self, call_id: &str) -> Result<Outcome, String> {
        Ok(self.record_of(call_id)?.map(|record| record.outcome).unwrap_or_default())
    }

    fn record_of(&self, call_id: &str) -> Result<Option<CallRecord>, String> {
        self.read(|tree| touches::record_of(tree, call_id))
    }

    fn recent(&self, member: Member, count: usize, tool_results: bool) -> Result<Vec<Message>, String> {
        self.read(|tree| {
            words::recent(if member == Member::Root { &tree.root } else { tree.acting() }, count, tool_results)
        })
    }

    /// A subagent is part of its session: what the session wrote before spawning it is not from before the start.
    fn started(&self) -> Result<Option<DateTime<Utc>>, String> {
        Self::new(Session { transcript: self.session.transcript.clone(), ..Session::default() })
            .read(|tree| tree.root.time_from(0))
    }

    fn catch_up(&self) -> bool {
        if self.session.end.is_some() || self.session.transcript.as_os_str().is_empty() || self.waited.replace(true) {
            return false;
        }
        lag::wait(&self.session).is_ok_and(|extent| extent != self.first_seen.get().unwrap_or_default())
    }
}
