//! Everything that the evaluator may learn about the world.

use std::time::Duration;

use chrono::{DateTime, Utc};

use super::disk::Disk;
use super::git_request::GitRequest;
use crate::history::{Answer, History, Ruling};
use crate::ticket::verdict::{JudgeRequest, Verdict};
use crate::ticket::{Ledger, Owner};
use crate::value::Fact;

/// Each method is called only when a condition needs it. Errors are causes of "could not tell".
pub trait Sources {
    fn now(&self) -> DateTime<Utc>;
    fn new_ticket_id(&self) -> Result<String, String>;
    fn project(&self) -> &str;
    fn home(&self) -> &str;
    fn variable(&self, name: &str) -> Option<String>;
    /// The root session of the Orca coordinator whose tree this session has joined.
    fn coordinator(&self) -> Option<&str>;
    /// Whether a person is there to answer a dialog.
    fn is_attended(&self) -> bool {
        false
    }

    /// Whose tickets and counters this hook line writes.
    fn owner(&self) -> Owner {
        Owner::Everyone
    }

    /// The folders whose `*.toml` files are loaded, and would be if they were new.
    fn policy_folders(&self) -> &[String] {
        &[]
    }

    fn ledger(&self) -> &dyn Ledger;
    fn history(&self) -> &dyn History;
    fn disk(&self) -> &dyn Disk;
    fn fact(&self, request: &SourceRequest) -> Fact;
    fn search_rulings(&self, term: &str) -> Result<Vec<Ruling>, String>;
    fn ruling(&self, id: &str) -> Result<Option<Ruling>, String>;
    fn board_answers(&self, tree: &str) -> Result<Vec<Answer>, String>;
    fn judge(&self, request: &JudgeRequest) -> Result<Verdict, String>;

    /// Drops whatever has been cached, before a `recheck`.
    fn forget(&self) {}
}

/// The values that a `[[test]]` puts in place of what pointers would read.
pub trait Stubs {
    /// `afresh` is set inside a `recheck`.
    fn stub(&self, pointer: &str, afresh: bool) -> Option<Fact>;
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum SourceRequest {
    Git(GitRequest),
    Tasks,
    SkipPermissions,
    /// Answered with `status`, `stdout` and `stderr`; absent when the program is not installed.
    Program(Invocation),
    File {
        glob: String,
    },
    /// Answered with `status` and `text`.
    Http {
        url: String,
        timeout: Duration,
    },
    Process {
        pid: String,
        field: String,
    },
    OrcaTerminal {
        handle: String,
        field: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Invocation {
    pub argv: Vec<String>,
    /// The command line for people and for tests, with a script's values quoted in their places. It is never run.
    pub shown: String,
    pub cwd: String,
    pub timeout: Duration,
    pub background: bool,
}

impl Invocation {
    pub fn program(&self) -> &str {
        self.argv.first().map_or("", String::as_str)
    }
}
