//! The real disk, as the evaluator asks about it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::{disk, git};
use crate::eval::{Disk, LastLink, PathKind};
use crate::pattern::expand::Entry;

/// Bounds the memory of a long replay.
const MOST_REMEMBERED: usize = 20_000;

#[derive(Default)]
pub struct RealDisk {
    /// Where each path that was looked at leads, if it is a link. An event's paths share most of their folders.
    links: RefCell<BTreeMap<OsString, Option<PathBuf>>>,
}

impl RealDisk {
    pub fn forget(&self) {
        self.links.take();
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        let mut links = self.links.borrow_mut();
        if links.len() > MOST_REMEMBERED {
            links.clear();
        }
        links.entry(path.into()).or_insert_with(|| disk::link_target(path)).clone()
    }
}

impl Disk for RealDisk {
    fn resolve_with(&self, path: &str, last: LastLink) -> String {
        disk::resolve_by(path, last, |path| self.link_target(path))
    }

    fn kind(&self, path: &str) -> PathKind {
        match disk::kind(path) {
            None => PathKind::Missing,
            Some(disk::Kind::Folder) => PathKind::Folder,
            Some(_) => PathKind::File,
        }
    }

    fn text(&self, path: &str) -> Result<Option<String>, String> {
        disk::text(path)
    }

    fn entries(&self, folder: &str) -> Vec<Entry> {
        disk::entries(folder)
    }

    fn expand(&self, glob: &str) -> Result<Vec<String>, String> {
        disk::expand(glob)
    }

    fn below(&self, folder: &str, visit: &mut dyn FnMut(&str) -> ControlFlow<()>) -> Result<(), String> {
        disk::below(folder, visit)
    }

    fn worktree_twin(&self, path: &str, project: &str) -> Option<String> {
        git::worktree_twin(Path::new(&self.resolve_with(path, LastLink::Keep)), Path::new(&self.resolve(project)))
    }
}
