//! The changes in a work tree, of which no other copy may exist.

use super::repository::Git;

/// One row of `git status`.
pub struct Change {
    /// From the top of the work tree. A nested repository, or an ignored folder, ends in `/`.
    pub path: String,
    pub state: State,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// The index differs from `HEAD`, and the file is as in the index or is gone.
    Staged,
    /// The file differs from the index.
    Modified,
    Untracked,
    Ignored,
}

/// The changes that hold content; a deleted file holds none. `options` say which untracked files are wanted.
pub fn changes(git: &Git, options: &[&str], paths: &[String]) -> Result<Vec<Change>, String> {
    let args = [&["status", "--porcelain", "--no-renames", "--ignore-submodules=none"], options].concat();
    let mut changes = Vec::new();
    for row in git.rows(&args, paths)? {
        let (code, path) = row.split_at_checked(3).ok_or("git status printed a row with no path")?;
        let state = match code {
            " D " | "D  " => continue,
            "?? " => State::Untracked,
            "!! " => State::Ignored,
            "M  " | "A  " | "T  " | "MD " | "AD " | "TD " => State::Staged,
            _ => State::Modified,
        };
        changes.push(Change { path: path.to_owned(), state });
    }
    Ok(changes)
}
