//! Facts about a git repository. The common ones are read from its files, because starting `git` costs more than a
//! whole ordinary event.

mod push;
mod repository;

use std::path::Path;

use serde_json::Value;

use super::disk;
use super::environment::Environment;
use crate::eval::GitRequest;
use crate::value::Fact;

pub fn answer(request: &GitRequest) -> Fact {
    match request {
        GitRequest::Field { folder, field } => fact(folder, field),
        GitRequest::Push { folder, operands, flags } => push(folder, operands, flags),
    }
}

/// The answer in a `[[test]]`, which has no repository.
pub fn answer_without_repository(request: &GitRequest) -> Fact {
    match request {
        GitRequest::Field { .. } => Ok(None),
        GitRequest::Push { operands, flags, .. } => push_as_written(operands, flags),
    }
}
pub use push::{push, push_as_written, push_in};
use repository::Repository;

pub const FIELDS: &[&str] = &["root", "branch", "head", "dirty"];

/// One of [`FIELDS`] for the repository that holds `dir`, which need not exist yet.
pub fn fact(dir: &str, field: &str) -> Fact {
    fact_in(&Environment::default(), dir, field)
}

pub fn fact_in(environment: &Environment, dir: &str, field: &str) -> Fact {
    let Some(repository) = Repository::holding(dir)? else { return Ok(None) };
    Ok(match field {
        "root" => repository.root.map(|root| root.to_string_lossy().into()),
        "branch" => repository.branch(environment)?.map(Value::from),
        "head" => repository.head(environment)?.map(Value::from),
        "dirty" => repository.dirty(environment)?.map(Value::from),
        _ => None,
    })
}

/// When `path` is in another work tree of the project's repository, the folder there that corresponds to `project`.
pub fn worktree_twin(path: &str, project: &str) -> Option<String> {
    let (path, project) = (disk::resolve(path, false), disk::resolve(project, true));
    let own = Repository::around(Path::new(&project)).next()?.ok()?;
    // The nearest repository may be a submodule of the work tree that is wanted.
    let other = Repository::around(Path::new(&path)).flatten().find(|other| other.common == own.common)?;
    let (own_root, other_root) = (own.root?, other.root?);
    let inside = Path::new(&project).strip_prefix(&own_root).ok()?;
    let twin: std::path::PathBuf = other_root.components().chain(inside.components()).collect();
    (own_root != other_root).then(|| twin.to_string_lossy().into_owned())
}
