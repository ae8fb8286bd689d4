//! Counters, such as how often a hook has fired: one small file each, changed under one lock.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::files::OWN_FOLDER;
use crate::sys::file::{open_private, write_all_at};
use crate::ticket::change::counters_after;
use crate::ticket::{Change, Commit};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const KEPT_DAYS: u32 = 30;
/// Its modification time is that of the last sweep.
const LOCK: &str = "lock";

pub(super) struct Counters {
    folder: PathBuf,
    timeout: Duration,
}

impl Counters {
    pub fn new(state_dir: &Path, timeout: Duration) -> Self {
        Self { folder: state_dir.join(OWN_FOLDER).join("counters"), timeout }
    }

    pub fn read(&self, key: &str) -> Result<u32, String> {
        match std::fs::read(self.path(key)) {
            // Counters are not synced, so a power cut can leave one empty.
            Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).trim().parse().unwrap_or(0)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(0),
            Err(error) => Err(self.explain(&error)),
        }
    }

    /// Applies the counter changes together with `finish`: on a conflict it is not called, and its failure undoes them.
    pub fn commit_with(
        &self,
        changes: &[Change],
        finish: impl FnOnce() -> Result<(), String>,
    ) -> Result<Commit, String> {
        let needs_writing = |change: &Change| match change {
            Change::Reset { key } => self.read(key) != Ok(0),
            other => other.is_for_counter(),
        };
        if !changes.iter().any(needs_writing) {
            return finish().map(|()| Commit::Done);
        }
        let lock = self.lock().map_err(|error| self.explain(&error))?;
        let Some(after) = counters_after(changes, |key| self.read(key))? else { return Ok(Commit::Conflict) };
        let before = after.keys().map(|key| Ok((*key, self.read(key)?))).collect::<Result<_, String>>()?;
        if let Err(cause) = self.write(&after).map_err(|error| self.explain(&error)).and_then(|()| finish()) {
            let _ = self.write(&before);
            return Err(cause);
        }
        // Old counters only take up room.
        let _ = self.sweep(&lock);
        Ok(Commit::Done)
    }

    fn path(&self, key: &str) -> PathBuf {
        self.folder.join(format!("{:032x}", xxhash_rust::xxh3::xxh3_128(key.as_bytes())))
    }

    fn lock(&self) -> io::Result<File> {
        let file = open_private(&self.folder.join(LOCK), OpenOptions::new().write(true).create(true))?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::Error(error)) => return Err(error),
                Err(_) if started.elapsed() >= self.timeout => {
                    return Err(io::Error::other("locked by another process"));
                }
                Err(_) => std::thread::sleep(Duration::from_millis(1)),
            }
        }
    }

    fn write(&self, values: &BTreeMap<&str, u32>) -> io::Result<()> {
        for (key, value) in values {
            // A fixed width is overwritten in place, so a reader without the lock never meets an empty file.
            let file = open_private(&self.path(key), OpenOptions::new().write(true).create(true))?;
            write_all_at(&file, format!("{value:10}\n").as_bytes(), 0)?;
        }
        Ok(())
    }

    /// Once a day, removes the counters that have stood still for a month.
    fn sweep(&self, lock: &File) -> io::Result<()> {
        let is_older = |modified: SystemTime, limit| modified.elapsed().is_ok_and(|age| age > limit);
        if !is_older(lock.metadata()?.modified()?, DAY) {
            return Ok(());
        }
        lock.set_modified(SystemTime::now())?;
        for entry in std::fs::read_dir(&self.folder)? {
            let entry = entry?;
            if is_older(entry.metadata()?.modified()?, DAY * KEPT_DAYS) {
                std::fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }

    fn explain(&self, error: &io::Error) -> String {
        format!("the counters in {} cannot be used: {error}", self.folder.display())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(counters: &Counters, key: &str, finished: Result<(), String>) -> Result<Commit, String> {
        counters.commit_with(&[Change::Count { key: key.into(), seen: 0 }], || finished)
    }

    #[test]
    fn a_failed_commit_takes_its_count_back() {
        let state = tempfile::tempdir().unwrap();
        let counters = Counters::new(state.path(), Duration::ZERO);
        assert_eq!(count(&counters, "a", Err("full".into())), Err("full".into()));
        assert_eq!(counters.read("a"), Ok(0));
    }

    #[test]
    fn only_idle_counters_are_swept() {
        let state = tempfile::tempdir().unwrap();
        let counters = Counters::new(state.path(), Duration::from_secs(10));
        let age = |path, days| File::open(path).unwrap().set_modified(SystemTime::now() - DAY * days).unwrap();
        for (key, days) in [("idle", 31), ("recent", 29)] {
            assert_eq!(count(&counters, key, Ok(())), Ok(Commit::Done));
            age(counters.path(key), days);
        }
        age(counters.folder.join(LOCK), 40);
        assert_eq!(count(&counters, "new", Ok(())), Ok(Commit::Done));
        assert_eq!(["idle", "recent", "new"].map(|key| counters.read(key).unwrap()), [0, 1, 1]);
        assert!(counters.folder.join(LOCK).exists());
    }
}
