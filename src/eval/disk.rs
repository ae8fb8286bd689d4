//! What the evaluator may ask about files.

use std::ops::ControlFlow;

use crate::pattern::expand::Entry;

/// What to do when a path's last name is a symbolic link.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum LastLink {
    Follow,
    Keep,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PathKind {
    Missing,
    /// Anything but a folder.
    File,
    Folder,
}

pub trait Disk {
    /// With symbolic links resolved as far as the path exists.
    fn resolve_with(&self, path: &str, last: LastLink) -> String;
    fn resolve(&self, path: &str) -> String {
        self.resolve_with(path, LastLink::Follow)
    }
    fn kind(&self, path: &str) -> PathKind;
    fn text(&self, path: &str) -> Result<Option<String>, String>;
    /// Empty for a folder that cannot be listed.
    fn entries(&self, folder: &str) -> Vec<Entry>;
    fn expand(&self, glob: &str) -> Result<Vec<String>, String>;
    fn below(&self, folder: &str, visit: &mut dyn FnMut(&str) -> ControlFlow<()>) -> Result<(), String>;
    /// The project's folder in the linked worktree that holds this path.
    fn worktree_twin(&self, path: &str, project: &str) -> Option<String>;
}
