//! Which transcripts to replay.

use std::path::{Path, PathBuf};

use miette::miette;

use crate::client::claude::transcript::{SUBAGENTS, folder_of_project};
use crate::event::Client;

/// Root transcripts, oldest first within a folder. A subagent's file is replayed with its root.
pub fn find(given: &[PathBuf], client: Client, project: &Path) -> miette::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in given {
        match std::fs::metadata(path) {
            Ok(about) if about.is_dir() => found.extend(in_folder(path)?),
            Ok(_) => found.push(path.clone()),
            Err(error) => return Err(miette!("{}: {error}", path.display())),
        }
    }
    let place = match given.first() {
        Some(first) => first.display().to_string(),
        None if client == Client::Claude => {
            let folder = folder_of_project(project);
            if folder.is_dir() {
                found = in_folder(&folder)?;
            }
            folder.display().to_string()
        }
        None => {
            found = client.transcripts(project);
            format!("{} for {}", client.title(), project.display())
        }
    };
    if found.is_empty() { Err(miette!("there are no transcripts in {place}")) } else { Ok(found) }
}

pub fn in_folder(folder: &Path) -> miette::Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|error| miette!("{}: {error}", folder.display()))?;
    entries.sort_by_cached_key(|entry| (entry.metadata().and_then(|about| about.modified()).ok(), entry.file_name()));
    let mut found = Vec::new();
    for entry in entries {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            if entry.file_name() != SUBAGENTS {
                found.extend(in_folder(&path)?);
            }
        } else if path.extension().is_some_and(|extension| extension == "jsonl") {
            found.push(path);
        }
    }
    Ok(found)
}
