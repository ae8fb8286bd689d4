//! What a replay prints: each finding as it is reached, and the totals.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::outcome::Outcome;
use super::progress::Progress;
use crate::cli::output;
use crate::client::ReplayedCall;
use crate::event::EventKind;
use crate::graph::Graph;
use crate::value::text::{clip, printable};

const LONGEST_SUBJECT: usize = 120;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
}

pub struct Report {
    format: Format,
    sessions: usize,
    calls: usize,
    listed: usize,
    /// The calls, listed or not, for which a hook wanted something that a replay cannot know.
    unsure: usize,
    /// By hook, then by decision.
    counts: BTreeMap<String, BTreeMap<&'static str, usize>>,
    has_named_the_session: bool,
    progress: Progress,
}

impl Report {
    pub fn new(format: Format, transcripts: &[PathBuf]) -> Self {
        Self {
            format,
            sessions: 0,
            calls: 0,
            listed: 0,
            unsure: 0,
            counts: BTreeMap::new(),
            has_named_the_session: false,
            progress: Progress::new(transcripts),
        }
    }

    /// `other` is the outcome under the policies of `--against`.
    pub fn call(&mut self, call: &ReplayedCall, outcome: &Outcome, other: Option<&Outcome>) -> miette::Result<()> {
        self.calls += 1;
        self.unsure += usize::from(!outcome.unknown.is_empty());
        for firing in &outcome.firings {
            *self.counts.entry(firing.hook.clone()).or_default().entry(firing.decision).or_default() += 1;
        }
        self.progress.show(call.bytes_read);
        let is_finding = match other {
            Some(other) => other.decision != outcome.decision,
            None => !outcome.is_silent(),
        };
        if is_finding { self.list(call, outcome, other) } else { Ok(()) }
    }

    fn list(&mut self, call: &ReplayedCall, outcome: &Outcome, other: Option<&Outcome>) -> miette::Result<()> {
        self.listed += 1;
        self.progress.clear();
        let event = call.event;
        let transcript = call.transcript.to_string_lossy();
        let tool = event.tool().unwrap_or_default();
        let subject = crate::secret::mask(&event.subject());
        if self.format == Format::Json {
            return output::line(&output::json(&json!({
                "transcript": transcript, "call": event.call_id().unwrap_or_default(), "at": call.at,
                "agent": event.agent(), "tool": tool, "subject": subject, "decision": outcome.decision,
                "hooks": outcome.hooks, "unknown": outcome.unknown, "observed": outcome.observed, "against": other,
            }))?);
        }
        if !self.has_named_the_session {
            self.has_named_the_session = true;
            output::line(&printable(&transcript))?;
        }
        let when = call.at.map(output::local_time).unwrap_or_default();
        let before = other.map(|other| format!("{} → ", describe(other))).unwrap_or_default();
        let subject = clip(&subject, LONGEST_SUBJECT);
        output::line(&printable(&format!("  {when}  {before}{}  {tool} {subject}", describe(outcome))))
    }

    pub fn end_session(&mut self, transcript: &Path) {
        self.sessions += 1;
        self.has_named_the_session = false;
        self.progress.finish(transcript);
    }

    /// `listed_as` says what the listed calls have in common.
    pub fn totals(&mut self, graphs: &[Graph], listed_as: &str) -> miette::Result<()> {
        self.progress.clear();
        let mut never_fired = Vec::new();
        let mut not_replayed = Vec::new();
        let hooks = graphs.iter().map(|graph| graph.hooks.all()).collect::<Result<Vec<_>, _>>();
        for hook in hooks.map_err(miette::Report::msg)?.concat() {
            if !hook.on.contains(&EventKind::PreToolUse) {
                not_replayed.push(hook.name.as_str());
            } else if !self.counts.contains_key(&hook.name) {
                never_fired.push(hook.name.as_str());
            }
        }
        if self.format == Format::Json {
            return output::line(&output::json(&json!({ "totals": {
                "sessions": self.sessions, "calls": self.calls, "listed": self.listed, "unsure": self.unsure,
                "hooks": self.counts, "never_fired": never_fired, "not_replayed": not_replayed,
            }}))?);
        }
        let gap = if self.listed > 0 { "\n" } else { "" };
        let calls = output::count(self.calls, "call");
        let sessions = output::count(self.sessions, "session");
        output::line(&format!("{gap}{calls} in {sessions}: {} {listed_as}", self.listed))?;
        for (hook, counts) in &self.counts {
            let counts = counts.iter().map(|(decision, count)| format!("{count} {decision}")).collect::<Vec<_>>();
            output::line(&printable(&format!("  {hook}: {}", counts.join(", "))))?;
        }
        if self.unsure > 0 {
            output::line(&format!("judged without something that a replay cannot know: {}", self.unsure))?;
        }
        for (title, hooks) in [("never fired", never_fired), ("not on PreToolUse, so not replayed", not_replayed)] {
            if !hooks.is_empty() {
                output::line(&printable(&format!("{title}: {}", hooks.join(", "))))?;
            }
        }
        Ok(())
    }
}

fn describe(outcome: &Outcome) -> String {
    let mut text = outcome.decision.to_owned();
    if !outcome.hooks.is_empty() {
        text += &format!(" by {}", outcome.hooks.join(", "));
    }
    if outcome.observed {
        text += " (observed)";
    }
    if !outcome.unknown.is_empty() {
        text += &format!(" (could not tell: {})", outcome.unknown.join(", "));
    }
    text
}
