//! The real world as the evaluator's sources.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use serde_json::json;

use super::owner::owner_of;
use crate::eval::{Disk, Effects, Finished, Invocation, SourceRequest, Sources};
use crate::event::Event;
use crate::history::{Answer, History, Ruling};
use crate::host::disk_source::RealDisk;
use crate::host::environment::{home, variable};
use crate::host::{disk, git, http, process};
use crate::load::Locations;
use crate::services::orca::Orca;
use crate::services::{notes, orca, present};
use crate::store::{self, Store};
use crate::syntax::judge::JudgeSettings;
use crate::sys::deadline;
use crate::sys::program::{self, Failure, Output, Run};
use crate::ticket::confirmation::Attempt;
use crate::ticket::verdict::{JudgeRequest, Verdict};
use crate::ticket::{Change, Commit, Held, Ledger, Owner, Places, Slot, Spent};
use crate::value::Fact;

pub struct Live<'l> {
    event: &'l Event,
    /// `None` keeps the judge out of it.
    judge: Option<&'l JudgeSettings>,
    project: String,
    locations: &'l Locations,
    disk: RealDisk,
    owner: OnceCell<Owner>,
    policy_folders: Vec<String>,
    home: String,
    state: Result<PathBuf, String>,
    store: Result<Store, String>,
    coordinator: OnceCell<Option<PathBuf>>,
    history: OnceCell<Box<dyn History>>,
    orca: RefCell<Option<Orca>>,
}

impl<'l> Live<'l> {
    /// `used` has the files and folders that the policies name in `use`.
    pub fn new(event: &'l Event, locations: &'l Locations, used: &[PathBuf], judge: Option<&'l JudgeSettings>) -> Self {
        let state = store::state_dir();
        Self {
            event,
            judge,
            project: locations.project.to_string_lossy().into_owned(),
            locations,
            disk: RealDisk::default(),
            owner: OnceCell::new(),
            policy_folders: locations
                .paths
                .iter()
                .chain(used)
                .map(|path| path.to_string_lossy().into_owned())
                .collect(),
            home: home(),
            store: state.clone().map(Store::new),
            state,
            coordinator: OnceCell::new(),
            history: OnceCell::new(),
            orca: RefCell::new(None),
        }
    }

    fn cwd(&self) -> &Path {
        Path::new(self.event.cwd_or(&self.project))
    }

    fn coordinator_transcript(&self) -> Option<&PathBuf> {
        self.coordinator.get_or_init(|| orca::coordinator_transcript(self.state.as_ref().ok()?)).as_ref()
    }

    fn store(&self) -> Result<&Store, String> {
        self.store.as_ref().map_err(String::clone)
    }

    /// Hands `start` the program, with the event for its input.
    fn start<T>(&self, invocation: &Invocation, start: fn(&Run) -> T) -> T {
        // The program may make or change links.
        self.disk.forget();
        let stdin = self.event.payload.to_string();
        start(&Run {
            argv: &invocation.argv,
            cwd: Some(Path::new(&invocation.cwd)),
            stdin: stdin.as_bytes(),
            timeout: invocation.timeout,
            ..Run::default()
        })
    }
}

