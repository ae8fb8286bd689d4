//! The folders that settings and policies are found from.

use std::path::{Path, PathBuf};

/// What a line with no `--policies` loads.
pub const POLICIES: &str = "policies";
/// One folder for every client, so that one policy serves them all.
pub const USER_POLICIES: &str = "~/.claude/policies";

#[derive(Debug, thiserror::Error)]
#[error("There is no home folder. Set HOME.")]
pub struct NoHome;

pub struct Places {
    pub home: PathBuf,
    pub project: PathBuf,
    /// Where Claude Code's managed settings are, if not in the usual place.
    pub managed: Option<PathBuf>,
}

impl Places {
    pub fn new(project: &Path) -> Result<Self, NoHome> {
        let home = std::env::home_dir().filter(|home| home.is_absolute()).ok_or(NoHome)?;
        Ok(Self { home: real_path(&home), project: real_path(project), managed: None })
    }

    /// The folder that `variable` names, or else `usual` in the home folder.
    pub fn user_folder(&self, variable: &str, usual: &str) -> PathBuf {
        match std::env::var_os(variable).map(std::path::absolute) {
            Some(Ok(named)) => named,
            _ => self.home.join(usual),
        }
    }

    /// A `--policies` path as `run` reads it.
    pub fn resolve(&self, path: &str) -> PathBuf {
        let path = match Path::new(path).strip_prefix("~") {
            Ok(below) => self.home.join(below),
            Err(_) => self.project.join(path),
        };
        path.components().collect()
    }

    /// What a line with these `--policies` loads.
    pub fn policies(&self, named: &[String]) -> Vec<PathBuf> {
        if named.is_empty() {
            vec![self.resolve(POLICIES)]
        } else {
            named.iter().map(|path| self.resolve(path)).collect()
        }
    }

    /// A path as short as it can be without becoming unclear.
    pub fn show(&self, path: &Path) -> String {
        match (path.strip_prefix(&self.project), path.strip_prefix(&self.home)) {
            (Ok(below), _) if !self.home.starts_with(&self.project) && below != "" => below.display().to_string(),
            (_, Ok(below)) => Path::new("~").join(below).display().to_string(),
            _ => path.display().to_string(),
        }
    }
}

/// The path with its links followed, or as it is when it does not exist.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// A folder's `.json` files, by name.
pub fn json_files_in(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = std::fs::read_dir(folder) else { return Vec::new() };
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    paths
}
