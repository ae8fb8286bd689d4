//! Processes as `ps` shows them, for systems with no `/proc`.

use std::collections::HashMap;
use std::time::Duration;

use chrono::NaiveDateTime;

use super::command::CommandLine;
use super::{Process, SESSION_VARIABLE, Source};
use crate::host::environment::Environment;

const TIMEOUT: Duration = Duration::from_secs(2);

pub struct Ps;

impl Source for Ps {
    fn one(&self, pid: u32) -> Result<Option<Process>, String> {
        // Asked for one pid, `ps` fails alike when it is absent and when something is wrong.
        Ok(self.all()?.into_iter().find(|process| process.pid == pid))
    }

    fn all(&self) -> Result<Vec<Process>, String> {
        parse(&ps(&["-A"])?)
    }

    fn sessions(&self, processes: &[Process]) -> HashMap<u32, String> {
        if processes.is_empty() {
            return HashMap::new();
        }
        let pids: Vec<String> = processes.iter().map(|process| process.pid.to_string()).collect();
        sessions(processes, &ps(&["-E", "-p", &pids.join(",")]).unwrap_or_default())
    }
}

fn ps(selection: &[&str]) -> Result<String, String> {
    let argv = [&["/bin/ps", "-ww", "-o", "pid=,ppid=,state=,lstart=,command="], selection].concat();
    let environment = Environment::default().with("LC_ALL", "C").with("TZ", "UTC");
    let output = environment.run(&argv, TIMEOUT).map_err(|failure| format!("ps: {failure}"))?;
    match output.status {
        0 if output.truncated => Err("ps printed too much".into()),
        0 => Ok(output.stdout),
        status => Err(format!("ps exited with {status}")),
    }
}

/// One bad row spoils the table, since it may be the process that matters.
fn parse(table: &str) -> Result<Vec<Process>, String> {
    let rows = table.lines().map(|line| row(line).ok_or_else(|| "ps printed a malformed row".to_owned()));
    let rows = rows.collect::<Result<Vec<_>, _>>()?;
    Ok(rows.into_iter().filter(|(state, _)| !state.starts_with('Z')).map(|(_, process)| process).collect())
}

fn row(line: &str) -> Option<(&str, Process)> {
    let mut words = line.split_whitespace();
    let (pid, parent, state) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?, words.next()?);
    let started = words.by_ref().take(5).collect::<Vec<_>>().join(" ");
    let started = NaiveDateTime::parse_from_str(&started, "%a %b %d %H:%M:%S %Y").ok()?;
    Some((state, Process { pid, parent, started, command: CommandLine(words.map(str::to_owned).collect()) }))
}

/// `ps -E` prints the environment after the command. Only that part counts, and only for the very same process.
fn sessions(processes: &[Process], table: &str) -> HashMap<u32, String> {
    let session = |(_, wide): (&str, Process)| {
        let known = processes.iter().find(|known| (known.pid, known.started) == (wide.pid, wide.started))?;
        let environment = wide.command.0.strip_prefix(known.command.0.as_slice())?;
        let id = environment.iter().find_map(|word| word.strip_prefix(SESSION_VARIABLE))?;
        (!id.is_empty()).then(|| (known.pid, id.to_owned()))
    };
    table.lines().filter_map(row).filter_map(session).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROW: &str = " 4100     1 Ss   Mon Mar  2 09:15:07 2026     python3 sync.py";

    #[test]
    fn reads_rows_and_drops_zombies() {
        let table = parse(&format!("{ROW}\n 7 1 Z+ Mon Mar  2 09:15:07 2026 <defunct>\n")).unwrap();
        let [process] = table.as_slice() else { panic!("{table:?}") };
        assert_eq!(process.fields()["id"], "4100@2026-03-02T09:15:07");
        assert_eq!((process.parent, process.command.program()), (1, "sync.py"));
        assert!(parse(&format!("{ROW}\n8 1 S yesterday sleep")).is_err());
    }

    #[test]
    fn a_session_comes_only_from_the_same_process_and_its_environment() {
        let found = |known: &str, wide: &str| sessions(&parse(known).unwrap(), wide).remove(&4100);
        let wide = format!("{ROW} A=b CLAUDE_CODE_SESSION_ID=s1");
        assert_eq!(found(ROW, &wide).as_deref(), Some("s1"));
        assert_eq!(found(&wide, &wide), None);
        assert_eq!(found(&ROW.replace(":07", ":06"), &wide), None);
    }

    #[test]
    fn the_real_ps_agrees_with_this_system() {
        if !std::path::Path::new("/bin/ps").exists() {
            return;
        }
        let [listed, native] = [&Ps, super::super::source()].map(|from| from.one(std::process::id()).unwrap().unwrap());
        assert_eq!((listed.parent, listed.command.executable()), (native.parent, native.command.executable()));
        assert!((listed.started - native.started).num_seconds().abs() <= 1);
    }
}
