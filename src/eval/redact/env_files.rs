//! Which env files to learn secrets from, found without walking the project.

use std::collections::BTreeSet;

use memchr::memmem;
use serde_json::Value;

use crate::eval::disk::Disk;
use crate::pattern::{glob, path};
use crate::secret::Redactor;
use crate::secret::env_file::is_env_file;

/// In the project's top folder and in the working directory.
const AT_THE_TOP: &str = "{.env*,*.env,.dev.vars*}";
/// Where a repository of several parts keeps theirs. Fixed names cost no listing of each part.
const IN_PARTS: &str = "{*,{apps,packages,services}/*}/.env{,.local}";

/// Bounds the work on an output that lists a great many.
const MOST_NAMED: usize = 100;

pub fn of_project(project: &str, cwd: &str, disk: &dyn Disk) -> BTreeSet<String> {
    let below = |folder: &str, names: &str| format!("{}/{names}", glob::escape(folder));
    let globs = BTreeSet::from([below(project, AT_THE_TOP), below(cwd, AT_THE_TOP), below(project, IN_PARTS)]);
    // As one glob, they list the project once.
    let all = format!("{{{}}}", Vec::from_iter(globs).join(","));
    disk.expand(&all).unwrap_or_default().into_iter().filter(|path| is_env_file(path)).collect()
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
