//! The made-up disk of a test.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use crate::eval::{Disk, LastLink, PathKind};
use crate::pattern::expand::{self, Entry, EntryKind, Tree};
use crate::pattern::path::fold_dots;

pub const HOME: &str = "/home/user";
pub const PROJECT: &str = "/home/user/project";

#[derive(Default)]
pub struct MadeUpDisk {
    /// Each file's text, by its absolute path.
    pub files: BTreeMap<String, String>,
}

impl Disk for MadeUpDisk {
    fn resolve_with(&self, path: &str, _last: LastLink) -> String {
        fold_dots(path)
    }

    fn kind(&self, path: &str) -> PathKind {
        let path = &fold_dots(path);
        let folder = format!("{}/", path.trim_end_matches('/'));
        let holds = |inner: &str| inner.starts_with(&folder);
        if holds(&format!("{PROJECT}/")) || self.files.keys().any(|file| holds(file)) {
            PathKind::Folder
        } else if self.files.contains_key(path) {
            PathKind::File
        } else {
            PathKind::Missing
        }
    }

    fn text(&self, path: &str) -> Result<Option<String>, String> {
        Ok(self.files.get(path).cloned())
    }

    fn entries(&self, folder: &str) -> Vec<Entry> {
        self.list(folder)
    }

    fn expand(&self, glob: &str) -> Result<Vec<String>, String> {
        expand::expand(glob, self).map_err(|error| error.to_string())
    }

    fn below(&self, folder: &str, visit: &mut dyn FnMut(&str) -> ControlFlow<()>) -> Result<(), String> {
        for file in self.files.keys().filter(|file| std::path::Path::new(file).starts_with(folder)) {
            if visit(file).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn worktree_twin(&self, _path: &str, _project: &str) -> Option<String> {
        None
    }
}

impl Tree for MadeUpDisk {
    fn list(&self, folder: &str) -> Vec<Entry> {
        let folder = format!("{}/", fold_dots(folder).trim_end_matches('/'));
        let paths = self.files.keys().map(String::as_str).chain([PROJECT]);
        let names: BTreeSet<&str> = paths.filter_map(|path| path.strip_prefix(&folder)?.split('/').next()).collect();
        let kind = |name: &str| match self.kind(&format!("{folder}{name}")) {
            PathKind::Folder => EntryKind::Folder,
            PathKind::File | PathKind::Missing => EntryKind::File,
        };
        names.into_iter().map(|name| Entry { name: name.to_owned(), kind: kind(name) }).collect()
    }

    fn exists(&self, path: &str) -> bool {
        let kind = self.kind(path);
        kind == PathKind::Folder || (kind == PathKind::File && !path.ends_with('/'))
    }
}
