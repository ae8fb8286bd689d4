//! What deleting a path would lose of the work that was there before the session.

use std::fs::Metadata;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::SystemTime;

use super::changes::{State, changes};
use super::commits;
use super::repository::Repository;
use crate::eval::Loss;
use crate::host::disk;
use crate::host::environment::Environment;

/// The first file at or below the path that was there before that time. A link has no content, and never counts.
pub fn first_older(path: &Path, before: SystemTime) -> Result<Option<String>, String> {
    let is_older = |metadata: &Metadata| {
        let earliest = metadata.created().into_iter().chain(metadata.modified()).min();
        metadata.is_file() && earliest.is_none_or(|time| time < before)
    };
    let Ok(metadata) = path.symlink_metadata() else { return Ok(None) };
    if !metadata.is_dir() {
        return Ok(is_older(&metadata).then(|| path.to_string_lossy().into_owned()));
    }
    let mut found = None;
    disk::below(&path.to_string_lossy(), &mut |inner| {
        if Path::new(inner).symlink_metadata().is_ok_and(|metadata| is_older(&metadata)) {
            found = Some(inner.to_owned());
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    })?;
    Ok(found)
}

/// Older files that are untracked or changed, and the unpushed commits of repositories inside. Git's ignore rules are
/// taken to mark what can be made again.
pub fn loss(environment: &Environment, path: &Path, before: SystemTime) -> Result<Loss, String> {
    let Some(older) = first_older(path, before)? else { return Ok(Loss::default()) };
    let repository = Repository::around(path).next().transpose()?;
    let Some((repository, root)) = repository.as_ref().and_then(|found| Some((found, found.root.as_deref()?))) else {
        return Ok(Loss { files: vec![older], commits: 0 });
    };
    let git = repository.git(environment);
    let mut lost = Loss::default();
    if repository.common.starts_with(path) {
        let unpushed = ["rev-list", "--count", "--branches", "--glob=refs/stas[h]", "--not", "--remotes", "--"];
        lost.commits = commits::count(&git, &unpushed)?;
    }
    let pathspec = format!(":(literal){}", path.to_string_lossy());
    for change in changes(&git, &["--untracked-files=all", "--ignored=matching"], &[pathspec])? {
        let changed = root.join(&change.path);
        if changed != path && changed.starts_with(path) && changed.join(".git").exists() {
            let inner = loss(environment, &changed, before)?;
            lost.files.extend(inner.files.iter().map(|file| Path::new(&change.path).join(file).display().to_string()));
            lost.commits += inner.commits;
            continue;
        }
        let is_lost = match change.state {
            State::Ignored => false,
            State::Untracked => first_older(&changed, before)?.is_some(),
            // A tracked file is nearly always old. What counts is when it was changed.
            State::Staged | State::Modified => {
                changed.symlink_metadata().and_then(|metadata| metadata.modified()).is_ok_and(|time| time < before)
            }
        };
        if is_lost {
            lost.files.push(change.path);
        }
    }
    Ok(lost)
}
