//! What a recorded call tells of its repository: the branch that was checked out, and so where a push went.

use std::path::Path;

use crate::eval::GitRequest;
use crate::host::git;
use crate::value::Fact;

/// With one of these, a push that names no branch does not mean the current one.
const PUSHES_A_SET: [&str; 4] = ["--all", "--branches", "--mirror", "--tags"];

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
            GitRequest::Push { folder, operands, flags, .. } => {
                Some(git::push_as_written(&self.spelled_out(folder, operands, flags)?, flags))
            }
            _ => None,
        }
    }

    /// The work tree that holds the folder today. A session whose repository has gone is taken to have started at its top.
    fn root_of(&self, folder: &str) -> Option<String> {
        if let Ok(Some(serde_json::Value::String(root))) = git::fact(folder, "root") {
            return Some(root);
        }
        self.branch?;
        let top = [self.project, self.cwd].into_iter().find(|top| Path::new(folder).starts_with(top))?;
        Some(top.to_owned())
    }

    fn branch_in(&self, folder: &str) -> Option<&str> {
        self.branch.filter(|_| folder == self.cwd || self.root_of(folder) == self.root_of(self.cwd))
    }

    /// The push's operands with the remote and the branch that Git's default settings supply.
    fn spelled_out(&self, folder: &str, operands: &[String], flags: &[String]) -> Option<Vec<String>> {
        let mut operands = operands.to_vec();
        if operands.is_empty() {
            operands.push("origin".to_owned());
        }
        if operands.len() == 1 && !flags.iter().any(|flag| PUSHES_A_SET.contains(&flag.as_str())) {
            operands.push("HEAD".to_owned());
        }
        for refspec in operands.iter_mut().skip(1) {
            let source = refspec.trim_start_matches('+');
            if matches!(source, "HEAD" | "@") {
                *refspec = refspec.replace(source, self.branch_in(folder)?);
            }
        }
        Some(operands)
    }
}
