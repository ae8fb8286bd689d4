//! What a reset, a checkout, a clean or a deletion by Git would lose. Every look leaves the repository unchanged.

use std::path::Path;

use super::changes::{State, changes};
use super::commits;
use super::repository::Git;
use crate::eval::{Discard, Loss};

pub fn loss(git: &Git, discard: &Discard) -> Result<Loss, String> {
    match discard {
        Discard::Changes { source, paths } => {
            let source = source.as_deref().map(|name| commit(git, name)).transpose()?;
            Ok(Loss { files: overwritten(git, source.as_deref(), paths)?, commits: 0 })
        }
        Discard::Checkout { operands } => {
            let (first, rest) = operands.split_first().ok_or("the checkout names nothing")?;
            let files = match git.object(first)? {
                Some(source) => overwritten(git, Some(&source), rest)?,
                None => overwritten(git, None, operands)?,
            };
            Ok(Loss { files, commits: 0 })
        }
        Discard::Reset { target } => {
            let target = commit(git, target)?;
            let current = git.ask(&["symbolic-ref", "--quiet", "HEAD"])?;
            let doomed = Vec::from_iter(current.map(|name| name.trim_start_matches("refs/heads/").to_owned()));
            let commits = commits::only_on(git, &commit(git, "HEAD")?, &doomed, Some(&target))?;
            Ok(Loss { files: overwritten(git, Some(&target), &[])?, commits })
        }
        Discard::Untracked { options, paths } => {
            // Forced twice, it also lists nested repositories.
            let mut args = vec!["clean", "--dry-run", "-ff"];
            args.extend(options.iter().map(String::as_str).chain(["--"]).chain(paths.iter().map(String::as_str)));
            let listing = git.text(&args)?;
            let files = listing.lines().map(|row| row.trim_start_matches("Would remove ").to_owned()).collect();
            Ok(Loss { files, commits: 0 })
        }
        Discard::Branches { names, others } => branches(git, names, others),
        Discard::Worktree { path } => worktree(&git.moved_to(Path::new(path))),
    }
}

fn commit(git: &Git, name: &str) -> Result<String, String> {
    git.object(&format!("{name}^{{commit}}"))?.ok_or_else(|| format!("`{name}` names no commit yet"))
}

/// The files whose only copy goes when `paths` are set to a commit, or without one to the index.
fn overwritten(git: &Git, source: Option<&str>, paths: &[String]) -> Result<Vec<String>, String> {
    let whole_tree = [":/".to_owned()];
    let paths = if paths.is_empty() { &whole_tree } else { paths };
    let changed = changes(git, &["--untracked-files=no"], paths)?.into_iter();
    let changed = changed.filter(|change| change.state == State::Modified || source.is_some());
    let mut files: Vec<String> = changed.map(|change| change.path).collect();
    if !files.is_empty() {
        return Ok(files);
    }

    // `status` passes over files marked assume-unchanged or skip-worktree, and over those that only the source tracks.
    let marked = git.rows(&["ls-files", "-v", "--full-name"], paths)?;
    let marked = marked.iter().filter_map(|row| row.split_once(' ')).filter(|(mark, _)| *mark != "H");
    files.extend(marked.map(|(_, path)| path.to_owned()));
    if let Some(source) = source {
        let only_in_source =
            ["diff", "--cached", "--name-only", "--no-renames", "--no-relative", "--diff-filter=D", source];
        files.extend(git.rows(&only_in_source, paths)?);
    }
    if !files.is_empty() {
        let root = git.text(&["rev-parse", "--show-toplevel"])?;
        files.retain(|file| is_in_the_way(&Path::new(&root).join(file)));
    }
    Ok(files)
}

/// Something is at the path, or a file stands where one of its folders would go.
fn is_in_the_way(path: &Path) -> bool {
    match path.symlink_metadata() {
        Ok(_) => true,
        Err(error) => error.kind() != std::io::ErrorKind::NotFound,
    }
}

fn branches(git: &Git, names: &[String], others: &[String]) -> Result<Loss, String> {
    let doomed = [names, others].concat();
    if let Some(name) = doomed.iter().find(|name| name.contains('@') || *name == "-") {
        return Err(format!("`{name}` stands for another branch"));
    }
    // The line may leave the current branch and then delete it.
    let current = git.ask(&["symbolic-ref", "--quiet", "--short", "HEAD"])?;
    let head_stays = current.is_some_and(|current| !doomed.iter().any(|name| name.eq_ignore_ascii_case(&current)));
    let successor = if head_stays { git.object("HEAD")? } else { None };
    let mut loss = Loss::default();
    for name in names {
        if let Some(tip) = git.object(&format!("refs/heads/{name}"))? {
            loss.commits += commits::only_on(git, &tip, &doomed, successor.as_deref())?;
        }
    }
    Ok(loss)
}

fn worktree(git: &Git) -> Result<Loss, String> {
    if !git.folder.join(".git").is_file() {
        return Err("no worktree is at that path".to_owned());
    }
    let files = changes(git, &["--untracked-files=normal"], &[])?.into_iter().map(|change| change.path).collect();
    Ok(Loss { files, commits: commits::only_on(git, &commit(git, "HEAD")?, &[], None)? })
}
