//! What the evaluator may ask about files.

use std::ops::ControlFlow;

pub trait Disk {
    /// With symbolic links resolved as far as the path exists.
    fn resolve(&self, path: &str, follow_last: bool) -> String;
    /// `None` when nothing is there.
    fn is_folder(&self, path: &str) -> Option<bool>;
    fn text(&self, path: &str) -> Result<Option<String>, String>;
    fn expand(&self, glob: &str) -> Result<Vec<String>, String>;
    fn below(&self, folder: &str, visit: &mut dyn FnMut(&str) -> ControlFlow<()>) -> Result<(), String>;
    /// The project's folder in the linked worktree that holds this path.
    fn worktree_twin(&self, path: &str, project: &str) -> Option<String>;
}
