//! A list of path globs.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::entry::{Below, Entry, Partial};
use super::roots::{Anchor, Roots};
use super::text::{CASE_BLIND, fold_case, fold_dots, normalize, strip_folder};
use crate::pattern::glob;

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

    pub(super) fn with_case(globs: &[String], case_blind: bool) -> Result<Self, (usize, String)> {
        let mut entries = Vec::new();
        for (index, source) in globs.iter().enumerate() {
            let after_negation = source.strip_prefix('!');
            if after_negation.is_some() && index == 0 {
                return Err((index, "`!` takes paths away from earlier globs; put one, such as \"**\", first".into()));
            }
            for text in
                glob::alternatives(after_negation.unwrap_or(source)).map_err(|error| (index, error.to_string()))?
            {
                entries.push(Entry::new(&text, after_negation.is_some(), case_blind).map_err(|error| (index, error))?);
            }
        }
        Ok(Self { entries, case_blind })
    }

    /// The list with each `//` glob also spelled from where its fixed part really is.
    pub fn behind_links(&self, resolve: &dyn Fn(&str) -> String) -> Cow<'_, Self> {
        let moved: Vec<_> = self.entries.iter().map(|entry| entry.behind_links(resolve, self.case_blind)).collect();
        if moved.iter().all(Option::is_none) {
            return Cow::Borrowed(self);
        }
        let entries = self.entries.iter().cloned().zip(moved).flat_map(|(entry, moved)| [Some(entry), moved]);
        Cow::Owned(Self { entries: entries.flatten().collect(), case_blind: self.case_blind })
    }

    pub fn matches(&self, path: &str, roots: &Roots) -> bool {
        let path = fold_case(path, self.case_blind);
        // A pack lists hundreds of globs, and most are ruled out by their text alone.
        let has_text = |entry: &Entry| entry.needle().is_none_or(|text| path.contains(text));
        let fits = |entry: &&Entry| has_text(entry) && self.inside(entry, &path, roots).any(|rest| entry.matches(rest));
        self.entries.iter().rev().find(fits).is_some_and(|entry| !entry.negated)
    }

    /// The globs for what is taken away again from a folder that matches.
    pub fn exceptions_in(&self, folder: &str, roots: &Roots) -> Self {
        let folder = fold_case(folder, self.case_blind);
        let fits = |entry: &Entry| self.inside(entry, &folder, roots).any(|rest| entry.matches(rest));
        let deciding = self.entries.iter().rposition(fits).unwrap_or_default();
        let mut entries: Vec<Entry> = self.entries.iter().skip(deciding + 1).cloned().collect();
        for entry in &mut entries {
            entry.negated = !entry.negated;
        }
        Self { entries, case_blind: self.case_blind }
    }

    /// Removing or searching a folder touches everything in it.
    pub fn could_match_below(&self, folder: &str, roots: &Roots) -> Below {
        let folder = fold_case(folder, self.case_blind);
        let mut answer = Below::No;
        for (entry, later) in self.positives() {
            let prefix = entry.fixed_prefix();
            for root in roots.of(&entry.anchor) {
                let root = fold_case(root, self.case_blind);
                let fixed = fold_dots(&[&root, "/", &prefix].concat());
                let (found, innermost) = match strip_folder(&folder, &root, false) {
                    _ if strip_folder(&fixed, &folder, false).is_some_and(|rest| !rest.is_empty()) => {
                        let names_a_place = !prefix.is_empty() || entry.below("") == Below::Yes;
                        (if names_a_place { Below::Yes } else { Below::Depends }, fixed.as_str())
                    }
                    Some(rest) => (entry.below(rest), folder.as_ref()),
                    None => continue,
                };
                if found > answer && !self.excludes(later, &format!("{innermost}/{ANY_NAME}"), roots) {
                    answer = found;
                }
            }
            if answer == Below::Yes {
                break;
            }
        }
        answer
    }

    /// For a path known only as `prefix`, a part filled in at run time, and `suffix`: whether the known parts point
    /// at a glob. `prefix` is empty when the word starts with the unknown part; a relative one is read in the project.
    pub fn could_match_partly(&self, prefix: &str, suffix: &str, roots: &Roots) -> bool {
        let (prefix, suffix) = (fold_case(prefix, self.case_blind), fold_case(suffix, self.case_blind));
        // Where `..` leads from an unknown folder is unknown too.
        let suffix = suffix.rfind("/../").and_then(|at| suffix.get(at + "/..".len()..)).unwrap_or(&suffix);
        let (folder, head) = prefix.split_at_checked(prefix.rfind('/').map_or(0, |at| at + 1)).unwrap_or_default();
        let (tail, after) = suffix.split_once('/').unwrap_or((suffix, ""));
        let partial = Partial { head, tail, after };
        let project = roots.of(&Anchor::Project).next().unwrap_or_default();
        let home = roots.of(&Anchor::Home).next().unwrap_or_default();
        let folder = normalize(folder, project, home);
        let folder = fold_case(&folder, self.case_blind);

        self.positives().any(|(entry, later)| {
            roots.of(&entry.anchor).any(|root| {
                let root = fold_case(root, self.case_blind);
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

    /// Lower-case texts, one of which is in every matching path (though not in the folders above it). They are ASCII,
    /// since the index folds the case of no other letters.
    pub fn needles(&self) -> Option<Vec<String>> {
        let longest_ascii = |text: &str| {
            text.split(|letter: char| !letter.is_ascii()).max_by_key(|part| part.len()).map(str::to_ascii_lowercase)
        };
        let needles = self.positives().map(|(entry, _)| longest_ascii(entry.needle()?));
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
