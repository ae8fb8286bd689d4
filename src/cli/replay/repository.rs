//! What a recorded call tells of its repository: the branch that was checked out, and so where a push went.

use std::path::Path;

use serde_json::Value;

use crate::eval::GitRequest;
use crate::host::git;
use crate::value::Fact;

pub struct Repository<'r> {
    pub project: &'r str,
    pub cwd: &'r str,
    /// As recorded for `cwd`.
    pub branch: Option<&'r str>,
}

impl Repository<'_> {
    /// `None` when the record does not say.
    pub fn answer(&self, request: &GitRequest) -> Option<Fact> {
        match request {
            GitRequest::Field { folder, field } if field == "branch" => Some(Ok(Some(self.branch_in(folder)?.into()))),
            GitRequest::Field { folder, field } if field == "root" => Some(Ok(Some(self.root_of(folder)?.into()))),
            GitRequest::Push { folder, .. } => git::answer_from_words(request, self.branch_in(folder)),
            // A push is judged as if nothing were set, or every rule that reads one of these would go untold.
            GitRequest::Field { field, .. } if field == "default_branch" => Some(Ok(None)),
            GitRequest::PushDetail { .. } => Some(Ok(None)),
            _ => git::answer_from_words(request, None),
        }
    }

    /// The work tree that holds the folder today. A session whose repository has gone is taken to have started at its top.
    fn root_of(&self, folder: &str) -> Option<String> {
        if let Ok(Some(Value::String(root))) = git::fact(folder, "root") {
            return Some(root);
        }
        self.branch?;
        let top = [self.project, self.cwd].into_iter().find(|top| Path::new(folder).starts_with(top))?;
        Some(top.to_owned())
    }

    fn branch_in(&self, folder: &str) -> Option<&str> {
        self.branch.filter(|_| folder == self.cwd || self.root_of(folder) == self.root_of(self.cwd))
    }
}

/// Whether the answer is a push of whichever branch was checked out, which the record does not name.
pub fn lacks_the_branch(answer: &Fact) -> bool {
    let Ok(Some(push)) = answer else { return false };
    push.get("branches").and_then(Value::as_array).is_some_and(|branches| branches.iter().any(|name| name == "HEAD"))
}
