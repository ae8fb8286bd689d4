//! The folders that path globs start from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::text::{CASE_BLIND, strip_folder};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Anchor {
    Project,
    Home,
    Filesystem,
    /// The folder that this environment variable names.
    Variable(String),
}

/// The folders that globs are anchored to, each under every spelling it has.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Roots {
    /// The home folder, as given and resolved.
    pub home: Vec<String>,
    /// The project as given and resolved, and its twin in the linked worktree that holds the file.
    pub projects: Vec<String>,
    /// The folders that environment variables name, for globs that start with one.
    pub variables: BTreeMap<String, Vec<String>>,
}

impl Roots {
    pub(super) fn of<'r>(&'r self, anchor: &Anchor) -> impl Iterator<Item = &'r str> + use<'r> {
        let listed = match anchor {
            Anchor::Project => self.projects.as_slice(),
            Anchor::Home => self.home.as_slice(),
            Anchor::Filesystem => &[],
            Anchor::Variable(name) => self.variables.get(name).map(Vec::as_slice).unwrap_or_default(),
        };
        // An unset root must not turn into the whole filesystem.
        let listed = listed.iter().map(String::as_str).filter(|root| !root.is_empty());
        listed.chain((*anchor == Anchor::Filesystem).then_some("/"))
    }
}

/// The path from the innermost project folder that holds it; `.` for that folder itself.
pub fn relative(path: &str, roots: &Roots) -> Option<String> {
    let inside = roots.of(&Anchor::Project).filter_map(|root| strip_folder(path, root, CASE_BLIND));
    let shortest = inside.min_by_key(|rest| rest.len())?;
    Some(if shortest.is_empty() { "." } else { shortest }.to_owned())
}
