//! The path rule: gitignore-style globs over absolute paths, with no look at the disk.

mod entry;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::glob;
use entry::{Anchor, Entry, Partial};

/// Makes a path absolute and drops its `~`, `.`, `..` and doubled slashes, by its text alone.
pub fn normalize(path: &str, cwd: &str, home: &str) -> String {
    let (base, rest) = match path.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => (home, rest),
        _ if path.starts_with('/') => ("", path),
        _ => (cwd, path),
    };
    let mut kept = Vec::new();
    for name in names(base).chain(names(rest)) {
        if name == ".." { _ = kept.pop() } else { kept.push(name) }
    }
    format!("/{}", kept.join("/"))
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
    fn of<'r>(&'r self, anchor: &Anchor) -> impl Iterator<Item = &'r str> + use<'r> {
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

/// Whether something inside a folder matches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Below {
    No,
    /// Only a listing of the folder can tell.
    Depends,
    Yes,
}

/// The usual macOS volume opens `.env` when asked for `.ENV`.
const CASE_BLIND: bool = cfg!(target_os = "macos");

/// An ordered list of path globs, in which the last one that matches decides. Paths given to it are normalized.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PathGlobs {
    entries: Vec<Entry>,
    case_blind: bool,
}

impl PathGlobs {
    /// An error carries the index of the glob at fault.
    pub fn new(globs: &[String]) -> Result<Self, (usize, String)> {
        Self::with_case(globs, CASE_BLIND)
    }

    fn with_case(globs: &[String], case_blind: bool) -> Result<Self, (usize, String)> {
        let mut entries = Vec::new();
        for (index, source) in globs.iter().enumerate() {
            let after_negation = source.strip_prefix('!');
            if after_negation.is_some() && index == 0 {
                return Err((index, "`!` takes paths away from earlier globs; put one, such as \"**\", first".into()));
            }
            for text in glob::alternatives(after_negation.unwrap_or(source)).map_err(|error| (index, error))? {
                entries.push(Entry::new(&text, after_negation.is_some(), case_blind).map_err(|error| (index, error))?);
            }
        }
        Ok(Self { entries, case_blind })
    }

    pub fn matches(&self, path: &str, roots: &Roots) -> bool {
        let path = fold(path, self.case_blind);
        // A pack lists hundreds of globs, and most are ruled out by their text alone.
        let has_text = |entry: &Entry| entry.longest_text().is_none_or(|text| path.contains(text));
        let fits = |entry: &&Entry| has_text(entry) && self.inside(entry, &path, roots).any(|rest| entry.matches(rest));
        self.entries.iter().rev().find(fits).is_some_and(|entry| !entry.negated)
    }

    /// The globs for what is taken away again from a folder that matches.
    pub fn exceptions_in(&self, folder: &str, roots: &Roots) -> Self {
        let folder = fold(folder, self.case_blind);
        let fits = |entry: &Entry| self.inside(entry, &folder, roots).any(|rest| entry.matches(rest));
        let deciding = self.entries.iter().rposition(fits).unwrap_or_default();
        let mut entries: Vec<Entry> = self.entries.iter().skip(deciding + 1).cloned().collect();
        entries.iter_mut().for_each(|entry| entry.negated = !entry.negated);
        Self { entries, case_blind: self.case_blind }
    }

    /// Removing or searching a folder touches everything in it.
    pub fn could_match_below(&self, folder: &str, roots: &Roots) -> Below {
        let folder = fold(folder, self.case_blind);
        let mut answer = Below::No;
        for (entry, later) in self.positives() {
            for root in roots.of(&entry.anchor) {
                let root = fold(root, self.case_blind);
                let fixed = normalize(&format!("{root}/{}", entry.fixed_prefix()), "", "");
                let (found, innermost) = match strip_folder(&folder, &root, false) {
                    _ if strip_folder(&fixed, &folder, false).is_some_and(|rest| !rest.is_empty()) => {
                        let names_a_place = !entry.fixed_prefix().is_empty() || entry.below("") == Below::Yes;
                        (if names_a_place { Below::Yes } else { Below::Depends }, fixed.as_str())
                    }
                    Some(rest) => (entry.below(rest), folder.as_ref()),
                    None => continue,
                };
                if found > answer && !self.excludes(later, &format!("{innermost}/{ANY_NAME}"), roots) {
                    answer = found;
                }
            }
        }
        answer
    }

