//! Which transcripts to replay, and their calls in the order that they were made.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use miette::miette;

use crate::client::claude::transcript::{self, RecordedCall};
use crate::hook::live;

const SUBAGENTS: &str = "subagents";

/// Root transcripts, oldest first within a folder. A subagent's file is replayed with its root.
pub fn find(given: &[PathBuf], project: &Path) -> miette::Result<Vec<PathBuf>> {
    let default = [folder_of(project)];
    let mut found = Vec::new();
    for path in if given.is_empty() { &default[..] } else { given } {
        match std::fs::metadata(path) {
            Ok(about) if about.is_dir() => found.extend(in_folder(path)?),
            Ok(_) => found.push(path.clone()),
            Err(_) if given.is_empty() => {}
            Err(error) => return Err(miette!("{}: {error}", path.display())),
        }
    }
    if found.is_empty() {
        let place = given.first().or(default.first()).map(|path| path.display().to_string()).unwrap_or_default();
        return Err(miette!("there are no transcripts in {place}"));
    }
    Ok(found)
}

/// Claude Code names a project's folder after its path, with a dash for anything but a letter or a digit.
fn folder_of(project: &Path) -> PathBuf {
    let config = live::variable("CLAUDE_CONFIG_DIR").filter(|folder| !folder.is_empty());
    let config = config.map_or_else(|| Path::new(&live::home()).join(".claude"), PathBuf::from);
    let dashed =
        |letter: char| if letter.is_ascii_alphanumeric() { letter.to_string() } else { "-".repeat(letter.len_utf16()) };
    config.join("projects").join(project.to_string_lossy().chars().map(dashed).collect::<String>())
}

fn in_folder(folder: &Path) -> miette::Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|error| miette!("{}: {error}", folder.display()))?;
    entries.sort_by_cached_key(|entry| (entry.metadata().and_then(|about| about.modified()).ok(), entry.file_name()));
    let mut found = Vec::new();
    for entry in entries {
        let path = entry.path();
        if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            found.extend(path.extension().is_some_and(|extension| extension == "jsonl").then_some(path));
        } else if entry.file_name() != SUBAGENTS {
            found.extend(in_folder(&path)?);
        }
    }
    Ok(found)
}

/// `visit` also learns whether the call is in the root's own file. That file is streamed; the subagents' calls are
/// held, so that each can be put in at its time.
pub fn each_call(root: &Path, visit: &mut dyn FnMut(RecordedCall, bool) -> miette::Result<()>) -> miette::Result<()> {
    let unreadable = |path: &Path, error: std::io::Error| miette!("{}: {error}", path.display());
    let mut of_subagents = Vec::new();
    let folder = root.with_extension("").join(SUBAGENTS);
    for file in if folder.is_dir() { in_folder(&folder)? } else { Vec::new() } {
        let mut keep = |call| {
            of_subagents.push(call);
            ControlFlow::Continue(())
        };
        transcript::calls(&file, &mut keep).map_err(|error| unreadable(&file, error))?;
    }
    of_subagents.sort_by_key(|call| call.at);
    let mut waiting = of_subagents.into_iter().peekable();
    let mut outcome = Ok(());
    let mut merge = |call: RecordedCall| {
        let at = call.at;
        let earlier = std::iter::from_fn(|| waiting.next_if(|other| other.at < at)).map(|other| (other, false));
        outcome = earlier.chain([(call, true)]).try_for_each(|(call, is_root)| visit(call, is_root));
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    transcript::calls(root, &mut merge).map_err(|error| unreadable(root, error))?;
    outcome?;
    waiting.try_for_each(|call| visit(call, false))
}
