//! What a client keeps about its sessions.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::json;

use super::claude::transcript::{ClaudeHistory, Session};
use super::past::{self, TimelineHistory};
use super::replayed::{ReplayedCall, Visit};
use super::timeline::{Item, Timeline};
use super::{claude, codex, copilot, gemini, opencode};
use crate::event::{CallForm, Client, Event, EventKind};
use crate::history::History;
use crate::host::environment::Environment;
use crate::value::Fact;

impl Client {
    /// The session's past. `coordinator` is the transcript of the Orca session whose tree this one has joined.
    pub fn history(self, event: &Event, coordinator: Option<&Path>) -> Box<dyn History> {
        let read = match self {
            Self::Claude => return Box::new(claude_history(event, coordinator)),
            // In a lane the prompts are a coordinator's, whose own words only Claude Code's reader can reach.
            _ if coordinator.is_some() => past::nothing,
            Self::Codex => codex::transcript::of_event,
            Self::Gemini => gemini::transcript::of_event,
            Self::Copilot => copilot::transcript::of_event,
            Self::OpenCode => opencode::transcript::of_event,
            Self::Cursor => past::nothing,
        };
        Box::new(TimelineHistory::of(event, read))
    }

    /// Whether a person is there to answer a dialog.
    pub fn is_attended(self) -> bool {
        self.has_dialog() && std::env::var_os("CLAUDE_CODE_SESSION_ATTENDED").is_some_and(|set| set == "1")
    }

    pub fn tasks(self, event: &Event) -> Fact {
        match self {
            Self::Claude => {
                claude::tasks::list(&Environment::default(), event.session().unwrap_or_default(), &transcript_of(event))
            }
            Self::Codex | Self::Gemini | Self::Copilot | Self::OpenCode | Self::Cursor => {
                Ok(Some(claude::tasks::summary(&[])))
            }
        }
    }

    /// The records that [`Self::replay`] reads of the sessions that started in a project, oldest first.
    pub fn transcripts(self, project: &Path) -> miette::Result<Vec<PathBuf>> {
        let mut paths = match self {
            Self::Claude => return claude::replay::transcripts_of(project),
            Self::Codex => codex::files::of_project(project),
            Self::Gemini => gemini::transcript::of_project(project),
            Self::Copilot => copilot::transcript::of_project(project),
            Self::OpenCode | Self::Cursor => Vec::new(),
        };
        paths.sort_by_cached_key(|path| path.metadata().and_then(|found| found.modified()).ok());
        Ok(paths)
    }

    /// Where [`Self::transcripts`] looks, for a user who finds none.
    pub fn place_of_transcripts(self, project: &Path) -> String {
        match self {
            Self::Claude => claude::transcript::folder_of_project(project).display().to_string(),
            _ => format!("{} for {}", self.title(), project.display()),
        }
    }

    /// The whole of one recorded session.
    pub fn history_in(self, transcript: &Path) -> Result<Box<dyn History>, String> {
        let event =
            Event::from_client(self, EventKind::Stop, json!({ "transcript_path": transcript.to_string_lossy() }));
        match self {
            Self::Claude => Ok(self.history(&event, None)),
            _ => Ok(Box::new(TimelineHistory::replayed(&event, self.timeline_in(transcript)?, usize::MAX))),
        }
    }

    fn timeline_in(self, transcript: &Path) -> Result<Rc<Timeline>, String> {
        let read = match self {
            Self::Codex => codex::transcript::read,
            Self::Gemini => gemini::transcript::read,
            Self::Copilot => copilot::transcript::read,
            Self::Claude | Self::OpenCode | Self::Cursor => {
                return Err(format!("the sessions of {} cannot be read from a file", self.title()));
            }
        };
        let timeline = transcript.metadata().and_then(|_| read(transcript));
        timeline.map(Rc::new).map_err(|error| format!("could not read {}: {error}", transcript.display()))
    }

    /// Visits a session's calls, oldest first.
    pub fn replay(self, transcript: &Path, visit: &mut Visit) -> miette::Result<()> {
        if self == Self::Claude {
            // Its records are too large for a timeline.
            return claude::replay::each_call(transcript, visit);
        }
        let timeline = self.timeline_in(transcript).map_err(miette::Report::msg)?;
        for (position, entry) in timeline.entries.iter().enumerate() {
            let Item::Call(call) = &entry.item else { continue };
            let payload = call.payload(EventKind::PreToolUse, Some(&timeline.session));
            let event = Event::from_client(self, EventKind::PreToolUse, payload);
            let history = &TimelineHistory::replayed(&event, Rc::clone(&timeline), position);
            visit(&ReplayedCall { transcript, event: &event, at: call.started, branch: None, bytes_read: 0, history })?;
        }
        Ok(())
    }
}

fn claude_history(event: &Event, coordinator: Option<&Path>) -> ClaudeHistory {
    let is_in_transcript = event.kind == EventKind::PreToolUse && !matches!(event.form, CallForm::Inline);
    ClaudeHistory::new(Session {
        transcript: transcript_of(event),
        agent: event.subagent().map(str::to_owned),
        coordinator: coordinator.map(Path::to_owned),
        pending_call: event.call_id().filter(|_| is_in_transcript).map(str::to_owned),
        ..Session::default()
    })
}

fn transcript_of(event: &Event) -> PathBuf {
    let path = Path::new(event.text("transcript_path").unwrap_or_default());
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}
