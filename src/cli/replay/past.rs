//! The world as one recorded call saw it. What cannot be known now is "could not tell", and is noted.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ops::ControlFlow;

use chrono::{DateTime, Utc};

use super::repository::{Repository, lacks_the_branch};
use crate::client::ReplayedCall;
use crate::eval::{Disk, Effects, Finished, Invocation, LastLink, PathKind, SourceRequest, Sources};
use crate::history::{Answer, History, Ruling};
use crate::host::disk_source::RealDisk;
use crate::host::environment;
use crate::pattern::expand::Entry;
use crate::ticket::verdict::{JudgeRequest, Verdict};
use crate::ticket::{Change, Commit, Ledger, MemoryLedger};
use crate::value::Fact;

/// Bounds the memory of a long replay.
pub const MOST_REMEMBERED: usize = 20_000;

/// What all the calls of a replay share. The disk is today's, and the same paths come up again and again.
pub struct Machine {
    home: String,
    minted: Cell<u64>,
    disk: RealDisk,
    twins: RefCell<HashMap<(String, String), Option<String>>>,
}

impl Machine {
    pub fn new() -> Self {
        Self { home: environment::home(), minted: Cell::new(0), disk: RealDisk::default(), twins: RefCell::default() }
    }
}

fn remembered<K: Eq + std::hash::Hash, V: Clone>(
    known: &RefCell<HashMap<K, V>>,
    key: K,
    read: impl FnOnce() -> V,
) -> V {
    let mut known = known.borrow_mut();
    if known.len() > MOST_REMEMBERED {
        known.clear();
    }
    known.entry(key).or_insert_with(read).clone()
}

pub struct Past<'p> {
    machine: &'p Machine,
    project: &'p str,
    call: &'p ReplayedCall<'p>,
    ledger: &'p RefCell<MemoryLedger>,
    pub unknown: RefCell<Vec<String>>,
    /// Whether the decision rests on what came before the call.
    pub looked_back: Cell<bool>,
}

impl<'p> Past<'p> {
    pub fn new(
        machine: &'p Machine,
        project: &'p str,
        call: &'p ReplayedCall<'p>,
        ledger: &'p RefCell<MemoryLedger>,
    ) -> Self {
        Self { machine, project, call, ledger, unknown: RefCell::default(), looked_back: Cell::new(false) }
    }

    /// Notes that `what` was wanted, and gives the cause for the evaluator.
    fn cannot_know(&self, what: &str) -> String {
        let mut unknown = self.unknown.borrow_mut();
        if !unknown.iter().any(|noted| noted == what) {
            unknown.push(what.to_owned());
        }
        format!("a replay does not know {what}")
    }
}

impl Sources for Past<'_> {
    fn now(&self) -> DateTime<Utc> {
        self.call.at.unwrap_or_else(Utc::now)
    }

    fn new_ticket_id(&self) -> Result<String, String> {
        Ok(format!("{:012x}", self.machine.minted.replace(self.machine.minted.get() + 1)))
    }

    fn project(&self) -> &str {
        self.project
    }

    fn home(&self) -> &str {
        &self.machine.home
    }

    fn variable(&self, name: &str) -> Option<String> {
        if name == "CLAUDE_PROJECT_DIR" { Some(self.project.to_owned()) } else { environment::variable(name) }
    }

    fn coordinator(&self) -> Option<&str> {
        None
    }

    fn ledger(&self) -> &dyn Ledger {
        self.looked_back.set(true);
        self.ledger
    }

    fn history(&self) -> &dyn History {
        self.looked_back.set(true);
        self.call.history
    }

    fn disk(&self) -> &dyn Disk {
        self
    }

    fn fact(&self, request: &SourceRequest) -> Fact {
        let wanted = match request {
            SourceRequest::Git(request) => {
                let branch = self.call.branch.as_deref();
                match (Repository { project: self.project, cwd: self.call.cwd(), branch }).answer(request) {
                    Some(fact) => {
                        if lacks_the_branch(&fact) {
                            self.cannot_know("the branch");
                        }
                        return fact;
                    }
                    None => "the state of git",
                }
            }
            SourceRequest::Tasks => "the task list",
            SourceRequest::SkipPermissions => "how the session was started",
            SourceRequest::Program(_) | SourceRequest::File { .. } | SourceRequest::Http { .. } => "a lookup's result",
            SourceRequest::Process { .. } | SourceRequest::OrcaTerminal { .. } => "what was running",
        };
        Err(self.cannot_know(wanted))
    }

    /// A failure here would end the check before the rules that can be replayed, so it is only noted.
    fn search_rulings(&self, _term: &str) -> Result<Vec<Ruling>, String> {
        self.cannot_know("the rulings");
        Ok(Vec::new())
    }

    fn ruling(&self, id: &str) -> Result<Option<Ruling>, String> {
        self.search_rulings(id).map(|_| None)
    }

    fn board_answers(&self, _tree: &str) -> Result<Vec<Answer>, String> {
        Ok(Vec::new())
    }

    fn judge(&self, _request: &JudgeRequest) -> Result<Verdict, String> {
        Err(self.cannot_know("the judge's verdict"))
    }
}

impl Disk for Past<'_> {
    fn resolve_with(&self, path: &str, last: LastLink) -> String {
        self.machine.disk.resolve_with(path, last)
    }

    fn kind(&self, path: &str) -> PathKind {
        self.machine.disk.kind(path)
    }

    fn text(&self, _path: &str) -> Result<Option<String>, String> {
        Err(self.cannot_know("what a file held"))
    }

    fn entries(&self, folder: &str) -> Vec<Entry> {
        self.machine.disk.entries(folder)
    }

    fn expand(&self, glob: &str) -> Result<Vec<String>, String> {
        self.machine.disk.expand(glob)
    }

    fn below(&self, folder: &str, visit: &mut dyn FnMut(&str) -> ControlFlow<()>) -> Result<(), String> {
        self.machine.disk.below(folder, visit)
    }

    fn worktree_twin(&self, path: &str, project: &str) -> Option<String> {
        remembered(&self.machine.twins, (path.to_owned(), project.to_owned()), || {
            self.machine.disk.worktree_twin(path, project)
        })
    }
}

impl Effects for Past<'_> {
    fn commit(&self, changes: &[Change]) -> Result<Commit, String> {
        Ok(self.ledger.borrow_mut().apply(changes))
    }

    fn run(&self, _invocation: &Invocation) -> Finished {
        Finished::Succeeded
    }
}
