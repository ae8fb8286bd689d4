//! What a condition or a template needs from the place where it is used.
//!
//! A named condition or a lookup is lowered once and may be used anywhere, so its needs travel with it to each use.

use super::diagnostic::At;
use crate::graph::Grain;

#[derive(Debug, Clone, PartialEq)]
pub enum Need {
    Tool,
    Call,
    /// Calls made on another machine, too.
    Remote,
    /// `/git` follows the call or the file when there is one.
    Location,
    File,
    Read,
    Write,
    Item,
    Touch,
    /// A top-level field of the payload.
    Field(String),
    /// One key, or the place as a whole.
    Place(Option<String>),
    Payload(Option<String>),
    Judge,
    /// Read through `/pending`, so needed of the event around a `touched`.
    Pending(Box<Need>),
}

#[derive(Debug, Clone, Default)]
pub struct Needs(pub Vec<(Need, At)>);

impl Needs {
    pub fn of(need: Need, at: &At) -> Self {
        Self(vec![(need, at.clone())])
    }

    pub fn add(&mut self, need: Need, at: &At) {
        if !self.has(&need) {
            self.0.push((need, at.clone()));
        }
    }

    pub fn merge(&mut self, other: &Needs) {
        for (need, at) in &other.0 {
            self.add(need.clone(), at);
        }
    }

    pub fn has(&self, need: &Need) -> bool {
        self.0.iter().any(|(ours, _)| ours == need)
    }

    /// Keeps, changes or drops each need.
    pub fn map(self, mut change: impl FnMut(Need) -> Option<Need>) -> Self {
        Self(self.0.into_iter().filter_map(|(need, at)| Some((change(need)?, at))).collect())
    }

    pub fn grain(&self) -> Grain {
        let (reads, writes) = (self.has(&Need::Read), self.has(&Need::Write));
        let any_file = self.has(&Need::File) && !reads && !writes;
        let (reads, writes) = (reads || any_file, writes || any_file);
        let remote = self.has(&Need::Remote);
        let calls = reads || writes || remote || self.has(&Need::Call) || self.has(&Need::Location);
        Grain { calls, remote, reads, writes }
    }
}

/// The keys that a ticket declaration offers to what is inside it.
pub struct Offered<'a> {
    pub kind: &'a str,
    pub at: &'a At,
    pub place: &'a [&'a str],
    pub payload: &'a [&'a str],
    /// The rule that is reading, which alone may ask the judge.
    pub rule: Option<&'a str>,
}
