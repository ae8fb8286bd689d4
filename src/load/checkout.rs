//! The git checkout around a folder.

use std::fs;
use std::path::{Path, PathBuf};

/// The folder and those above it, short of the home folder, which is no part of a project inside it.
pub fn ancestors_below_home(folder: &Path) -> impl Iterator<Item = &Path> {
    let home = std::env::home_dir();
    // The folder may be spelled with or without the links that lead to home.
    let real_home = home.as_deref().and_then(|home| home.canonicalize().ok());
    folder.ancestors().take_while(move |folder| ![home.as_deref(), real_home.as_deref()].contains(&Some(folder)))
}

pub fn is_top(folder: &Path) -> bool {
    folder.join(".git").exists()
}

pub fn top_of(folder: &Path) -> Option<&Path> {
    ancestors_below_home(folder).find(|folder| is_top(folder))
}

/// For a folder in a linked worktree, the same folder in the main checkout, which alone has the untracked files.
pub fn twin_in_main_checkout(folder: &Path) -> Option<PathBuf> {
    let top = top_of(folder).filter(|top| top.join(".git").is_file())?;
    let own = top.join(fs::read_to_string(top.join(".git")).ok()?.strip_prefix("gitdir:")?.trim());
    let shared = own.join(fs::read_to_string(own.join("commondir")).ok()?.trim()).canonicalize().ok()?;
    // A bare repository has no main checkout.
    let main = shared.parent().filter(|_| shared.ends_with(".git"))?;
    Some(main.join(folder.strip_prefix(top).ok()?).components().collect())
}
