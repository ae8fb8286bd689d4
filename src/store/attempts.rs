//! The attempts at confirmable calls: a file for each session tree, with one JSON object to a line.
//!
//! They are not in the database, because a denial should not wait for the disk. Losing one costs a second denial.

use std::fs::OpenOptions;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files::OWN_FOLDER;
use crate::sys::file::{open_private, open_without_waiting};
use crate::ticket::confirmation::Attempt;

const KEPT_FOR: Duration = Duration::from_secs(30 * 86_400);
/// A few thousand attempts.
const MOST_READ: u64 = 1 << 20;

pub(super) struct Attempts {
    folder: PathBuf,
}

impl Attempts {
    pub fn new(state_dir: &Path) -> Self {
        Self { folder: state_dir.join(OWN_FOLDER).join("attempts") }
    }

    pub fn read(&self, tree: &str) -> Result<Vec<Attempt>, String> {
        match self.read_end(tree) {
            Ok(bytes) => {
                Ok(bytes.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect())
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            Err(error) => Err(self.explain(&error)),
        }
    }

    fn read_end(&self, tree: &str) -> io::Result<Vec<u8>> {
        let mut file = open_without_waiting(&self.path(tree))?;
        let length = file.metadata()?.len();
        file.seek(SeekFrom::Start(length.saturating_sub(MOST_READ)))?;
        let mut bytes = Vec::new();
        file.take(2 * MOST_READ).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn append(&self, tree: &str, attempt: &Attempt) -> Result<(), String> {
        let append = || {
            let mut file = open_private(&self.path(tree), OpenOptions::new().append(true).create(true))?;
            if file.metadata()?.len() == 0 {
                // Old files only take up room.
                let _ = self.sweep();
            }
            // The line starts with its own break, so that one that was cut short does not cost the next.
            file.write_all(format!("\n{}", serde_json::to_string(attempt)?).as_bytes())
        };
        append().map_err(|error| self.explain(&error))
    }

    fn sweep(&self) -> io::Result<()> {
        for entry in std::fs::read_dir(&self.folder)? {
            let entry = entry?;
            if entry.metadata()?.modified()?.elapsed().is_ok_and(|age| age > KEPT_FOR) {
                std::fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }

    fn path(&self, tree: &str) -> PathBuf {
        self.folder.join(format!("{:032x}.jsonl", xxhash_rust::xxh3::xxh3_128(tree.as_bytes())))
    }

    fn explain(&self, error: &io::Error) -> String {
        format!("the denied calls in {} cannot be used: {error}", self.folder.display())
    }
}
