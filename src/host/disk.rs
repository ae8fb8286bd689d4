//! Bounded looks at the disk. Paths are absolute.

use std::collections::VecDeque;
use std::fs;
use std::io::{self, ErrorKind, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use serde_json::{Map, Value, json};

use crate::eval::LastLink;
use crate::pattern::expand::{self, Entry, EntryKind, MAX_ENTRIES, Tree};
use crate::sys;
use crate::value::Fact;
use crate::value::json::parse_leniently;
use crate::value::text::{clip, printable};

/// The most bytes read from one file, and by one lookup from all its files.
pub const TEXT_CAP: usize = 8 * 1024 * 1024;

/// The kernel gives up on a path after as many links.
const LINK_CAP: usize = 40;

pub fn resolve(path: &str) -> String {
    resolve_by(path, LastLink::Follow, link_target)
}

pub fn link_target(path: &Path) -> Option<PathBuf> {
    fs::read_link(path).ok()
}

/// Follows symbolic links, dangling ones too, and keeps the names that do not exist yet. As in the kernel, `..` after
/// a link leaves the link's target, and a closing `/` follows the last link whatever `last` says.
pub fn resolve_by(path: &str, last: LastLink, link_target: impl Fn(&Path) -> Option<PathBuf>) -> String {
    fn reversed_names(path: &str) -> impl Iterator<Item = String> {
        path.rsplit('/').map(str::to_owned)
    }
    let mut pending: Vec<String> = reversed_names(path).collect();
    let mut resolved = PathBuf::from("/");
    let mut links = 0;
    while let Some(name) = pending.pop() {
        match name.as_str() {
            "" | "." => continue,
            ".." => {
                resolved.pop();
                continue;
            }
            _ => resolved.push(name),
        }
        let follows =
            (last == LastLink::Follow || !pending.is_empty()) && links < LINK_CAP && !depends_on_the_reader(&resolved);
        if follows && let Some(target) = link_target(&resolved) {
            links += 1;
            resolved.pop();
            if target.is_absolute() {
                resolved = PathBuf::from("/");
            }
            pending.extend(reversed_names(&target.to_string_lossy()));
        }
    }
    resolved.to_string_lossy().into_owned()
}

/// These links would lead to the hook's own streams rather than the guarded command's.
fn depends_on_the_reader(path: &Path) -> bool {
    let Some(path) = path.to_str() else { return false };
    let is_in = |folder: &str| path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    matches!(path, "/dev/stdin" | "/dev/stdout" | "/dev/stderr" | "/proc/self")
        || is_in("/dev/fd")
        || is_in("/proc/self/fd")
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    Other,
}

/// What the path leads to, if anything.
pub fn kind(path: &str) -> Option<Kind> {
    fs::metadata(path).ok().map(|found| match found.file_type() {
        found if found.is_file() => Kind::File,
        found if found.is_dir() => Kind::Folder,
        _ => Kind::Other,
    })
}

/// A regular file's text, with invalid UTF-8 replaced. Anything else has none.
pub fn text(path: &str) -> Result<Option<String>, String> {
    Ok(bytes(Path::new(path))?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
}

/// The JSON in a regular file.
pub fn json_file(path: &Path) -> Fact {
    bytes(path)?.map(|bytes| parse_leniently(&bytes).map_err(|error| cannot_read(path, error))).transpose()
}

pub fn bytes(path: &Path) -> Result<Option<Vec<u8>>, String> {
    let read = || -> io::Result<Option<Vec<u8>>> {
        // Merely opening a device or a FIFO can have effects. The flag covers a swap after this look.
        if !fs::metadata(path)?.is_file() {
            return Ok(None);
        }
        let file = sys::file::open_without_waiting(path)?;
        let mut bytes = Vec::new();
        if file.take(TEXT_CAP as u64 + 1).read_to_end(&mut bytes)? > TEXT_CAP {
            return Err(io::Error::other(format!("it is larger than {} MiB", TEXT_CAP >> 20)));
        }
        Ok(Some(bytes))
    };
    read().or_else(|error| if is_absence(&error) { Ok(None) } else { Err(cannot_read(path, error)) })
}

pub(super) fn is_absence(error: &io::Error) -> bool {
    use ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};
    matches!(error.kind(), NotFound | NotADirectory | InvalidFilename | InvalidInput)
}

pub fn cannot_read(path: &Path, cause: impl std::fmt::Display) -> String {
    format!("cannot read {}: {cause}", printable(&clip(&path.to_string_lossy(), 200)))
}

/// The existing paths that a shell would put in place of the glob, sorted.
pub fn expand(glob: &str) -> Result<Vec<String>, String> {
    expand::expand(glob, &RealTree).map_err(|error| cannot_read(Path::new(glob), error))
}

/// A folder that cannot be listed is empty.
pub fn entries(folder: &str) -> Vec<Entry> {
    let describe = |entry: fs::DirEntry| {
        let kind = match entry.file_type() {
            Ok(found) if found.is_dir() => EntryKind::Folder,
            Ok(found) if found.is_symlink() => EntryKind::Link,
            _ => EntryKind::File,
        };
        Entry { name: entry.file_name().to_string_lossy().into_owned(), kind }
    };
    fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_ENTRIES + 1).map(describe).collect()
}

