//! The made-up sources of a test. Nothing here starts a program or reaches the network.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Map, Value, json};

use super::disk::{HOME, MadeUpDisk, PROJECT};
use super::script::Script;
use crate::eval::{Disk, Effects, Finished, Invocation, SourceRequest, Sources, Stubs};
use crate::history::{Answer, History, Ruling};
use crate::syntax::case::{GivenVerdict, JudgeStub, ProgramStub, StubVerdict};
use crate::ticket::verdict::{JudgeRequest, Verdict};
use crate::ticket::{Change, Commit, Ledger, MemoryLedger};
use crate::value::Fact;

/// 2026-01-01T12:00:00Z.
const FIRST_SECOND: i64 = 1_767_268_800;

#[derive(Default)]
pub struct World {
    pub clock: DateTime<Utc>,
    pub began: Option<DateTime<Utc>>,
    pub script: Script,
    /// A real transcript, read in place of the script.
    pub recorded: Option<Box<dyn History>>,
    pub ledger: RefCell<MemoryLedger>,
    pub rulings: Vec<Ruling>,
    pub programs: BTreeMap<String, ProgramStub>,
    pub mounts: Map<String, Value>,
    pub afresh: Map<String, Value>,
    pub unreadable: Vec<String>,
    pub processes: Map<String, Value>,
    pub terminals: Map<String, Value>,
    pub disk: MadeUpDisk,
    pub variables: BTreeMap<String, String>,
    pub skip_permissions: bool,
    pub attended: bool,
    pub verdict: Option<JudgeStub>,
    pub judged: Cell<bool>,
    serial: Cell<u64>,
}

impl World {
    pub fn new() -> Self {
        let variables =
            [("HOME", HOME), ("CLAUDE_PROJECT_DIR", PROJECT)].map(|(name, value)| (name.into(), value.into())).into();
        Self { clock: DateTime::UNIX_EPOCH + TimeDelta::seconds(FIRST_SECOND), variables, ..Self::default() }
    }

    /// Puts things in order without taking time that a `ttl` would notice.
    pub fn tick(&mut self) -> DateTime<Utc> {
        self.clock += TimeDelta::milliseconds(1);
        self.clock
    }

    fn next_serial(&self) -> u64 {
        self.serial.replace(self.serial.get() + 1) + 1
    }

    pub fn next_call(&self) -> String {
        format!("toolu_{:02}", self.next_serial())
    }

    pub fn next_ticket_id(&self) -> String {
        format!("7e57{:08x}", self.next_serial())
    }

    fn program(&self, line: &str) -> Option<&ProgramStub> {
        let starts_line =
            |start: &str| line.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
        self.programs.iter().rev().find(|(start, _)| starts_line(start)).map(|(_, stub)| stub)
    }

    fn file(&self, glob: &str) -> Fact {
        let describe = |path: &String| {
            let text = self.disk.files.get(path)?;
            let modified = self.clock.timestamp();
            Some(
                json!({ "path": path, "text": text, "json": serde_json::from_str::<Value>(text).ok(), "modified": modified }),
            )
        };
        let files: Vec<Value> = self.disk.expand(glob)?.iter().filter_map(describe).collect();
        let mut newest = files.first().cloned();
        if let Some(Value::Object(fields)) = &mut newest {
            fields.insert("files".into(), files.into());
        }
        Ok(newest)
    }
}

/// A string in place of the facts is why they cannot be read.
fn provided(all: &Map<String, Value>, name: &str, field: &str) -> Fact {
    match all.get(name) {
        Some(Value::String(cause)) => Err(cause.clone()),
        facts => Ok(facts.and_then(|facts| facts.get(field)).cloned()),
    }
}

