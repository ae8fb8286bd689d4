//! Paths as text.

use std::borrow::Cow;

/// The usual macOS volume opens `.env` when asked for `.ENV`.
pub const CASE_BLIND: bool = cfg!(target_os = "macos");

/// Makes a path absolute and drops its `~`, `.`, `..` and doubled slashes, by its text alone.
pub fn normalize(path: &str, cwd: &str, home: &str) -> String {
    fold_dots(&absolute(path, cwd, home))
}

/// As [`normalize`], but keeps `..`, for when the disk is to say where that leads.
pub fn absolute(path: &str, cwd: &str, home: &str) -> String {
    match path.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("{home}{rest}"),
        _ if path.starts_with('/') => path.to_owned(),
        _ => format!("{cwd}/{path}"),
    }
}

/// The path from the root, without `.`, `..` and doubled or closing slashes.
pub fn fold_dots(path: &str) -> String {
    let mut kept = Vec::new();
    for name in names(path) {
        if name == ".." {
            kept.pop();
        } else {
            kept.push(name);
        }
    }
    format!("/{}", kept.join("/"))
}

pub fn fold_case(text: &str, case_blind: bool) -> Cow<'_, str> {
    if case_blind { Cow::Owned(text.to_lowercase()) } else { Cow::Borrowed(text) }
}

pub fn names(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|name| !matches!(*name, "" | "."))
}

/// What follows `folder` in `path`, comparing whole names.
pub fn strip_folder<'a>(path: &'a str, folder: &str, case_blind: bool) -> Option<&'a str> {
    let mut rest = path.trim_start_matches('/');
    for expected in names(folder) {
        let (name, after) = rest.split_once('/').unwrap_or((rest, ""));
        if name != expected && fold_case(name, case_blind) != fold_case(expected, case_blind) {
            return None;
        }
        rest = after.trim_start_matches('/');
    }
    Some(rest)
}
