//! Finding Codex's transcripts, which are `sessions/YEAR/MONTH/DAY/rollout-TIME-THREAD.jsonl`.

use std::path::{Path, PathBuf};

use crate::client::folders::{self, children};
use crate::client::timeline::first_line;
use crate::client::wire::text;

fn all_in(sessions: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let days = children(sessions).flat_map(|year| children(&year)).flat_map(|month| children(&month));
    days.flat_map(|day| children(&day)).filter(|path| path.extension().is_some_and(|ending| ending == "jsonl"))
}

/// The transcripts that are kept with this one.
fn all_beside(transcript: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let sessions = transcript.ancestors().nth(4).filter(|folder| folder.ends_with("sessions"));
    let near = children(transcript.parent().unwrap_or(transcript));
    near.chain(sessions.map(all_in).into_iter().flatten())
}

fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// The file that a thread is now written to. Each rewind starts a new one, `…-THREAD_NEWID.jsonl`.
pub fn newest_of(thread: &str, beside: &Path) -> Option<PathBuf> {
    let files = all_beside(beside).filter(|path| !thread.is_empty() && stem(path).contains(thread));
    // The ids sort by time, which the local time in the name does not always do.
    files.max_by(|left, right| {
        stem(left).split_once('_').map(|(_, id)| id).cmp(&stem(right).split_once('_').map(|(_, id)| id))
    })
}

/// The file that a rewind or a fork names as its start.
pub fn base(id: &str, beside: &Path) -> Option<PathBuf> {
    all_beside(beside).find(|path| !id.is_empty() && path != beside && stem(path).ends_with(id))
}

pub fn of_project(project: &Path) -> Vec<PathBuf> {
    let is_ours = |path: &PathBuf| {
        first_line(path).is_some_and(|meta| Path::new(text(&meta, "/payload/cwd")).starts_with(project))
    };
    all_in(&folders::named_or("CODEX_HOME", ".codex").join("sessions")).filter(is_ours).collect()
}
