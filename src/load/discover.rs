//! Which project an event belongs to, and where its policies are.

use std::path::{Path, PathBuf};

pub const FOLDER: &str = "policies";

#[derive(Debug, Clone)]
pub struct Locations {
    pub project: PathBuf,
    /// Files and folders, all absolute.
    pub paths: Vec<PathBuf>,
    /// Whether the paths were asked for, which makes a missing one a broken policy.
    pub required: bool,
}

impl Locations {
    /// For the hook, whose relative paths start at the project because the agent moves the working directory.
    pub fn for_hook(given: &[PathBuf], cwd: &Path) -> Self {
        let named = named_project();
        let base = named.clone().unwrap_or_else(|| std::env::current_dir().unwrap_or_else(|_| cwd.to_owned()));
        Self::new(given, &base, named, cwd)
    }

    /// For a command that a person typed.
    pub fn for_command(given: &[PathBuf]) -> Self {
        let cwd = std::env::current_dir().unwrap_or_default();
        Self::new(given, &cwd, named_project(), &cwd)
    }

    fn new(given: &[PathBuf], base: &Path, named: Option<PathBuf>, cwd: &Path) -> Self {
        let is_project =
            |folder: &&Path| if given.is_empty() { folder.join(FOLDER).is_dir() } else { folder.join(".git").exists() };
        let project = named.unwrap_or_else(|| cwd.ancestors().find(is_project).unwrap_or(cwd).to_owned());
        if given.is_empty() {
            return Self { paths: vec![project.join(FOLDER)], project, required: false };
        }
        // A hook line that is started without a shell gets its `~` unexpanded.
        let expand = |path: &PathBuf| match (path.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => base.join(path),
        };
        Self { paths: given.iter().map(|path| expand(path).components().collect()).collect(), project, required: true }
    }

    /// What messages call a file: its path from the project, when it is inside.
    pub fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.project).unwrap_or(path).to_string_lossy().into_owned()
    }
}

fn named_project() -> Option<PathBuf> {
    let named = std::env::var_os("CLAUDE_PROJECT_DIR").filter(|folder| !folder.is_empty())?;
    std::path::absolute(named).ok().map(|folder| folder.components().collect())
}
