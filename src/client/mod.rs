//! The coding agents that run the hook: a folder each.

pub mod claude;
pub mod codex;
pub mod copilot;
pub mod gemini;
pub mod installation;
pub mod opencode;

use std::path::{Path, PathBuf};

use self::claude::transcript::{Files, Session};
use crate::event::{Client, Event, EventKind};
use crate::history::History;

impl Client {
    /// The session's past. `coordinator` is the transcript of the Orca session whose tree this one has joined.
    pub fn history(self, event: &Event, coordinator: Option<&Path>) -> Box<dyn History> {
        let pending_call = event.call_id().filter(|_| event.kind == EventKind::PreToolUse);
        Box::new(Files::new(Session {
            transcript: transcript_of(event),
            agent: event.subagent().map(str::to_owned),
            coordinator: coordinator.map(Path::to_owned),
            pending_call: pending_call.map(str::to_owned),
            end: None,
        }))
    }

    /// Whether a person is there to answer a dialog.
    pub fn is_attended(self) -> bool {
        self.has_dialog() && std::env::var_os("CLAUDE_CODE_SESSION_ATTENDED").is_some_and(|set| set == "1")
    }

    pub fn tasks(self, event: &Event) -> crate::value::Fact {
        claude::tasks::list(event.session().unwrap_or_default(), &transcript_of(event))
    }
}

fn transcript_of(event: &Event) -> PathBuf {
    let path = Path::new(event.text("transcript_path").unwrap_or_default());
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}