struct RealTree;

impl Tree for RealTree {
    fn list(&self, folder: &str) -> Vec<Entry> {
        entries(folder)
    }

    fn exists(&self, path: &str) -> bool {
        fs::symlink_metadata(path).is_ok()
    }
}

/// Visits everything in a folder, shallowest first, without following links. Unless `visit` ends the walk, it is an
/// error to have left something unseen.
pub fn below(folder: &str, visit: &mut dyn FnMut(&str) -> ControlFlow<()>) -> Result<(), String> {
    walk(Path::new(folder), MAX_ENTRIES, visit)
}

fn walk(top: &Path, mut budget: usize, visit: &mut dyn FnMut(&str) -> ControlFlow<()>) -> Result<(), String> {
    let mut pending = VecDeque::from([top.to_owned()]);
    let mut outcome = Ok(());
    while let Some(folder) = pending.pop_front() {
        let mut note = |error: io::Error| {
            if !is_absence(&error) {
                outcome = Err(cannot_read(&folder, error));
            }
        };
        for entry in fs::read_dir(&folder).map_err(&mut note).into_iter().flatten() {
            let Ok(entry) = entry.map_err(&mut note) else { break };
            budget = budget.checked_sub(1).ok_or_else(|| cannot_read(top, expand::ExpandError::TooManyEntries))?;
            let path = entry.path();
            if visit(&path.to_string_lossy()).is_break() {
                return Ok(());
            }
            if entry.file_type().is_ok_and(|found| found.is_dir()) {
                pending.push_back(path);
            }
        }
    }
    outcome
}

/// `{path, text, json, modified}` of the newest matching file, and in `files` the same of every match, newest first.
pub fn lookup(path_or_glob: &str) -> Fact {
    let paths = if kind(path_or_glob).is_some() { vec![path_or_glob.to_owned()] } else { expand(path_or_glob)? };
    let mut files = Vec::new();
    let mut total = 0;
    for path in paths {
        let Some(text) = text(&path)? else { continue };
        let Ok(modified) = fs::metadata(&path).and_then(|metadata| metadata.modified()) else { continue };
        let seconds = DateTime::<Utc>::from(modified).timestamp();
        total += text.len();
        if total > TEXT_CAP {
            let cause = format!("the matching files hold more than {} MiB", TEXT_CAP >> 20);
            return Err(cannot_read(Path::new(path_or_glob), cause));
        }
        let mut file = Map::from_iter([("path".into(), json!(path)), ("modified".into(), json!(seconds))]);
        if let Ok(json) = parse_leniently(text.as_bytes()) {
            file.insert("json".into(), json);
        }
        file.insert("text".into(), text.into());
        files.push((modified, file));
    }
    files.sort_by_key(|(modified, _)| std::cmp::Reverse(*modified));
    let Some(mut newest) = files.first().map(|(_, file)| file.clone()) else { return Ok(None) };
    newest.insert("files".into(), files.into_iter().map(|(_, file)| Value::Object(file)).collect());
    Ok(Some(newest.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn running_out_of_budget_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a", "b", "c"] {
            fs::write(folder.path().join(name), "").unwrap();
        }
        assert!(walk(folder.path(), 3, &mut |_| ControlFlow::Continue(())).is_ok());
        assert!(walk(folder.path(), 2, &mut |_| ControlFlow::Continue(())).is_err());
        assert!(walk(folder.path(), 2, &mut |_| ControlFlow::Break(())).is_ok());
    }
}
