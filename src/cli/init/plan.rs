//! All that `init` is going to change, worked out before anything is written.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use miette::miette;

use crate::cli::output;
use crate::client::installation::places::Places;
use crate::sys::file::replace_keeping_access;
use crate::value::text::printable;

const MOST_LINKS: usize = 40;

pub enum Change {
    Write { path: PathBuf, text: String },
    Delete { path: PathBuf },
}

impl Change {
    fn path(&self) -> &Path {
        match self {
            Self::Write { path, .. } | Self::Delete { path } => path,
        }
    }
}

#[derive(Default)]
pub struct Plan {
    /// In order. The settings go last: a hook line that points at missing policies denies every call.
    pub changes: Vec<Change>,
    pub notes: Vec<String>,
}

impl Plan {
    /// A rename needs no permission on the file itself, so it would go straight past its owner's wish.
    pub fn refuse_read_only(&self, places: &Places) -> miette::Result<()> {
        let is_read_only = |path: &&Path| path.metadata().is_ok_and(|found| found.permissions().readonly());
        match self.changes.iter().map(Change::path).find(is_read_only) {
            Some(path) => Err(miette!("Cannot write {}: it is read-only.", places.show(path))),
            None => Ok(()),
        }
    }

    pub fn carry_out(&self, places: &Places) -> miette::Result<()> {
        for change in &self.changes {
            let (verb, outcome) = match change {
                Change::Write { path, text } => (if path.exists() { "Updated" } else { "Created" }, write(path, text)),
                Change::Delete { path } => ("Deleted", fs::remove_file(path)),
            };
            let file = places.show(change.path());
            outcome.map_err(|error| miette!("Cannot write {file}: {error}."))?;
            say(&format!("{verb} {file}"))?;
        }
        Ok(())
    }

    /// Of the new texts, only that of `settings` is shown.
    pub fn describe(&self, settings: &Path, places: &Places) -> miette::Result<()> {
        for change in &self.changes {
            let verb = match change {
                Change::Write { path, .. } if path.exists() => "update",
                Change::Write { .. } => "create",
                Change::Delete { .. } => "delete",
            };
            say(&format!("Would {verb} {}", places.show(change.path())))?;
            if let Change::Write { path, text } = change
                && path == settings
            {
                for line in text.lines() {
                    say(&line.replace('\t', "    "))?;
                }
            }
        }
        Ok(())
    }
}

pub fn say(text: &str) -> miette::Result<()> {
    output::line(&printable(text))
}

/// A reader sees the old text or the new, and a symbolic link stays one.
fn write(path: &Path, text: &str) -> io::Result<()> {
    replace_keeping_access(&follow_links(path)?, text.as_bytes())
}

/// Unlike `canonicalize`, this also follows a link to a file that is not there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}
