//! The files and folders that a policy names in `use`.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use serde_json::Value;

use super::locations::{Locations, expand_home};
use super::{checkout, files};
use crate::compile::{Source, names_a_path};
use crate::syntax::document::Document;

#[derive(Debug, Clone)]
pub struct Use {
    /// The policy that has the entry.
    pub file: String,
    pub span: Range<usize>,
    /// What the entry names, as an absolute path.
    pub path: PathBuf,
}

/// A text that does not parse has none, and the compiler says what is wrong with it.
pub fn paths_used_by(source: &Source, locations: &Locations) -> Vec<Use> {
    let Ok(document) = Document::parse(&source.text) else { return Vec::new() };
    let entries = match document.json.get("use") {
        Some(Value::Array(entries)) => entries.as_slice(),
        Some(entry) => std::slice::from_ref(entry),
        None => &[],
    };
    let mut uses = Vec::new();
    for (position, entry) in entries.iter().enumerate() {
        if let Some(entry) = entry.as_str().filter(|entry| names_a_path(entry)) {
            uses.push(Use {
                file: source.name.clone(),
                span: document.value_span(&format!("/use/{position}")),
                path: resolve(Path::new(entry), &locations.path_of(&source.name)),
            });
        }
    }
    uses
}

/// The policy files that the entries name, themselves or by their folder, with links resolved.
pub fn files_used_by(source: &Source, locations: &Locations) -> Vec<PathBuf> {
    let entries = paths_used_by(source, locations).into_iter();
    let paths = entries.flat_map(|entry| files::entries(&entry.path).unwrap_or(vec![entry.path]));
    paths.filter_map(|path| path.canonicalize().ok()).collect()
}

/// A policy that is reached through a link names its neighbours, not the link's.
fn resolve(entry: &Path, policy: &Path) -> PathBuf {
    let entry = expand_home(entry);
    let policy = policy.canonicalize().unwrap_or_else(|_| policy.to_owned());
    let folder = policy.parent().unwrap_or(&policy);
    let path = join(folder, &entry);
    if path.exists() {
        return path;
    }
    // A worktree has neither the main checkout's neighbours nor its untracked files.
    let from_main_checkout = checkout::twin_in_main_checkout(folder).map(|twin| join(&twin, &entry));
    from_main_checkout.filter(|path| path.exists()).unwrap_or(path)
}

/// Only a leading `..` is folded, since `folder` holds no links and the entry may.
fn join(folder: &Path, entry: &Path) -> PathBuf {
    let mut path = folder.to_owned();
    let mut parts = entry.components().filter(|part| *part != Component::CurDir).peekable();
    while parts.next_if_eq(&Component::ParentDir).is_some() {
        path.pop();
    }
    path.extend(parts);
    path
}
