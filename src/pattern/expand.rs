//! The paths that a shell puts in place of a glob, on a real disk or a made-up one.

use std::collections::HashMap;
use std::rc::Rc;

use super::glob::{self, InvalidGlob, Wildcard};

/// The most folder entries that one walk or expansion looks at. A command that is given so many takes far longer than
/// listing them does.
pub const MAX_ENTRIES: usize = 2_000_000;

pub trait Tree {
    /// A shell passes over a folder that it cannot list, so that one is empty.
    fn list(&self, folder: &str) -> Vec<Entry>;
    /// A dangling link exists. With a closing slash, only a folder or a link to one does.
    fn exists(&self, path: &str) -> bool;
}

pub struct Entry {
    pub name: String,
    pub kind: EntryKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EntryKind {
    Folder,
    Link,
    /// Anything else.
    File,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ExpandError {
    #[error(transparent)]
    Glob(InvalidGlob),
    #[error("there are more than {MAX_ENTRIES} files to look through")]
    TooManyEntries,
}

/// Sorted. `**` goes to any depth, as in zsh.
pub fn expand(glob: &str, tree: &dyn Tree) -> Result<Vec<String>, ExpandError> {
    Expansion::new(tree, MAX_ENTRIES).all(glob)
}

struct Expansion<'t> {
    tree: &'t dyn Tree,
    /// How many more entries may be looked at.
    budget: usize,
    /// A glob's alternatives mostly look in the same folders.
    listed: HashMap<String, Rc<[Entry]>>,
}

impl<'t> Expansion<'t> {
    fn new(tree: &'t dyn Tree, budget: usize) -> Self {
        Self { tree, budget, listed: HashMap::new() }
    }

    fn all(&mut self, glob: &str) -> Result<Vec<String>, ExpandError> {
        let alternatives = match glob::alternatives(glob) {
            Ok(alternatives) => alternatives,
            Err(error @ (InvalidGlob::TooManyGroups | InvalidGlob::TooManyAlternatives)) => {
                return Err(ExpandError::Glob(error));
            }
            // To a shell, an unclosed brace or bracket is plain text.
            Err(_) => vec![glob.to_owned()],
        };
        let mut found = Vec::new();
        for alternative in &alternatives {
            found.extend(self.one(alternative)?);
        }
        found.sort();
        found.dedup();
        Ok(found)
    }

    fn one(&mut self, glob: &str) -> Result<Vec<String>, ExpandError> {
        let mut paths = vec![if glob.starts_with('/') { "/" } else { "" }.to_owned()];
        let mut names = glob.split('/').filter(|name| !name.is_empty());
        while let Some(name) = names.next() {
            paths = match name {
                "**" => self.at_any_depth(paths, &Wildcard::new(names.find(|name| *name != "**").unwrap_or("*")))?,
                _ => self.children(&paths, &Wildcard::new(name))?,
            };
        }
        let ending = if glob.ends_with('/') { "/" } else { "" };
        paths.retain(|path| self.tree.exists(&format!("{path}{ending}")));
        Ok(paths)
    }

    fn children(&mut self, folders: &[String], wildcard: &Wildcard) -> Result<Vec<String>, ExpandError> {
        let mut found = Vec::new();
        for folder in folders {
            match wildcard.literal() {
                Some(name) => found.push(join(folder, name)),
                None => found.extend(fitting(folder, &self.list(folder)?, wildcard)),
            }
        }
        Ok(found)
    }

    fn at_any_depth(&mut self, mut pending: Vec<String>, wildcard: &Wildcard) -> Result<Vec<String>, ExpandError> {
        let mut found = Vec::new();
        while let Some(folder) = pending.pop() {
            let entries = self.list(&folder)?;
            found.extend(fitting(&folder, &entries, wildcard));
            let subfolders =
                entries.iter().filter(|entry| entry.kind == EntryKind::Folder && !entry.name.starts_with('.'));
            pending.extend(subfolders.map(|entry| join(&folder, &entry.name)));
        }
        Ok(found)
    }

    fn list(&mut self, folder: &str) -> Result<Rc<[Entry]>, ExpandError> {
        let read = || self.tree.list(if folder.is_empty() { "." } else { folder }).into();
        let entries = Rc::clone(self.listed.entry(folder.to_owned()).or_insert_with(read));
        self.budget = self.budget.checked_sub(entries.len()).ok_or(ExpandError::TooManyEntries)?;
        Ok(entries)
    }
}

/// A name that starts with a dot fits only a wildcard that does.
fn fitting(folder: &str, entries: &[Entry], wildcard: &Wildcard) -> impl Iterator<Item = String> {
    let fits =
        move |name: &str| wildcard.is_match(name) && (!name.starts_with('.') || wildcard.head().starts_with('.'));
    entries.iter().filter(move |entry| fits(&entry.name)).map(move |entry| join(folder, &entry.name))
}

pub fn join(folder: &str, name: &str) -> String {
    let separator = if folder.is_empty() || folder.ends_with('/') { "" } else { "/" };
    [folder, separator, name].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    struct ThreeFiles;

    impl Tree for ThreeFiles {
        fn list(&self, _folder: &str) -> Vec<Entry> {
            ["a", "b", "c"].map(|name| Entry { name: name.to_owned(), kind: EntryKind::File }).into()
        }

        fn exists(&self, _path: &str) -> bool {
            true
        }
    }

    #[test]
    fn running_out_of_budget_is_an_error() {
        assert_eq!(Expansion::new(&ThreeFiles, 3).all("/**/b"), Ok(vec!["/b".to_owned()]));
        assert_eq!(Expansion::new(&ThreeFiles, 2).all("/*"), Err(ExpandError::TooManyEntries));
    }
}
