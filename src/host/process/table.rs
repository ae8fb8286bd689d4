//! The system's table of processes.

use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, ThreadKind, UpdateKind};

use super::command::CommandLine;

const SESSION_VARIABLE: &str = "CLAUDE_CODE_SESSION_ID=";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Process {
    pub pid: u32,
    pub parent: u32,
    /// To the second.
    pub started: DateTime<Utc>,
    pub command: CommandLine,
    pub executable: Option<PathBuf>,
    /// The session id in its environment, if it has one and lets it be read.
    pub session: Option<String>,
}

/// `None` when it is not running.
pub fn one(pid: u32) -> Result<Option<Process>, String> {
    let pids = [Pid::from_u32(pid), own_pid()];
    let wanted = if pid == std::process::id() { &pids[..1] } else { &pids[..] };
    let system = read(ProcessesToUpdate::Some(wanted), details().with_tasks())?;
    let Some(process) = system.process(Pid::from_u32(pid)) else { return Ok(None) };
    // A thread has an id too, and a signal sent to it reaches the whole process.
    if process.thread_kind() == Some(ThreadKind::Userland)
        && let Some(leader) = process.parent()
    {
        return one(leader.as_u32());
    }
    // A process whose first thread has ended shows as a zombie while its other threads run.
    let has_threads = process.tasks().is_some_and(|threads| !threads.is_empty());
    Ok((!is_zombie(process) || has_threads).then(|| describe(process)))
}

pub fn all() -> Result<Vec<Process>, String> {
    let system = read(ProcessesToUpdate::All, details().without_tasks())?;
    let mut processes = Vec::new();
    for process in system.processes().values() {
        if !is_zombie(process) {
            processes.push(describe(process));
        } else if let Some(running) = one(process.pid().as_u32())? {
            processes.push(running);
        }
    }
    processes.sort_by_key(|process| process.pid);
    Ok(processes)
}

fn own_pid() -> Pid {
    Pid::from_u32(std::process::id())
}

fn details() -> ProcessRefreshKind {
    let always = UpdateKind::Always;
    ProcessRefreshKind::nothing().with_cmd(always).with_environ(always).with_exe(always)
}

/// A table that cannot be read looks empty, and must not be taken for one in which nothing runs.
fn read(which: ProcessesToUpdate, details: ProcessRefreshKind) -> Result<System, String> {
    let mut system = System::new().map_err(|error| format!("cannot read the process table: {error}"))?;
    system.refresh_processes_specifics(which, false, details);
    if system.process(own_pid()).is_none() {
        return Err("cannot read the process table".to_owned());
    }
    Ok(system)
}

fn is_zombie(process: &sysinfo::Process) -> bool {
    matches!(process.status(), ProcessStatus::Zombie | ProcessStatus::Dead)
}

fn describe(process: &sysinfo::Process) -> Process {
    let words = process.cmd().iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let session = process.environ().iter().find_map(|variable| variable.to_str()?.strip_prefix(SESSION_VARIABLE));
    Process {
        pid: process.pid().as_u32(),
        parent: process.parent().map_or(0, Pid::as_u32),
        started: DateTime::from_timestamp(process.start_time().cast_signed(), 0).unwrap_or_default(),
        command: command_line(words, &process.name().to_string_lossy()),
        executable: process.exe().map(Path::to_owned),
        session: session.filter(|id| !id.is_empty()).map(str::to_owned),
    }
}

fn command_line(words: Vec<String>, name: &str) -> CommandLine {
    let is_a_file = |text: &str| text.starts_with('/') && Path::new(text).exists();
    match words.as_slice() {
        [] => CommandLine(vec![name.to_owned()]),
        // A process that retitles itself leaves one string, with spaces between its words.
        [title] if !is_a_file(title) => CommandLine::from_text(title),
        _ => CommandLine(words),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_are_split_and_real_arguments_are_not() {
        let read = |words: &[&str]| command_line(words.iter().map(|word| word.to_string()).collect(), "kthreadd");
        assert_eq!(read(&["npm run dev"]).0, ["npm", "run", "dev"]);
        assert_eq!(read(&["sh", "-c", "a b"]).0, ["sh", "-c", "a b"]);
        assert_eq!(read(&[]).0, ["kthreadd"]);
        assert!(read(&["/Users/me/Library/Application Support/Claude/claude", "--verbose"]).is_claude_code());
    }
}
