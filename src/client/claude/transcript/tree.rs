//! The files of a session tree: the root, where the user types, and the lanes. A lane is any session that an agent
//! briefs, whether a subagent or one that an Orca coordinator drives.

use std::fs;
use std::io::{self, ErrorKind};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use chrono::{DateTime, TimeDelta, Utc};

use super::lines::{Backward, forward};
use crate::client::claude::record::{Line, Speaker};
use crate::client::folders;

pub const SUBAGENTS: &str = "subagents";
/// File systems keep coarser times than transcripts do.
const CLOCK_SLACK: TimeDelta = TimeDelta::seconds(2);

/// Who is acting, and when.
#[derive(Debug, Clone, Default)]
pub struct Session {
    /// The event's `transcript_path`, which inside a subagent is the root's.
    pub transcript: PathBuf,
    pub agent: Option<String>,
    /// The transcript of an Orca coordinator. It is then the root, and this session's own prompts are only a brief.
    pub coordinator: Option<PathBuf>,
    pub pending_call: Option<String>,
    /// For a replay: the acting file is read only before this offset, and the others only up to that line's time.
    pub end: Option<u64>,
}

/// One file, as far as it may be read.
#[derive(Debug, Clone)]
pub struct Source {
    pub path: PathBuf,
    pub end: u64,
    pub modified: Option<DateTime<Utc>>,
    pub speaker: Speaker,
    pub agent: Option<String>,
}

impl Source {
    fn new(path: PathBuf, speaker: Speaker, agent: Option<String>) -> io::Result<Self> {
        let (end, modified) = match fs::metadata(&path) {
            Ok(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(found) => (if found.is_file() { found.len() } else { 0 }, found.modified().ok().map(DateTime::from)),
            Err(error) if is_absent(&error) => (0, None),
            Err(error) => return Err(error),
        };
        Ok(Self { path, end, modified, speaker, agent })
    }

    pub fn backward(&self) -> Backward<'_> {
        Backward::new(&self.path, self.end)
    }

    /// The first timestamp at or after `offset`.
    pub fn time_from(&self, offset: u64) -> io::Result<Option<DateTime<Utc>>> {
        forward(&self.path, offset..self.end, |_, bytes| {
            Line::with(bytes, |line| line.at()).flatten().map_or(ControlFlow::Continue(()), ControlFlow::Break)
        })
    }

    fn was_written_since(&self, time: DateTime<Utc>) -> bool {
        self.modified.is_none_or(|modified| modified + CLOCK_SLACK >= time)
    }

    /// Hides the lines written after `time`, by bisection.
    fn cut_at(mut self, time: Option<DateTime<Utc>>) -> io::Result<Self> {
        let Some(time) = time else { return Ok(self) };
        let (mut low, mut high) = (0, self.end);
        while low < high {
            let middle = low + (high - low) / 2;
            // The part of a line that `middle` falls in does not parse, and is passed over.
            if self.time_from(middle)?.is_some_and(|at| at <= time) { low = middle + 1 } else { high = middle }
        }
        // The last line that is early enough starts just before `low`.
        self.end = match low.checked_sub(1) {
            Some(last) => forward(&self.path, last..self.end, |line, _| ControlFlow::Break(line.end))?.unwrap_or(0),
            None => 0,
        };
        Ok(self)
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// The files as they are at one moment.
pub struct Tree<'a> {
    session: &'a Session,
    pub root: Source,
    /// The acting session's file, unless that is the root.
    pub lane: Option<Source>,
    /// In a replay, the time of the call.
    now: Option<DateTime<Utc>>,
}

impl<'a> Tree<'a> {
    pub fn open(session: &'a Session) -> io::Result<Self> {
        let driven = session.coordinator.is_some();
        let mut acting = match &session.agent {
            Some(agent) => {
                // An id is never a path.
                let file = format!("agent-{}.jsonl", agent.replace(['/', '\0'], "_"));
                let speaker = if driven { Speaker::Coordinator } else { Speaker::Parent };
                Source::new(subagents_folder(&session.transcript).join(file), speaker, Some(agent.clone()))?
            }
            None if driven => Source::new(session.transcript.clone(), Speaker::Coordinator, None)?,
            None => Source::new(session.transcript.clone(), Speaker::User, None)?,
        };
        let mut now = None;
        if let Some(end) = session.end {
            now = acting.time_from(end)?;
            acting.end = acting.end.min(end);
        }
        if acting.speaker == Speaker::User {
            return Ok(Self { session, root: acting, lane: None, now });
        }
        let root = session.coordinator.as_ref().unwrap_or(&session.transcript);
        Ok(Self {
            session,
            root: Source::new(root.clone(), Speaker::User, None)?.cut_at(now)?,
            lane: Some(acting),
            now,
        })
    }

    pub fn acting(&self) -> &Source {
        self.lane.as_ref().unwrap_or(&self.root)
    }

    pub fn may_have_lines_since(&self, file: &Source, since: Option<DateTime<Utc>>) -> bool {
        // A root that seems older than its own lines shows that the times of these files mean nothing.
        since.is_none_or(|time| file.was_written_since(time) || !self.root.was_written_since(time))
    }

    /// Every file but the root's and the acting one, leaving out those last written before `since`.
    pub fn others(&self, since: Option<DateTime<Utc>>) -> io::Result<Vec<Source>> {
        let mut found = subagents(&self.root.path, Speaker::Parent)?;
        if self.session.coordinator.is_some() {
            found.push(Source::new(self.session.transcript.clone(), Speaker::Coordinator, None)?);
            found.extend(subagents(&self.session.transcript, Speaker::Coordinator)?);
        }
        found.retain(|file| file.path != self.acting().path && self.may_have_lines_since(file, since));
        found.sort_by(|left, right| right.modified.cmp(&left.modified).then_with(|| left.path.cmp(&right.path)));
        found.into_iter().map(|file| file.cut_at(self.now)).collect()
    }
}

pub fn subagents_folder(transcript: &Path) -> PathBuf {
    transcript.with_extension("").join(SUBAGENTS)
}

fn subagents(transcript: &Path, speaker: Speaker) -> io::Result<Vec<Source>> {
    if transcript.as_os_str().is_empty() {
        return Ok(Vec::new());
    }
    let entries = match fs::read_dir(subagents_folder(transcript)) {
        Err(error) if is_absent(&error) => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut found = Vec::new();
    for entry in entries {
        let entry = entry?;
        let name = entry.file_name();
        let agent = name.to_str().and_then(|name| name.strip_prefix("agent-")?.strip_suffix(".jsonl"));
        if let Some(agent) = agent
            && !entry.file_type()?.is_dir()
        {
            found.push(Source::new(entry.path(), speaker, Some(agent.to_owned()))?);
        }
    }
    Ok(found)
}

/// Claude Code names a project's folder after its path, with a dash for anything but a letter or a digit.
pub fn folder_of_project(project: &Path) -> PathBuf {
    let config = folders::named_or("CLAUDE_CONFIG_DIR", ".claude");
    let dashed =
        |letter: char| if letter.is_ascii_alphanumeric() { letter.to_string() } else { "-".repeat(letter.len_utf16()) };
    config.join("projects").join(project.to_string_lossy().chars().map(dashed).collect::<String>())
}
