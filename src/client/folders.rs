//! Finding a client's own files.

use std::path::{Path, PathBuf};

/// The folder that a variable names, or else the one at `in_home`.
pub fn named_or(variable: &str, in_home: &str) -> PathBuf {
    match std::env::var_os(variable).filter(|folder| !folder.is_empty()) {
        Some(folder) => folder.into(),
        None => std::env::home_dir().unwrap_or_default().join(in_home),
    }
}

/// What a folder holds; nothing when it cannot be read.
pub fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
