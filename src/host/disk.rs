//! Bounded looks at the disk. Paths are absolute.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::ops::ControlFlow;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::pattern::glob::{self, Wildcard};
use crate::value::Fact;
use crate::value::json::parse_leniently;
use crate::value::text::{clip, printable};

/// The most bytes read from one file, and by one lookup from all its files.
pub const TEXT_CAP: usize = 8 * 1024 * 1024;

/// The most folder entries that one walk or expansion looks at.
pub const ENTRY_CAP: usize = 100_000;

/// The kernel gives up on a path after as many links.
const LINK_CAP: usize = 40;

/// Follows symbolic links, dangling ones too, and keeps the names that do not exist yet. As in the kernel, `..` after
/// a link leaves the link's target, and a closing `/` follows the last link whatever `follow_last` says.
pub fn resolve(path: &str, follow_last: bool) -> String {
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
        let follows = (follow_last || !pending.is_empty()) && links < LINK_CAP && !depends_on_the_reader(&resolved);
        if follows && let Ok(target) = fs::read_link(&resolved) {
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
    matches!(path.to_str(), Some("/dev/stdin" | "/dev/stdout" | "/dev/stderr" | "/proc/self"))
        || path.starts_with("/dev/fd")
        || path.starts_with("/proc/self/fd")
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
        let file = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)?;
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

/// The existing paths that a shell would put in place of the glob, sorted. `**` goes to any depth, as in zsh.
pub fn expand(glob: &str) -> Result<Vec<String>, String> {
    // To a shell, an unclosed brace or bracket is plain text.
    let alternatives =
        if fast_glob::validate(glob).is_ok() { glob::alternatives(glob)? } else { vec![glob.to_owned()] };
    let mut budget = Budget(ENTRY_CAP);
    let mut found = Vec::new();
    for alternative in &alternatives {
        let mut paths = vec![PathBuf::from(if alternative.starts_with('/') { "/" } else { "" })];
        let mut names = alternative.split('/').filter(|name| !name.is_empty()).peekable();
        while let Some(name) = names.next() {
            if name == "**" {
                paths = budget.with_subfolders(paths)?;
            }
            if name != "**" || names.peek().is_none() {
                paths = budget.matching(paths, &Wildcard::new(name))?;
            }
        }
        let exists = |path: &&PathBuf| {
            if alternative.ends_with('/') { path.is_dir() } else { path.is_symlink() || path.exists() }
        };
        found.extend(paths.iter().filter(exists).map(|path| path.to_string_lossy().into_owned()));
    }
    found.sort();
    found.dedup();
    Ok(found)
}

/// How many more entries an expansion may look at.
struct Budget(usize);

impl Budget {
    /// A shell passes over a folder that it cannot list.
    fn list(&mut self, folder: &Path) -> Result<Vec<fs::DirEntry>, String> {
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        let entries: Vec<_> = entries.take(self.0 + 1).collect();
        self.0 = self.0.checked_sub(entries.len()).ok_or_else(|| too_many(folder))?;
        Ok(entries)
    }

    fn matching(&mut self, folders: Vec<PathBuf>, wildcard: &Wildcard) -> Result<Vec<PathBuf>, String> {
        if let Some(name) = wildcard.literal() {
            return Ok(folders.iter().map(|folder| folder.join(name)).collect());
        }
        let fits = |name: &str| wildcard.is_match(name) && (!name.starts_with('.') || wildcard.head().starts_with('.'));
        let mut found = Vec::new();
        for folder in folders {
            let names = self.list(&folder)?.into_iter().map(|entry| entry.file_name());
            found.extend(names.filter(|name| fits(&name.to_string_lossy())).map(|name| folder.join(name)));
        }
        Ok(found)
    }

    fn with_subfolders(&mut self, mut pending: Vec<PathBuf>) -> Result<Vec<PathBuf>, String> {
        let mut found = Vec::new();
        while let Some(folder) = pending.pop() {
            let names = self.list(&folder)?.into_iter().filter(is_real_folder).map(|entry| entry.file_name());
            pending
                .extend(names.filter(|name| !name.as_encoded_bytes().starts_with(b".")).map(|name| folder.join(name)));
            found.push(folder);
        }
        Ok(found)
    }
}

fn is_real_folder(entry: &fs::DirEntry) -> bool {
    entry.file_type().is_ok_and(|found| found.is_dir())
}

fn too_many(folder: &Path) -> String {
    cannot_read(folder, format_args!("there are more than {ENTRY_CAP} files to look through"))
}

/// Visits everything in a folder, shallowest first, without following links. Unless `visit` ends the walk, it is an
/// error to have left something unseen.
pub fn below(folder: &str, visit: &mut dyn FnMut(&str) -> ControlFlow<()>) -> Result<(), String> {
    walk(Path::new(folder), ENTRY_CAP, visit)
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
            budget = budget.checked_sub(1).ok_or_else(|| too_many(top))?;
            let path = entry.path();
            if visit(&path.to_string_lossy()).is_break() {
                return Ok(());
            }
            pending.extend(is_real_folder(&entry).then_some(path));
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
        let (Some(text), Ok(metadata)) = (text(&path)?, fs::metadata(&path)) else { continue };
        total += text.len();
        if total > TEXT_CAP {
            let cause = format!("the matching files hold more than {} MiB", TEXT_CAP >> 20);
            return Err(cannot_read(Path::new(path_or_glob), cause));
        }
        let mut file = Map::from_iter([("path".into(), json!(path)), ("modified".into(), json!(metadata.mtime()))]);
        file.extend(parse_leniently(text.as_bytes()).ok().map(|json| ("json".into(), json)));
        file.insert("text".into(), text.into());
        files.push(((metadata.mtime(), metadata.mtime_nsec()), file));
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
        assert!(Budget(3).list(folder.path()).is_ok());
        assert!(Budget(2).list(folder.path()).is_err());
    }
}
