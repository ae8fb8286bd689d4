//! What was found, for people and as JSON.

use std::fmt::Write as _;

use serde::{Serialize, Serializer};
use serde_json::json;

use crate::cli::output;
use crate::client::installation::layout::EventKey;
use crate::event::Client;
use crate::value::text::printable;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Warning,
    /// A guard is off, or denies everything.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Area {
    Client,
    Settings,
    Trust,
    Wiring,
    Policies,
    Store,
    Judge,
    Services,
}

#[derive(Serialize)]
pub struct Finding {
    status: Status,
    area: Area,
    client: Option<Client>,
    file: Option<String>,
    #[serde(serialize_with = "as_keys")]
    events: Vec<EventKey>,
    /// How many events the client has.
    #[serde(skip)]
    events_in_all: usize,
    message: String,
    fix: Option<String>,
}

impl Finding {
    pub fn ok(area: Area, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            status: Status::Ok,
            area,
            client: None,
            file: None,
            events: Vec::new(),
            events_in_all: 0,
            message,
            fix: None,
        }
    }

    pub fn warning(area: Area, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { status: Status::Warning, fix: Some(fix.into()), ..Self::ok(area, message) }
    }

    pub fn failure(area: Area, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::warning(area, message, fix).fatal_if(true)
    }

    pub fn fatal_if(self, fatal: bool) -> Self {
        if fatal { Self { status: Status::Error, ..self } } else { self }
    }

    pub fn in_file(self, file: impl Into<String>) -> Self {
        Self { file: Some(file.into()), ..self }
    }

    pub fn of(self, client: Client) -> Self {
        Self { client: Some(client), ..self }
    }

    pub fn on(self, event: EventKey, events_in_all: usize) -> Self {
        Self { events: vec![event], events_in_all, ..self }
    }

    fn subject(&self) -> String {
        let Some(file) = &self.file else { return String::new() };
        let keys: Vec<_> = self.events.iter().map(|slot| slot.key).collect();
        match keys.len() {
            0 => format!("{file}: "),
            count if count == self.events_in_all => format!("{file} (every event): "),
            _ => format!("{file} ({}): ", keys.join(", ")),
        }
    }
}

fn as_keys<S: Serializer>(slots: &[EventKey], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(slots.iter().map(|slot| slot.key))
}

#[derive(Default)]
pub struct Report {
    /// In the order of their areas.
    findings: Vec<Finding>,
}

impl Report {
    /// The same finding on several events is told once.
    pub fn add(&mut self, new: Finding) {
        let is_same = |old: &&mut Finding| (&old.file, &old.message, &old.fix) == (&new.file, &new.message, &new.fix);
        if let Some(old) = self.findings.iter_mut().find(is_same) {
            old.status = old.status.max(new.status);
            old.events.extend(new.events);
            old.events.sort();
            old.events.dedup();
        } else {
            self.findings.insert(self.findings.partition_point(|old| old.area <= new.area), new);
        }
    }

    pub fn is_healthy(&self) -> bool {
        self.count(Status::Error) == 0
    }

    fn count(&self, status: Status) -> usize {
        self.findings.iter().filter(|finding| finding.status == status).count()
    }

    pub fn as_json(&self) -> miette::Result<String> {
        Ok(output::json(&json!({ "ok": self.is_healthy(), "findings": self.findings }))? + "\n")
    }

    pub fn as_text(&self) -> String {
        let mut text = String::new();
        for finding in &self.findings {
            let status = match finding.status {
                Status::Ok => "ok",
                Status::Warning => "warning",
                Status::Error => "ERROR",
            };
            let area = format!("{:?}", finding.area).to_lowercase();
            let _ = writeln!(text, "{status:9}{area:10}{}", printable(&(finding.subject() + &finding.message)));
            if let Some(fix) = &finding.fix {
                let _ = writeln!(text, "{:19}Fix: {}", "", printable(fix));
            }
        }
        let verdict = match (self.count(Status::Error), self.count(Status::Warning)) {
            (0, _) if self.findings.iter().any(|finding| finding.area == Area::Trust) => {
                "The guard is on only once the client trusts it.".into()
            }
            (0, 0) => "The guard is on.".into(),
            (0, warnings) => format!("The guard is on, with {}.", output::count(warnings, "warning")),
            (errors, _) => format!("The guard is not working as it should: {}.", output::count(errors, "error")),
        };
        format!("{text}\n{verdict}\n")
    }
}

/// Another module's clause, as a sentence.
pub fn sentence(clause: &str) -> String {
    let stop = (!clause.ends_with(['.', '?'])).then_some('.');
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(stop).collect()
}
