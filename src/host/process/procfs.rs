//! Processes as Linux's `/proc` shows them.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use chrono::DateTime;

use super::command::CommandLine;
use super::{Process, SESSION_VARIABLE, Source};
use crate::host::disk;

/// `USER_HZ`, which is part of the kernel's interface and does not follow its real tick rate.
const TICKS_PER_SECOND: i64 = 100;

pub struct Procfs;

impl Source for Procfs {
    fn one(&self, pid: u32) -> Result<Option<Process>, String> {
        let booted = boot_time()?;
        let Some(status) = read(pid, "status")? else { return Ok(None) };
        // A thread's id has a folder too, and a signal sent to it reaches the whole process.
        let leader = status.lines().find_map(|line| line.strip_prefix("Tgid:")?.trim().parse().ok());
        process(leader.unwrap_or(pid), booted)
    }

    fn all(&self) -> Result<Vec<Process>, String> {
        let booted = boot_time()?;
        let entries = fs::read_dir("/proc").map_err(|error| format!("cannot read /proc: {error}"))?;
        let pids = entries.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        pids.filter_map(|pid| process(pid, booted).transpose()).collect()
    }

    fn sessions(&self, processes: &[Process]) -> HashMap<u32, String> {
        let session = |pid| {
            let environment = read(pid, "environ").ok()??;
            let id = environment.split('\0').find_map(|variable| variable.strip_prefix(SESSION_VARIABLE))?;
            (!id.is_empty()).then(|| (pid, id.to_owned()))
        };
        processes.iter().filter_map(|process| session(process.pid)).collect()
    }
}

fn boot_time() -> Result<i64, String> {
    let stat = fs::read_to_string("/proc/stat").map_err(|error| format!("cannot read /proc/stat: {error}"))?;
    let seconds = stat.lines().find_map(|line| line.strip_prefix("btime ")?.trim().parse().ok());
    seconds.ok_or_else(|| "/proc/stat has no boot time".to_owned())
}

/// None when the process has gone, which it may do at any moment.
fn read(pid: u32, file: &str) -> Result<Option<String>, String> {
    let path = format!("/proc/{pid}/{file}");
    match fs::read(&path) {
        Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
        Err(error) if disk::is_absence(&error) || error.raw_os_error() == Some(libc::ESRCH) => Ok(None),
        Err(error) => Err(disk::cannot_read(Path::new(&path), error)),
    }
}

fn process(pid: u32, booted: i64) -> Result<Option<Process>, String> {
    let Some(text) = read(pid, "stat")?.filter(|text| !text.is_empty()) else { return Ok(None) };
    let malformed = || format!("/proc/{pid}/stat is malformed");
    let stat = Stat::parse(&text).ok_or_else(malformed)?;
    let Some(arguments) = read(pid, "cmdline")?.filter(|_| !stat.ended) else { return Ok(None) };
    let started = DateTime::from_timestamp(booted + stat.start_ticks / TICKS_PER_SECOND, 0).ok_or_else(malformed)?;
    let command = command_line(&arguments, stat.name);
    Ok(Some(Process { pid, parent: stat.parent, started: started.naive_utc(), command }))
}

#[derive(Debug, PartialEq, Eq)]
struct Stat<'a> {
    name: &'a str,
    ended: bool,
    parent: u32,
    start_ticks: i64,
}

impl<'a> Stat<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        // The name is the process's own choice, and may hold spaces and parentheses.
        let (name, rest) = text.split_once('(')?.1.rsplit_once(')')?;
        let fields: Vec<&str> = rest.split_whitespace().collect();
        // Numbered as in proc(5), where the state is the third.
        let field = |number: usize| fields.get(number - 3).copied();
        // A process whose first thread has ended shows as a zombie while its other threads run.
        let ended = matches!(field(3)?, "Z" | "X") && matches!(field(20)?, "0" | "1");
        Some(Self { name, ended, parent: field(4)?.parse().ok()?, start_ticks: field(22)?.parse().ok()? })
    }
}

fn command_line(arguments: &str, name: &str) -> CommandLine {
    let is_a_file = |text: &str| text.starts_with('/') && Path::new(text).exists();
    match arguments.trim_end_matches('\0') {
        "" => CommandLine(vec![name.to_owned()]),
        // A process that retitles itself leaves one string, with spaces between its words.
        title if !title.contains('\0') && !is_a_file(title) => CommandLine::from_text(title),
        words => CommandLine(words.split('\0').map(str::to_owned).collect()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_shift_the_fields() {
        let text = "7 (a) Z 1 (b) S 42 7 7 0 -1 4194304 90 0 0 0 0 0 0 0 20 0 1 0 12345 8 9";
        assert_eq!(Stat::parse(text), Some(Stat { name: "a) Z 1 (b", ended: false, parent: 42, start_ticks: 12345 }));
        assert_eq!(Stat::parse("7 (a) S 42"), None);
    }

    #[test]
    fn titles_are_split_and_real_arguments_are_not() {
        assert_eq!(command_line("npm run dev\0\0\0", "node").0, ["npm", "run", "dev"]);
        assert_eq!(command_line("sh\0-c\0a b\0", "sh").0, ["sh", "-c", "a b"]);
        assert_eq!(command_line("", "kthreadd").0, ["kthreadd"]);
    }
}
