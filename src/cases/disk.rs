//! The made-up disk of a test.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use crate::eval::Disk;

pub const HOME: &str = "/home/user";
pub const PROJECT: &str = "/home/user/project";

#[derive(Default)]
pub struct MadeUpDisk {
    /// Each file's text, by its absolute path.
    pub files: BTreeMap<String, String>,
}

impl Disk for MadeUpDisk {
    fn resolve(&self, path: &str, _follow_last: bool) -> String {
        path.to_owned()
    }

    fn is_folder(&self, path: &str) -> Option<bool> {
        let folder = format!("{}/", path.trim_end_matches('/'));
        let holds = |inner: &str| inner.starts_with(&folder);
        let is_folder = holds(&format!("{PROJECT}/")) || self.files.keys().any(|file| holds(file));
        (is_folder || self.files.contains_key(path)).then_some(is_folder)
    }

    fn text(&self, path: &str) -> Result<Option<String>, String> {
        Ok(self.files.get(path).cloned())
    }

    fn expand(&self, glob: &str) -> Result<Vec<String>, String> {
        let paths = self
            .files
            .keys()
            .map(String::as_str)
            .chain([PROJECT])
            .flat_map(|file| std::path::Path::new(file).ancestors());
        let fitting =
            paths.filter_map(|path| path.to_str()).filter(|path| *path != "/" && fast_glob::glob_match(glob, path));
        Ok(fitting.map(str::to_owned).collect::<std::collections::BTreeSet<_>>().into_iter().collect())
    }

    fn below(&self, folder: &str, visit: &mut dyn FnMut(&str) -> ControlFlow<()>) -> Result<(), String> {
        let _ = self
            .files
            .keys()
            .filter(|file| std::path::Path::new(file).starts_with(folder))
            .try_for_each(|file| visit(file));
        Ok(())
    }

    fn worktree_twin(&self, _path: &str, _project: &str) -> Option<String> {
        None
    }
}
