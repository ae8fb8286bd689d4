//! Which env files to learn secrets from, found without walking the project.

use std::collections::BTreeSet;

use memchr::memmem;
use serde_json::Value;

use crate::eval::disk::Disk;
use crate::pattern::expand::{Entry, EntryKind, join};
use crate::pattern::path;
use crate::secret::Redactor;
use crate::secret::env_file::is_env_file;

/// Folders in which a repository of several parts keeps them, besides its top.
const HOLDERS_OF_PARTS: [&str; 3] = ["apps", "packages", "services"];
/// Fixed names cost no listing of each part.
const NAMES_IN_PARTS: [&str; 2] = [".env", ".env.local"];

/// Bounds the work on an output that lists a great many.
const MOST_NAMED: usize = 100;

/// Those in the project's top folder and in the working directory, and where each part of the project may have one.
pub fn of_project(project: &str, cwd: &str, disk: &dyn Disk) -> BTreeSet<String> {
    let top = disk.entries(project);
    let mut paths: BTreeSet<String> = env_files_among(&top, project).collect();
    if cwd != project {
        paths.extend(env_files_among(&disk.entries(cwd), cwd));
    }
    let mut parts: Vec<String> = parts_among(&top, project).collect();
    for holder in top.iter().filter(|entry| HOLDERS_OF_PARTS.contains(&entry.name.as_str())) {
        let folder = join(project, &holder.name);
        parts.extend(parts_among(&disk.entries(&folder), &folder));
    }
    paths.extend(parts.iter().flat_map(|part| NAMES_IN_PARTS.map(|name| join(part, name))));
    paths
}

fn env_files_among(entries: &[Entry], folder: &str) -> impl Iterator<Item = String> {
    entries.iter().filter(|entry| is_env_file(&entry.name)).map(move |entry| join(folder, &entry.name))
}

fn parts_among(entries: &[Entry], folder: &str) -> impl Iterator<Item = String> {
    let may_be_a_part = |entry: &&Entry| entry.kind != EntryKind::File && !entry.name.starts_with('.');
    entries.iter().filter(may_be_a_part).map(move |entry| join(folder, &entry.name))
}

/// The env files that a call or its output names, as `grep -r` does before each line.
pub fn named_in<'v>(values: impl IntoIterator<Item = &'v Value>, cwd: &str, home: &str) -> BTreeSet<String> {
    let mut named = BTreeSet::new();
    let mut pending: Vec<&Value> = values.into_iter().collect();
    while let Some(value) = pending.pop() {
        match value {
            Value::String(text) => named.extend(paths_in(text)),
            Value::Array(items) => pending.extend(items),
            Value::Object(fields) => pending.extend(fields.values()),
            _ => {}
        }
    }
    // Code is full of `process.env`, which should not crowd real files out.
    let (likely, others): (Vec<&str>, Vec<&str>) = named.iter().partition(|path| path.contains('/'));
    likely.into_iter().chain(others).take(MOST_NAMED).map(|named| path::normalize(named, cwd, home)).collect()
}

fn paths_in(text: &str) -> Vec<&str> {
    let ends_a_path = |it: char| it.is_whitespace() || ":\"'`=,;|&<>()".contains(it);
    let mut paths = Vec::new();
    for mark in [".env", ".dev.vars"] {
        let mut read_to = 0;
        for at in memmem::find_iter(text.as_bytes(), mark) {
            let Some((before, after)) = text.split_at_checked(at).filter(|_| at >= read_to) else { continue };
            let start = at - before.rsplit(ends_a_path).next().unwrap_or_default().len();
            read_to = at + after.find(ends_a_path).unwrap_or(after.len());
            paths.extend(text.get(start..read_to).filter(|path| is_env_file(path)));
        }
    }
    paths
}

/// A file that cannot be read teaches nothing. Tokens are still known by their shape.
pub fn redactor(paths: &BTreeSet<String>, disk: &dyn Disk) -> Redactor {
    let mut redactor = Redactor::default();
    for path in paths {
        if let Ok(Some(text)) = disk.text(path) {
            redactor.learn(&text);
        }
    }
    redactor
}
