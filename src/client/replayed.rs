//! One recorded call, whichever client made it.

use std::path::Path;

use chrono::{DateTime, Utc};

use crate::event::Event;
use crate::history::History;

pub type Visit<'v> = dyn FnMut(&ReplayedCall) -> miette::Result<()> + 'v;

pub struct ReplayedCall<'t> {
    /// The root transcript of its session.
    pub transcript: &'t Path,
    /// What the hook would have been sent.
    pub event: &'t Event,
    pub at: Option<DateTime<Utc>>,
    /// The branch that was checked out in the event's folder.
    pub branch: Option<String>,
    /// How much of the root transcript has been read.
    pub bytes_read: u64,
    /// The session as it stood before the call.
    pub history: &'t dyn History,
}

impl ReplayedCall<'_> {
    pub fn cwd(&self) -> &str {
        self.event.cwd().unwrap_or_default()
    }
}
