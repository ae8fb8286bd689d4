//! Facts about a git repository. Its root and branch are read from its files, because starting `git` costs more than a
//! whole ordinary event.

mod changes;
mod commits;
mod deletion;
mod discard;
mod push;
mod repository;
mod settings;

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::environment::Environment;
use crate::eval::{GitRequest, Loss, PushDetail};
use crate::value::Fact;
use push::Push;
use repository::{Git, Repository};
use settings::Settings;

pub fn answer(request: &GitRequest) -> Fact {
    answer_in(&Environment::default(), request)
}

pub fn answer_in(environment: &Environment, request: &GitRequest) -> Fact {
    match request {
        GitRequest::Field { folder, field } => repository_field(environment, folder, field),
        GitRequest::Push { folder, operands, flags } => Push { operands, flags }.in_folder(environment, folder),
        GitRequest::PushDetail { folder, operands, flags, detail } => {
            Push { operands, flags }.detail(environment, folder, *detail)
        }
        GitRequest::Loss { folder, discard } => {
            Ok(Some(discard::loss(&Git::at(environment, Path::new(folder)), discard)?.to_json()))
        }
        GitRequest::DeletionLoss { path, before } => {
            Ok(Some(deletion::loss(environment, Path::new(path), (*before).into())?.to_json()))
        }
        GitRequest::Preexisting { path, before } => {
            Ok(Some(deletion::first_older(Path::new(path), (*before).into())?.is_some().into()))
        }
        GitRequest::Ignored { path } => is_ignored(environment, path),
    }
}

/// What a push's own words say, given the branch that was checked out. `None` for what only the repository can tell.
pub fn answer_from_words(request: &GitRequest, branch: Option<&str>) -> Option<Fact> {
    match request {
        GitRequest::Push { operands, flags, .. } => {
            Some(Push { operands, flags }.plan(&Settings::on_branch(branch)).map(|plan| Some(plan.to_json())))
        }
        GitRequest::PushDetail { detail: PushDetail::ForcedBySettings | PushDetail::DefaultBranch, .. } => {
            Some(Ok(None))
        }
        _ => None,
    }
}

/// The answer in a `[[test]]`, which has no repository, and whose files were all there before the session.
pub fn answer_without_repository(request: &GitRequest) -> Fact {
    match request {
        GitRequest::Push { operands, flags, .. } => push_as_written(operands, flags),
        GitRequest::Preexisting { .. } => Ok(Some(true.into())),
        GitRequest::DeletionLoss { path, .. } => Ok(Some(Loss { files: vec![path.clone()], commits: 0 }.to_json())),
        _ => Ok(None),
    }
}

/// What the push's own words say, with no repository to consult.
pub fn push_as_written(operands: &[String], flags: &[String]) -> Fact {
    if operands.is_empty() {
        return Ok(None);
    }
    Ok(Some(Push { operands, flags }.plan(&Settings::default())?.to_json()))
}

/// A field of the repository that holds the folder, which need not exist yet.
pub fn fact(folder: &str, field: &str) -> Fact {
    repository_field(&Environment::default(), folder, field)
}

fn repository_field(environment: &Environment, folder: &str, field: &str) -> Fact {
    let Some(repository) = Repository::holding(folder)? else { return Ok(None) };
    let git = repository.git(environment);
    Ok(match field {
        "root" => repository.root.as_ref().map(|root| root.to_string_lossy().into()),
        "branch" => repository.branch(environment)?.map(Value::from),
        "head" => git.object("HEAD")?.map(Value::from),
        "dirty" if repository.root.is_some() => {
            let changes = git.text(&["status", "--porcelain", "--untracked-files=normal", "--no-renames"])?;
            Some((!changes.is_empty()).into())
        }
        "default_branch" => git.default_branch("origin")?.map(Value::from),
        _ => None,
    })
}

fn is_ignored(environment: &Environment, path: &str) -> Fact {
    let Some(repository) = Repository::holding(path)?.filter(|found| found.root.is_some()) else { return Ok(None) };
    Ok(Some(repository.git(environment).ask(&["check-ignore", "--quiet", "--", path])?.is_some().into()))
}

/// When `path` is in another work tree of the project's repository, the folder there that corresponds to `project`.
/// Both are resolved.
pub fn worktree_twin(path: &Path, project: &Path) -> Option<String> {
    let marker = project.join(".git");
    // A repository lists its other work trees there, and most have none.
    if !marker.join("worktrees").exists() && marker.is_dir() {
        return None;
    }
    let own = Repository::around(project).next()?.ok()?;
    let own_root = own.root?;
    let below_own = path.ancestors().take_while(|folder| *folder != own_root);
    // The nearest repository may be a submodule of the work tree that is wanted.
    let other = below_own.filter_map(|folder| Repository::at(folder).ok()?).find(|other| other.common == own.common)?;
    let inside = project.strip_prefix(&own_root).ok()?;
    let twin: PathBuf = other.root?.components().chain(inside.components()).collect();
    Some(twin.to_string_lossy().into_owned())
}
