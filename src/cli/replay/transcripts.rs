//! Which transcripts to replay.

use std::path::{Path, PathBuf};

use miette::miette;

use crate::client::transcripts_in;
use crate::event::Client;

/// The given files and those in the given folders, or else the project's own.
pub fn find(given: &[PathBuf], client: Client, project: &Path) -> miette::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in given {
        match std::fs::metadata(path) {
            Ok(about) if about.is_dir() => found.extend(transcripts_in(path)?),
            Ok(_) => found.push(path.clone()),
            Err(error) => return Err(miette!("{}: {error}", path.display())),
        }
    }
    let place = match given.first() {
        Some(first) => first.display().to_string(),
        None => {
            found = client.transcripts(project)?;
            client.place_of_transcripts(project)
        }
    };
    if found.is_empty() { Err(miette!("there are no transcripts in {place}")) } else { Ok(found) }
}
