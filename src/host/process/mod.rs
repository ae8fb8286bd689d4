//! Facts about running processes.

mod command;
mod table;

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value, json};

use crate::value::Fact;
use table::Process;

pub use crate::graph::PROCESS_FIELDS as FIELDS;

/// One of [`FIELDS`]. Absent when the text is not a pid or the process is not running.
pub fn fact(pid: &str, field: &str) -> Fact {
    let Some(process) = running(pid)? else { return Ok(None) };
    Ok(match field {
        "family" => Some(family(process, table::all()?).iter().map(fields).collect()),
        "descendants" => Some(family(process, table::all()?).iter().skip(1).map(fields).collect()),
        _ => fields(&process).remove(field),
    })
}

/// Every field but the two lists, as one object.
pub fn object(pid: &str) -> Fact {
    Ok(running(pid)?.map(|process| fields(&process).into()))
}

/// The words that start another Claude Code like the one that has this pid.
pub fn claude_code_command(pid: &str) -> Option<Vec<String>> {
    let process = running(pid).ok()?.filter(|process| process.command.is_claude_code())?;
    let mut words = vec![process.executable?.to_str()?.to_owned()];
    words.extend(process.command.script().map(str::to_owned));
    Some(words)
}

/// Whether the nearest Claude Code above this process was started with leave to skip permission prompts.
pub fn skip_permissions() -> Result<bool, String> {
    let client = std::env::var("CLAUDE_PID").ok().and_then(|pid| pid.parse().ok());
    skips_permissions(crate::sys::process::parent_id(), client, &table::one)
}

/// `client` is the pid that Claude Code gives its hooks, which finds it under any name.
fn skips_permissions(
    mut pid: u32,
    client: Option<u32>,
    read: &dyn Fn(u32) -> Result<Option<Process>, String>,
) -> Result<bool, String> {
    // A pid that is reused during the climb could close a loop.
    let mut seen = HashSet::new();
    while pid != 0 && seen.insert(pid) {
        let Some(process) = read(pid)? else { break };
        if client == Some(pid) || process.command.is_claude_code() {
            return Ok(process.command.skips_permissions());
        }
        pid = process.parent;
    }
    Ok(false)
}

/// To `kill`, zero and signed numbers mean groups, so only a plain positive decimal is a pid.
fn running(text: &str) -> Result<Option<Process>, String> {
    match text.parse::<i32>().ok().filter(|pid| *pid > 0 && pid.to_string() == text) {
        Some(pid) => table::one(pid.unsigned_abs()),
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

fn fields(process: &Process) -> Map<String, Value> {
    let started = process.started.format("%Y-%m-%dT%H:%M:%S").to_string();
    let mut fields = vec![
        ("pid", json!(process.pid)),
        ("parent", json!(process.parent)),
        ("executable", json!(process.command.executable())),
        ("program", json!(process.command.program())),
        ("command", json!(process.command.text())),
        ("args", json!(process.command.args())),
        ("id", json!(format!("{}@{started}", process.pid))),
        ("started", json!(started)),
    ];
    if let Some(session) = &process.session {
        fields.push(("session", json!(session)));
    }
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

#[cfg(test)]
mod tests {
    use super::command::CommandLine;
    use super::*;

    fn process(pid: u32, parent: u32, command: &str) -> Process {
        let command = CommandLine::from_text(command);
        Process { pid, parent, started: Default::default(), command, executable: None, session: None }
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
        assert_eq!([3, 5, 1, 9].map(|pid| skips_permissions(pid, None, &read).unwrap()), [true, false, false, false]);
        assert_eq!(skips_permissions(5, Some(5), &read), Ok(true));
        assert!(skips_permissions(3, None, &|_| Err("unreadable".into())).is_err());
    }

    #[test]
    fn a_family_is_found_in_any_order_and_ends_despite_loops() {
        let table = vec![process(4, 3, "c"), process(3, 2, "b"), process(2, 4, "a"), process(5, 1, "other")];
        let pids: Vec<u32> = family(process(2, 4, "a"), table).iter().map(|process| process.pid).collect();
        assert_eq!(pids, [2, 3, 4]);
    }
}
