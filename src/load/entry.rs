//! The files that are kept for one hook line in one project, and clearing away those of projects that have gone.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::locations::Locations;
use crate::store;
use crate::sys::file::{self, Mmap};

/// How long a file is kept that names no project: one of capt-hook 0.1's, or the draft of a write that was cut off.
const ORPHAN_LIFE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

#[derive(Clone, Copy)]
pub enum Part {
    Graph,
    /// Kept as JSON and apart from the graph, so that it outlives an upgrade of the binary.
    LastGood,
    /// The project's path.
    Project,
}

impl Part {
    const ALL: [Self; 3] = [Self::Graph, Self::LastGood, Self::Project];

    fn extension(self) -> &'static str {
        match self {
            Self::Graph => "graph",
            Self::LastGood => "json",
            Self::Project => "project",
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    /// The path of its files, less their extensions.
    stem: PathBuf,
}

impl Entry {
    pub(super) fn new(state: &Path, locations: &Locations) -> Self {
        let mut name = Xxh3Default::new();
        for path in locations.paths.iter().chain([&locations.project]) {
            let bytes = path.as_os_str().as_encoded_bytes();
            name.update(&bytes.len().to_le_bytes());
            name.update(bytes);
        }
        Self { stem: folder(state).join(format!("{:032x}", name.digest128())) }
    }

    fn path(&self, part: Part) -> PathBuf {
        self.stem.with_extension(part.extension())
    }

    pub(super) fn exists(&self) -> bool {
        self.path(Part::LastGood).exists()
    }

    pub(super) fn read(&self, part: Part) -> Option<Mmap> {
        file::map_private(&self.path(part)).ok()
    }

    pub(super) fn write(&self, part: Part, bytes: &[u8]) -> io::Result<()> {
        if self.read(part).is_some_and(|old| *old == *bytes) {
            return Ok(());
        }
        file::replace_private(&self.path(part), bytes)
    }

    /// A file that stays behind does no harm.
    pub fn forget(&self) {
        for part in Part::ALL {
            let _ = fs::remove_file(self.path(part));
        }
    }

    fn project(&self) -> Option<PathBuf> {
        serde_json::from_slice(&self.read(Part::Project)?).ok()
    }
}

fn folder(state: &Path) -> PathBuf {
    state.join(store::OWN_FOLDER).join("policies")
}

/// Clears away what is kept for projects that have gone.
pub fn sweep(state: &Path) {
    for found in fs::read_dir(folder(state)).into_iter().flatten().flatten() {
        let path = found.path();
        let entry = Entry { stem: path.with_extension("") };
        match entry.project() {
            Some(project) if matches!(project.try_exists(), Ok(false)) => entry.forget(),
            None if age_of(&path).is_some_and(|age| age > ORPHAN_LIFE) => _ = fs::remove_file(&path),
            _ => {}
        }
    }
}

fn age_of(path: &Path) -> Option<Duration> {
    path.symlink_metadata().ok()?.modified().ok()?.elapsed().ok()
}