    /// For a path known only as `prefix`, a part filled in at run time, and `suffix`: whether the known parts point
    /// at a glob. `prefix` is empty when the word starts with the unknown part; a relative one is read in the project.
    pub fn could_match_partly(&self, prefix: &str, suffix: &str, roots: &Roots) -> bool {
        let (prefix, suffix) = (fold(prefix, self.case_blind), fold(suffix, self.case_blind));
        // Where `..` leads from an unknown folder is unknown too.
        let suffix = suffix.rfind("/../").and_then(|at| suffix.get(at + "/..".len()..)).unwrap_or(&suffix);
        let (folder, head) = prefix.split_at_checked(prefix.rfind('/').map_or(0, |at| at + 1)).unwrap_or_default();
        let (tail, after) = suffix.split_once('/').unwrap_or((suffix, ""));
        let partial = Partial { head, tail, after };
        let project = roots.of(&Anchor::Project).next().unwrap_or_default();
        let home = roots.of(&Anchor::Home).next().unwrap_or_default();
        let folder = normalize(folder, project, home);
        let folder = fold(&folder, self.case_blind);

        self.positives().any(|(entry, later)| {
            roots.of(&entry.anchor).any(|root| {
                let root = fold(root, self.case_blind);
                let (pointed_at, start) = match strip_folder(&folder, &root, false) {
                    _ if prefix.is_empty() => (entry.fits_partly("", &partial), &root),
                    Some(rest) => (entry.below(rest) == Below::Yes || entry.fits_partly(rest, &partial), &folder),
                    None => (strip_folder(&root, &folder, false).is_some() && entry.fits_ending(&partial), &root),
                };
                pointed_at && !self.excludes(later, &format!("{start}/{head}{ANY_NAME}{suffix}"), roots)
            })
        })
    }

    /// The environment variables that globs start with.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter_map(|entry| match &entry.anchor {
            Anchor::Variable(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// Lower-case texts, one of which is in every matching path (though not in the folders above it).
    pub fn needles(&self) -> Option<Vec<String>> {
        let needles = self.positives().map(|(entry, _)| entry.longest_text().map(str::to_lowercase));
        let mut needles = needles.collect::<Option<Vec<_>>>()?;
        needles.sort();
        needles.dedup();
        Some(needles)
    }

    /// Each glob that adds paths, with the globs that come after it.
    fn positives(&self) -> impl Iterator<Item = (&Entry, &[Entry])> {
        let positives = self.entries.iter().enumerate().filter(|(_, entry)| !entry.negated);
        positives.map(|(index, entry)| (entry, self.entries.get(index + 1..).unwrap_or_default()))
    }

    fn excludes(&self, entries: &[Entry], path: &str, roots: &Roots) -> bool {
        entries.iter().any(|entry| entry.negated && self.inside(entry, path, roots).any(|rest| entry.matches(rest)))
    }

    /// The path as seen from each of the entry's roots that holds it.
    fn inside<'a>(&self, entry: &Entry, path: &'a str, roots: &Roots) -> impl Iterator<Item = &'a str> {
        roots.of(&entry.anchor).filter_map(move |root| strip_folder(path, root, self.case_blind))
    }
}

/// No file has this name, so only a wildcard matches it.
const ANY_NAME: &str = "\0";

fn fold(text: &str, case_blind: bool) -> Cow<'_, str> {
    if case_blind { Cow::Owned(text.to_lowercase()) } else { Cow::Borrowed(text) }
}

fn names(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|name| !matches!(*name, "" | "."))
}

/// What follows `folder` in `path`, comparing whole names.
fn strip_folder<'a>(path: &'a str, folder: &str, case_blind: bool) -> Option<&'a str> {
    let mut rest = path.trim_start_matches('/');
    for expected in names(folder) {
        let (name, after) = rest.split_once('/').unwrap_or((rest, ""));
        if name != expected && fold(name, case_blind) != fold(expected, case_blind) {
            return None;
        }
        rest = after.trim_start_matches('/');
    }
    Some(rest)
}
