//! A project and the places that its policies are read from.

use std::path::{Path, PathBuf};

use super::checkout;

#[derive(Debug, Clone)]
pub struct Locations {
    pub project: PathBuf,
    /// Files and folders, all absolute.
    pub paths: Vec<PathBuf>,
    /// Whether the paths were asked for, which makes a missing one a broken policy.
    pub required: bool,
}

impl Locations {
    /// What messages call a file: its path from the project, when it is inside.
    pub fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.project).unwrap_or(path).to_string_lossy().into_owned()
    }

    pub fn path_of(&self, name: &str) -> PathBuf {
        self.project.join(name)
    }

    /// Whether the project supplies any of the policies, as opposed to the user or an administrator.
    pub fn is_project_line(&self) -> bool {
        if !self.required {
            return true;
        }
        let home = std::env::home_dir();
        let supplies = |project: &Path| {
            // A project at or above home holds the user's own folders too.
            let holds_home = home.as_ref().is_some_and(|home| real(home).starts_with(real(project)));
            let is_inside = |path: &PathBuf| path.starts_with(project) || real(path).starts_with(real(project));
            !holds_home && self.paths.iter().any(is_inside)
        };
        supplies(&self.project) || checkout::twin_in_main_checkout(&self.project).is_some_and(|twin| supplies(&twin))
    }
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The path with a leading `~` written out. No shell does that for a hook line or a `use` entry.
pub fn expand_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(below), Some(home)) => home.join(below),
        _ => path.to_owned(),
    }
}
