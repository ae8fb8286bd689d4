//! The real disk, as the evaluator asks about it.

use std::ops::ControlFlow;

use super::{disk, git};
use crate::eval::Disk;

pub struct RealDisk;

impl Disk for RealDisk {
    fn resolve(&self, path: &str, follow_last: bool) -> String {
        disk::resolve(path, follow_last)
    }

    fn is_folder(&self, path: &str) -> Option<bool> {
        disk::kind(path).map(|kind| kind == disk::Kind::Folder)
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