/// The rest of the pointer, when it is at or below `mount`.
fn below<'p>(pointer: &'p str, mount: &str) -> Option<&'p str> {
    pointer.strip_prefix(mount).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Sources for World {
    fn now(&self) -> DateTime<Utc> {
        self.clock
    }

    fn new_ticket_id(&self) -> Result<String, String> {
        Ok(self.next_ticket_id())
    }

    fn project(&self) -> &str {
        PROJECT
    }

    fn home(&self) -> &str {
        HOME
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.variables.get(name).cloned()
    }

    fn coordinator(&self) -> Option<&str> {
        None
    }

    fn is_attended(&self) -> bool {
        self.attended
    }

    fn ledger(&self) -> &dyn Ledger {
        &self.ledger
    }

    fn history(&self) -> &dyn History {
        self.recorded.as_deref().unwrap_or(&self.script)
    }

    fn disk(&self) -> &dyn Disk {
        &self.disk
    }

    fn fact(&self, request: &SourceRequest) -> Fact {
        match request {
            SourceRequest::Http { .. } => Ok(None),
SourceRequest::Git(request) => crate::host::git::answer_without_repository(request),
SourceRequest::Tasks => Ok(Some(json!({ "all": [], "open": [], "open_count": 0 }))),
            SourceRequest::SkipPermissions => Ok(Some(self.skip_permissions.into())),
            SourceRequest::Program(invocation) => match self.program(&invocation.shown) {
                Some(stub) if stub.hangs => Err(format!("`{}` timed out", invocation.program())),
                stub => Ok(stub.map(|it| json!({ "status": it.status, "stdout": it.stdout.trim_end_matches('\n'), "stderr": it.stderr }))),
            },
            SourceRequest::File { glob } => self.file(glob),
            SourceRequest::Process { pid, field } => provided(&self.processes, pid, field),
            SourceRequest::OrcaTerminal { handle, field } => provided(&self.terminals, handle, field),
        }
    }

    fn search_rulings(&self, _term: &str) -> Result<Vec<Ruling>, String> {
        Ok(self.rulings.clone())
    }

    fn ruling(&self, id: &str) -> Result<Option<Ruling>, String> {
        Ok(self.rulings.iter().find(|ruling| ruling.id.starts_with(id)).cloned())
    }

    fn board_answers(&self, _tree: &str) -> Result<Vec<Answer>, String> {
        Ok(Vec::new())
    }

    fn judge(&self, request: &JudgeRequest) -> Result<Verdict, String> {
        self.judged.set(true);
        let given = match &self.verdict {
            Some(JudgeStub::Word(StubVerdict::Timeout)) => return Err("it timed out".to_owned()),
            Some(JudgeStub::Word(word)) => {
                &GivenVerdict { allow: *word == StubVerdict::Allow, ..GivenVerdict::default() }
            }
            Some(JudgeStub::Full(given)) => given,
            None => &GivenVerdict::default(),
        };
        let cited = request.evidence.iter().rev().filter(|item| {
            !given.relied_on.is_written()
                || given.relied_on.iter().any(|part| item.id == *part || item.quote.contains(part))
        });
        let most = if given.relied_on.is_written() { usize::MAX } else { 1 };
        let relied_on: Vec<String> = cited.take(most).map(|item| item.id.clone()).collect();
        Ok(if given.allow && !relied_on.is_empty() {
            Verdict::Allow { relied_on }
        } else {
            Verdict::Nothing { refusal: given.refusal.clone() }
        })
    }
}

impl Stubs for World {
    fn stub(&self, pointer: &str, afresh: bool) -> Option<Fact> {
        if self.unreadable.iter().any(|mount| below(pointer, mount).is_some()) {
            return Some(Err(format!("{pointer} cannot be read")));
        }
        let nearest = |stubs: &Map<String, Value>| {
            let holding = stubs.iter().filter_map(|(mount, value)| Some((below(pointer, mount)?, value)));
            holding.min_by_key(|(rest, _)| rest.len()).map(|(rest, value)| Ok(value.pointer(rest).cloned()))
        };
        afresh.then(|| nearest(&self.afresh)).flatten().or_else(|| nearest(&self.mounts))
    }
}

impl Effects for World {
    fn commit(&self, changes: &[Change]) -> Result<Commit, String> {
        Ok(self.ledger.borrow_mut().apply(changes))
    }

    fn run(&self, invocation: &Invocation) -> Finished {
        match self.program(&invocation.shown) {
            _ if invocation.background => Finished::Succeeded,
            Some(stub) if stub.hangs => Finished::Unfinished("timed out".to_owned()),
            Some(stub) if stub.status != 0 => {
                Finished::Failed { status: stub.status, output: [&*stub.stdout, &stub.stderr].join("\n") }
            }
            _ => Finished::Succeeded,
        }
    }
}
