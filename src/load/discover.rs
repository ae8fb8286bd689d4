//! Which project a folder belongs to, and where its policies are.

use std::path::{Path, PathBuf};

use super::checkout;
use super::entry::Entry;
use super::files::holds_a_policy;
use super::locations::{Locations, expand_home};
use crate::store;

const FOLDER: &str = "policies";

const CLIENT_FOLDERS: [&str; 4] = [".claude", ".codex", ".gemini", ".opencode"];

/// The folder that the client names. Gemini and Copilot set Claude Code's variable too, and Codex sets none.
pub fn named_project() -> Option<PathBuf> {
    let named = std::env::var_os("CLAUDE_PROJECT_DIR").filter(|folder| !folder.is_empty())?;
    Some(std::path::absolute(named).ok()?.components().collect())
}

/// The folder that the client names, or else the nearest with `.git`, a client's folder or policies, or else `start`.
pub fn project_root(start: &Path) -> PathBuf {
    if let Some(named) = named_project() {
        return named;
    }
    let is_root = |folder: &&Path| {
        checkout::is_top(folder)
            || CLIENT_FOLDERS.iter().any(|name| folder.join(name).is_dir())
            || has_policies(&anchored(&[], folder, folder))
    };
    checkout::ancestors_below_home(start).find(is_root).unwrap_or(start).to_owned()
}

impl Locations {
    /// For the hook. `start` is where the client works, which counts only when it names no project. Relative paths
    /// start at the project, because the agent moves the working folder.
    pub fn for_hook(given: &[PathBuf], start: &Path) -> Self {
        let root = project_root(start);
        let working_folder = if named_project().is_none() { std::env::current_dir().ok() } else { None };
        let from_root = |path: &PathBuf| {
            let path = expand_home(path);
            let path =
                working_folder.as_ref().map(|here| here.join(&path)).filter(|path| path.exists()).unwrap_or(path);
            path.strip_prefix(&root).unwrap_or(&path).to_owned()
        };
        search(&given.iter().map(from_root).collect::<Vec<_>>(), &root)
    }

    /// For a command that a person typed. Relative paths start at the working folder.
    pub fn for_command(given: &[PathBuf]) -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        let given: Vec<PathBuf> = given.iter().map(|path| here.join(expand_home(path))).collect();
        search(&given, &project_root(&here))
    }
}

/// The nearest place that has the policies. A client may have been started in a subfolder or in a linked worktree.
fn search(given: &[PathBuf], root: &Path) -> Locations {
    let at_root = anchored(given, root, root);
    let is_fixed = !given.is_empty() && given.iter().all(|path| path.is_absolute());
    if is_fixed || has_policies(&at_root) {
        return at_root;
    }
    let top = checkout::top_of(root).unwrap_or(root);
    let in_checkout = || root.ancestors().take_while(|folder| folder.starts_with(top));
    let above = in_checkout().skip(1).map(|folder| anchored(given, folder, folder));
    let in_main_checkout =
        in_checkout().filter_map(|folder| Some(anchored(given, folder, &checkout::twin_in_main_checkout(folder)?)));
    // A client that names its project has said how far it reaches.
    let may_look_outside = given.is_empty() && named_project().is_none();
    let outside = top.ancestors().skip(1).filter(|_| may_look_outside).map(|folder| anchored(given, folder, folder));
    above.chain(in_main_checkout).chain(outside).find(has_policies).unwrap_or(at_root)
}

/// The given paths, or the default folder, taken from `base`.
fn anchored(given: &[PathBuf], project: &Path, base: &Path) -> Locations {
    let required = !given.is_empty();
    let paths = if required {
        given.iter().map(|path| base.join(path).components().collect()).collect()
    } else {
        vec![base.join(FOLDER)]
    };
    Locations { project: project.to_owned(), paths, required }
}

/// Policies that the hook has loaded before count even while they are missing, as during a `git checkout`.
fn has_policies(locations: &Locations) -> bool {
    if store::state_dir().is_ok_and(|state| Entry::new(&state, locations).exists()) {
        return true;
    }
    locations.paths.iter().all(|path| if locations.required { path.exists() } else { holds_a_policy(path) })
}
