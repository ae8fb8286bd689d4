//! What a replay prints: each decision as it is reached, progress on a terminal, and the totals.

use std::collections::BTreeMap;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::json;

use super::Outcome;
use crate::cli::output;
use crate::client::claude::transcript::RecordedCall;
use crate::event::{Event, EventKind};
use crate::graph::Graph;
use crate::value::text::{clip, printable};

const LONGEST_SUBJECT: usize = 120;
const PROGRESS_EVERY: Duration = Duration::from_millis(200);
/// A log of stderr gets a line now and then instead of a redrawn one.
const PROGRESS_EVERY_IN_A_LOG: Duration = Duration::from_secs(5);

pub struct Report {
    json: bool,
    differences_only: bool,
    sessions: usize,
    calls: usize,
    listed: usize,
    unsure: usize,
    /// By hook, then by decision.
    counts: BTreeMap<String, BTreeMap<&'static str, usize>>,
    headed: bool,
    progress: Progress,
}

impl Report {
    pub fn new(json: bool, differences_only: bool, transcripts: &[PathBuf]) -> Self {
        let total = transcripts.iter().map(|path| size(path)).sum();
        let progress = Progress {
            total,
            done: 0,
            shown_at: Instant::now(),
            on_terminal: std::io::stderr().is_terminal(),
            drawn: false,
        };
        Self {
            json,
            differences_only,
            sessions: 0,
            calls: 0,
            listed: 0,
            unsure: 0,
            counts: BTreeMap::new(),
            headed: false,
            progress,
        }
    }

    pub fn call(
        &mut self,
        transcript: &Path,
        call: &RecordedCall,
        is_root: bool,
        event: &Event,
        outcome: &Outcome,
        other: Option<&Outcome>,
    ) -> miette::Result<()> {
        self.calls += 1;
        self.unsure += usize::from(!outcome.unknown.is_empty());
        for hook in &outcome.hooks {
            *self.counts.entry(hook.clone()).or_default().entry(outcome.decision).or_default() += 1;
        }
        if is_root {
            self.progress.show(call.end_of_line);
        }
        let is_notable = other.map_or(outcome.decision != super::PASS || !outcome.unknown.is_empty(), |other| {
            other.decision != outcome.decision
        });
        if !is_notable {
            return Ok(());
        }
        self.listed += 1;
        self.progress.clear();
        let subject = crate::secret::mask(&event.subject());
        if self.json {
            return output::line(&output::json(&json!({
                "transcript": transcript.to_string_lossy(), "call": call.id, "at": call.at, "agent": event.agent(),
                "tool": call.tool, "subject": subject, "decision": outcome.decision, "hooks": outcome.hooks,
                "unknown": outcome.unknown, "against": other,
            }))?);
        }
        if !std::mem::replace(&mut self.headed, true) {
            output::line(&printable(&transcript.to_string_lossy()))?;
        }
        let when = call.at.map(output::local_time).unwrap_or_default();
        let before = other.map(|other| format!("{} → ", describe(other))).unwrap_or_default();
        output::line(&printable(&format!(
            "  {when}  {before}{}  {} {}",
            describe(outcome),
            call.tool,
            clip(&subject, LONGEST_SUBJECT)
        )))
    }

    pub fn finish_session(&mut self, transcript: &Path) {
        self.sessions += 1;
        self.headed = false;
        self.progress.done += size(transcript);
    }

    pub fn totals(&mut self, graph: &Graph) -> miette::Result<()> {
        self.progress.clear();
        let hooks = graph.hooks.all().map_err(miette::Report::msg)?;
        let idle = hooks.iter().filter(|hook| !self.counts.contains_key(&hook.name));
        let (never, elsewhere): (Vec<&&crate::graph::Hook>, Vec<_>) =
            idle.partition(|hook| hook.on.contains(&EventKind::PreToolUse));
        let [never, elsewhere] =
            [never, elsewhere].map(|hooks| hooks.iter().map(|hook| hook.name.as_str()).collect::<Vec<_>>());
        if self.json {
            return output::line(&output::json(&json!({ "totals": {
                "sessions": self.sessions, "calls": self.calls, "listed": self.listed, "unsure": self.unsure,
                "hooks": self.counts, "never_fired": never, "not_replayed": elsewhere,
            }}))?);
        }
        let listed =
            format!("{} {}", self.listed, if self.differences_only { "decided differently" } else { "listed" });
        let gap = if self.listed > 0 { "\n" } else { "" };
        let (calls, sessions) = (output::count(self.calls, "call"), output::count(self.sessions, "session"));
        output::line(&format!(
            "{gap}{calls} in {sessions}: {listed}, {} that could not be told for sure",
            self.unsure
        ))?;
        for (hook, counts) in &self.counts {
            let counts = counts.iter().map(|(decision, count)| format!("{count} {decision}")).collect::<Vec<_>>();
            output::line(&printable(&format!("  {hook}: {}", counts.join(", "))))?;
        }
        for (title, hooks) in [("never fired", never), ("not on PreToolUse, so not replayed", elsewhere)] {
            if !hooks.is_empty() {
                output::line(&printable(&format!("{title}: {}", hooks.join(", "))))?;
            }
        }
        Ok(())
    }
}

fn describe(outcome: &Outcome) -> String {
    let hooks = if outcome.hooks.is_empty() { String::new() } else { format!(" by {}", outcome.hooks.join(", ")) };
    let unknown = if outcome.unknown.is_empty() {
        String::new()
    } else {
        format!(" (could not tell: {})", outcome.unknown.join(", "))
    };
    format!("{}{hooks}{unknown}", outcome.decision)
}

fn size(path: &Path) -> u64 {
    std::fs::metadata(path).map_or(0, |about| about.len())
}

struct Progress {
    total: u64,
    /// The bytes of the sessions that are finished.
    done: u64,
    shown_at: Instant,
    on_terminal: bool,
    drawn: bool,
}

impl Progress {
    fn show(&mut self, offset: u64) {
        if self.shown_at.elapsed() < if self.on_terminal { PROGRESS_EVERY } else { PROGRESS_EVERY_IN_A_LOG } {
            return;
        }
        let read = self.done + offset;
        let line = format!("replaying: {}% of {} MB", (read * 100 / self.total.max(1)).min(100), self.total >> 20);
        let _ = if self.on_terminal {
            write!(std::io::stderr(), "\r{line}")
        } else {
            writeln!(std::io::stderr(), "{line}")
        };
        (self.shown_at, self.drawn) = (Instant::now(), self.on_terminal);
    }

    fn clear(&mut self) {
        if std::mem::take(&mut self.drawn) {
            let _ = write!(std::io::stderr(), "\r\x1b[K");
        }
    }
}