impl Sources for Live<'_> {
    fn now(&self) -> DateTime<Utc> {
        Utc::now()
    }

    fn new_ticket_id(&self) -> Result<String, String> {
        store::new_ticket_id()
    }

    fn project(&self) -> &str {
        &self.project
    }

    fn home(&self) -> &str {
        &self.home
    }

    fn variable(&self, name: &str) -> Option<String> {
        variable(name)
    }

    fn coordinator(&self) -> Option<&str> {
        self.coordinator_transcript()?.file_stem()?.to_str()
    }

    fn is_attended(&self) -> bool {
        self.event.client.is_attended()
    }

    fn owner(&self) -> Owner {
        *self.owner.get_or_init(|| owner_of(self.locations))
    }

    fn policy_folders(&self) -> &[String] {
        &self.policy_folders
    }

    fn ledger(&self) -> &dyn Ledger {
        self
    }

    fn history(&self) -> &dyn History {
        let coordinator = || self.coordinator_transcript().map(PathBuf::as_path);
        &**self.history.get_or_init(|| self.event.client.history(self.event, coordinator()))
    }

    fn disk(&self) -> &dyn Disk {
        &self.disk
    }

    fn fact(&self, request: &SourceRequest) -> Fact {
        match request {
            SourceRequest::Git(request) => git::answer(request),
            SourceRequest::Tasks => self.event.client.tasks(self.event),
            SourceRequest::SkipPermissions => process::skip_permissions().map(|skips| Some(skips.into())),
            SourceRequest::Program(invocation) => match self.start(invocation, program::run) {
                Ok(output) if output.truncated => {
                    Err(format!("`{}` printed more than the limit", invocation.program()))
                }
                Ok(Output { status, stdout, stderr, .. }) => {
                    Ok(Some(json!({ "status": status, "stdout": stdout.trim_end_matches('\n'), "stderr": stderr })))
                }
                Err(Failure::NotInstalled) => Ok(None),
                Err(failure) => Err(format!("`{}`: {failure}", invocation.program())),
            },
            SourceRequest::File { glob } => disk::lookup(glob),
            SourceRequest::Http { url, timeout } => http::get(url, deadline::within(*timeout))
                .map(|(status, text)| Some(json!({ "status": status, "text": text }))),
            SourceRequest::Process { pid, field } => process::fact(pid, field),
            SourceRequest::OrcaTerminal { handle, field } => {
                self.orca.borrow_mut().get_or_insert_default().terminal(handle, field)
            }
        }
    }

    fn search_rulings(&self, term: &str) -> Result<Vec<Ruling>, String> {
        notes::search(term, self.cwd())
    }

    fn ruling(&self, id: &str) -> Result<Option<Ruling>, String> {
        notes::show(id, self.cwd())
    }

    fn board_answers(&self, tree: &str) -> Result<Vec<Answer>, String> {
        present::answers(tree, self.cwd())
    }

    fn judge(&self, request: &JudgeRequest) -> Result<Verdict, String> {
        let settings = self.judge.ok_or("it was not asked")?;
        crate::judge::decide(
            &JudgeRequest { deadline: deadline::within(request.deadline), ..request.clone() },
            settings,
            &variable,
        )
    }

    fn forget(&self) {
        self.orca.take();
        self.disk.forget();
    }
}

impl Ledger for Live<'_> {
    fn covering(&self, slot: &Slot, fingerprint: &str, now: DateTime<Utc>) -> Result<Option<Held>, String> {
        self.store()?.covering(slot, fingerprint, now)
    }

    fn cutoff(&self, slot: &Slot) -> Result<Option<DateTime<Utc>>, String> {
        self.store()?.cutoff(slot)
    }

    fn spent(&self, slot: &Slot, turns: &[&str], places: Places) -> Result<Vec<Spent>, String> {
        self.store()?.spent(slot, turns, places)
    }

    fn attempts(&self, tree: &str) -> Result<Vec<Attempt>, String> {
        self.store()?.attempts(tree)
    }

    fn count(&self, key: &str) -> Result<u32, String> {
        self.store()?.count(key)
    }
}

impl Effects for Live<'_> {
    fn commit(&self, changes: &[Change]) -> Result<Commit, String> {
        self.store()?.commit(changes)
    }

    fn run(&self, invocation: &Invocation) -> Finished {
        let finished = if invocation.background {
            self.start(invocation, program::start_in_background).map(|()| Finished::Succeeded)
        } else {
            self.start(invocation, program::run_to_end).map(|ended| match ended.output {
                Output { status: 0, .. } if ended.killed_children => Finished::LeftPrograms,
                Output { status: 0, .. } => Finished::Succeeded,
                Output { status, stdout, stderr, .. } => {
                    Finished::Failed { status, output: [stdout.trim_end(), &stderr].join("\n") }
                }
            })
        };
        finished.unwrap_or_else(|failure| Finished::Unfinished(failure.to_string()))
    }
}
