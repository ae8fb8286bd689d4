//! Facts about running processes: from `/proc` on Linux, and from `ps` elsewhere.

mod command;
mod procfs;
mod ps;

use std::collections::{HashMap, HashSet};

use chrono::NaiveDateTime;
use serde_json::{Map, Value, json};

use crate::value::Fact;
use command::CommandLine;

pub use crate::graph::PROCESS_FIELDS as FIELDS;

const SESSION_VARIABLE: &str = "CLAUDE_CODE_SESSION_ID=";

#[derive(Debug, Clone, PartialEq, Eq)]
struct Process {
    pid: u32,
    parent: u32,
    /// In UTC, to the second.
    started: NaiveDateTime,
    command: CommandLine,
}

trait Source {
    /// None when it is not running.
    fn one(&self, pid: u32) -> Result<Option<Process>, String>;
    fn all(&self) -> Result<Vec<Process>, String>;
    /// The session id in the environment of each process that has one and lets it be read.
    fn sessions(&self, processes: &[Process]) -> HashMap<u32, String>;
}

fn source() -> &'static dyn Source {
    if cfg!(target_os = "linux") { &procfs::Procfs } else { &ps::Ps }
}

/// One of [`FIELDS`]. Absent when the text is not a pid or the process is not running.
pub fn fact(pid: &str, field: &str) -> Fact {
    let Some(process) = running(pid)? else { return Ok(None) };
    Ok(match field {
        "family" => Some(described(&family(process, source().all()?)).into()),
        "descendants" => Some(described(family(process, source().all()?).get(1..).unwrap_or_default()).into()),
        "session" => source().sessions(&[process]).into_values().next().map(Value::from),
        _ => process.fields().remove(field),
    })
}

/// Every field but the two lists, as one object.
pub fn object(pid: &str) -> Fact {
    Ok(running(pid)?.and_then(|process| described(&[process]).pop()))
}

/// Whether the nearest Claude Code above this process was started with leave to skip permission prompts.
pub fn skip_permissions() -> Result<bool, String> {
    skips_permissions(std::os::unix::process::parent_id(), &|pid| source().one(pid))
}

fn skips_permissions(mut pid: u32, read: &dyn Fn(u32) -> Result<Option<Process>, String>) -> Result<bool, String> {
    // A pid that is reused during the climb could close a loop.
    let mut seen = HashSet::new();
    while pid != 0 && seen.insert(pid) {
        let Some(process) = read(pid)? else { break };
        if process.command.is_claude_code() {
            return Ok(process.command.skips_permissions());
        }
        pid = process.parent;
    }
    Ok(false)
}

/// To `kill`, zero and signed numbers mean groups, so only a plain positive decimal is a pid.
fn running(text: &str) -> Result<Option<Process>, String> {
    match text.parse::<i32>().ok().filter(|pid| *pid > 0 && pid.to_string() == text) {
        Some(pid) => source().one(pid.unsigned_abs()),
        None => Ok(None),
    }
}

/// The process and then its descendants, nearest first.
fn family(root: Process, table: Vec<Process>) -> Vec<Process> {
    let mut children: HashMap<u32, Vec<Process>> = HashMap::new();
    for process in table.into_iter().filter(|process| process.pid != root.pid) {
        children.entry(process.parent).or_default().push(process);
    }
    let mut family = vec![root];
    let mut next = 0;
    while let Some(pid) = family.get(next).map(|process| process.pid) {
        family.extend(children.remove(&pid).unwrap_or_default());
        next += 1;
    }
    family
}

fn described(processes: &[Process]) -> Vec<Value> {
    let mut sessions = source().sessions(processes);
    let describe = |process: &Process| {
        let mut fields = process.fields();
        fields.extend(sessions.remove(&process.pid).map(|session| ("session".into(), session.into())));
        Value::Object(fields)
    };
    processes.iter().map(describe).collect()
}

impl Process {
    fn fields(&self) -> Map<String, Value> {
        let started = self.started.format("%Y-%m-%dT%H:%M:%S").to_string();
        let fields = [
            ("pid", json!(self.pid)),
            ("parent", json!(self.parent)),
            ("executable", json!(self.command.executable())),
            ("program", json!(self.command.program())),
            ("command", json!(self.command.text())),
            ("args", json!(self.command.args())),
            ("id", json!(format!("{}@{started}", self.pid))),
            ("started", json!(started)),
        ];
        fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn process(pid: u32, parent: u32, command: &str) -> Process {
        Process { pid, parent, started: NaiveDateTime::default(), command: CommandLine::from_text(command) }
    }

    #[test]
    fn only_the_nearest_claude_code_counts() {
        let table = [
            process(1, 1, "init"),
            process(2, 1, "claude --allow-dangerously-skip-permissions"),
            process(3, 2, "sh -c claude"),
            process(4, 3, "node /lib/claude-code/cli.js"),
            process(5, 4, "sh --dangerously-skip-permissions"),
        ];
        let read = |pid| Ok(table.iter().find(|process| process.pid == pid).cloned());
        assert_eq!([3, 5, 1, 9].map(|pid| skips_permissions(pid, &read).unwrap()), [true, false, false, false]);
        assert!(skips_permissions(3, &|_| Err("unreadable".into())).is_err());
    }

    #[test]
    fn a_family_is_found_in_any_order_and_ends_despite_loops() {
        let table = vec![process(4, 3, "c"), process(3, 2, "b"), process(2, 4, "a"), process(5, 1, "other")];
        let pids: Vec<u32> = family(process(2, 4, "a"), table).iter().map(|process| process.pid).collect();
        assert_eq!(pids, [2, 3, 4]);
    }
}
