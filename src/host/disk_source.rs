//! The real disk, as the evaluator asks about it.

use std::ops::ControlFlow;

use super::{disk, git};
use crate::eval::{Disk, LastLink, PathKind};

pub struct RealDisk;

impl Disk for RealDisk {
    fn resolve_with(&self, path: &str, last: LastLink) -> String {
        disk::resolve_with(path, last)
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

    fn expand(&self, glob: &str) -> Result<Vec<String>, String> {
        disk::expand(glob)
    }

    fn below(&self, folder: &str, visit: &mut dyn FnMut(&str) -> ControlFlow<()>) -> Result<(), String> {
        disk::below(folder, visit)
    }

    fn worktree_twin(&self, path: &str, project: &str) -> Option<String> {
        git::worktree_twin(path, project)
    }
}
