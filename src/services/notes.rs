//! cc-notes rulings that still stand. The caller tests their time, their tags and what they name.

use std::path::Path;
use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::history::Ruling;
use crate::sys::program::{Failure, Output, Run, run};
use crate::value::text::{clip, printable};

const CCN: Notes = Notes { program: &["ccn"], timeout: Duration::from_secs(5) };
const NOT_FOUND: i32 = 3;

/// The rulings in which `term` appears, in any case and anywhere.
pub fn search(term: &str, cwd: &Path) -> Result<Vec<Ruling>, String> {
    CCN.search(term, cwd)
}

pub fn show(id: &str, cwd: &Path) -> Result<Option<Ruling>, String> {
    CCN.show(id, cwd)
}

struct Notes<'a> {
    program: &'a [&'a str],
    timeout: Duration,
}

impl Notes<'_> {
    fn search(&self, term: &str, cwd: &Path) -> Result<Vec<Ruling>, String> {
        // It also fails outside a repository, and in releases that have no answers.
        let output = self.ask("search", term, &["--limit", "0"], cwd)?;
        let Some(output) = output.filter(|output| output.status == 0 && !output.stdout.trim().is_empty()) else {
            return Ok(Vec::new());
        };
        let hits = parse::<Option<Vec<RulingRecord>>>(&output)?.unwrap_or_default();
        let mut rulings = Vec::new();
        for hit in hits.into_iter().filter_map(RulingRecord::standing) {
            if !hit.body.is_empty() {
                rulings.push(hit);
            } else if let Some(whole) = self.show(&hit.id, cwd)? {
                rulings.push(whole);
            }
        }
        Ok(rulings)
    }

    fn show(&self, id: &str, cwd: &Path) -> Result<Option<Ruling>, String> {
        match self.ask("show", id, &[], cwd)? {
            None | Some(Output { status: NOT_FOUND, .. }) => Ok(None),
            Some(output) if output.status == 0 => parse(&output).map(RulingRecord::standing),
            Some(Output { status, stderr, .. }) => {
                Err(format!("ccn exited with {status}: {}", printable(&clip(stderr.trim(), 200))))
            }
        }
    }

    /// `None` when ccn is not installed, or `value` cannot be passed as an operand.
    fn ask(&self, verb: &str, value: &str, options: &[&str], cwd: &Path) -> Result<Option<Output>, String> {
        if value.is_empty() || value.starts_with('-') || value.contains('\0') {
            return Ok(None);
        }
        let cwd = cwd.to_string_lossy();
        let words = [self.program, &["answer", verb, value, "--json"], options, &["-R", &cwd]].concat();
        let argv: Vec<String> = words.into_iter().map(str::to_owned).collect();
        match run(&Run { argv: &argv, timeout: self.timeout, ..Run::default() }) {
            Ok(output) => Ok(Some(output)),
            Err(Failure::NotInstalled) => Ok(None),
            Err(failure) => Err(format!("ccn did not answer: {failure}")),
        }
    }
}

fn parse<T: DeserializeOwned>(output: &Output) -> Result<T, String> {
    serde_json::from_str(&output.stdout).map_err(|error| format!("ccn printed something other than rulings: {error}"))
}

/// An answer as `ccn --json` prints it, with empty fields left out.
#[derive(Debug, Deserialize)]
struct RulingRecord {
    id: String,
    title: Option<String>,
    body: Option<String>,
    tags: Option<Vec<String>>,
    updated_at: DateTime<Utc>,
    deleted: Option<bool>,
    superseded_by: Option<Vec<String>>,
    stale_at: Option<DateTime<Utc>>,
}

impl RulingRecord {
    /// `None` once it has been deleted, superseded or marked as expired.
    fn standing(self) -> Option<Ruling> {
        let superseded = self.superseded_by.is_some_and(|ids| !ids.is_empty());
        (self.deleted != Some(true) && !superseded && self.stale_at.is_none()).then(|| Ruling {
            id: self.id,
            title: self.title.unwrap_or_default(),
            body: self.body.unwrap_or_default(),
            tags: self.tags.unwrap_or_default(),
            updated_at: self.updated_at,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_script<T>(script: &str, ask: impl FnOnce(Notes, &Path) -> T) -> T {
        ask(Notes { program: &["sh", "-c", script, "ccn"], ..CCN }, Path::new("/repo"))
    }

    #[test]
    fn only_standing_rulings_are_found_and_a_missing_body_is_fetched() {
        let script = r#"at='"updated_at":"2026-03-02T09:15:00Z"'; case "$*" in
            'answer search db --json --limit 0 -R /repo') echo '[{"id":"0123456789","body":"Restart db.",'$at'},
                {"id":"b",'$at'},{"id":"c","body":"x","deleted":true,'$at'},{"id":"d","body":"x","superseded_by":["b"],'$at'},
                {"id":"e","body":"x","stale_at":"2026-03-03T00:00:00Z",'$at'}]';;
            'answer show b --json -R /repo') echo '{"id":"b","body":"Stop db.",'$at'}';;
            *) exit 2;; esac"#;
        let found = with_script(script, |notes, cwd| notes.search("db", cwd)).unwrap();
        let seen: Vec<_> = found.iter().map(|ruling| (ruling.evidence().id, ruling.body.as_str())).collect();
        assert_eq!(seen, [("ccn:0123456".to_owned(), "Restart db."), ("ccn:b".to_owned(), "Stop db.")]);
    }

    #[test]
    fn absence_is_no_rulings_and_a_fault_names_the_service() {
        let search = |script, term| with_script(script, |notes, cwd| notes.search(term, cwd));
        let show = |script| with_script(script, |notes, cwd| notes.show("a", cwd));
        for script in ["echo []", "echo", "exit 1"] {
            assert_eq!(search(script, "db"), Ok(Vec::new()), "{script}");
        }
        assert_eq!(search("echo oops", "--help"), Ok(Vec::new()));
        assert!(search("echo oops", "db").unwrap_err().starts_with("ccn printed"));
        assert_eq!(show("exit 3"), Ok(None));
        assert_eq!(show("echo ambiguous >&2; exit 5").unwrap_err(), "ccn exited with 5: ambiguous");
        assert_eq!(Notes { program: &["/absent/ccn"], ..CCN }.show("a", Path::new("/")), Ok(None));
        let hung = Notes { program: &["sh", "-c", "sleep 30"], timeout: Duration::from_millis(20) };
        assert_eq!(hung.search("db", Path::new("/")).unwrap_err(), "ccn did not answer: timed out");
    }
}
