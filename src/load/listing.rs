//! All the policy files that load together.

use std::collections::HashSet;
use std::hash::Hash;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

use super::files;
use super::locations::Locations;
use super::uses::{self, Use};
use crate::compile::Source;
use crate::sys::file::Identity;

#[derive(Debug, Default)]
pub struct Listing {
    /// In load order: what a policy uses comes before it, then the paths as given, and a folder's files by name.
    pub sources: Vec<Source>,
    pub unreadable: Vec<Unreadable>,
    /// The files and folders that `use` entries name.
    pub used: Vec<PathBuf>,
    /// What else the folders hold.
    others: Vec<PathBuf>,
    /// Everything that was looked for, in order.
    sightings: Vec<Sighting>,
    seen: HashSet<Contents>,
    depth: Depth,
}

#[derive(Debug, Clone)]
pub struct Unreadable {
    pub name: String,
    pub cause: String,
    /// The `use` entry that names it.
    pub named_by: Option<Use>,
}

#[derive(Debug, Hash)]
enum Sighting {
    File { name: String, contents: Contents },
    Failure { name: String, cause: String },
}

/// One file under any name. The digest tells files apart where a file system gives them all one identity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Contents {
    identity: Identity,
    digest: u128,
}

#[derive(Debug, Default, PartialEq)]
enum Depth {
    #[default]
    Texts,
    DigestsOnly,
}

impl Listing {
    pub fn read(locations: &Locations) -> Self {
        let mut listing = Self::default();
        listing.add_roots(locations);
        for source in listing.sources.clone() {
            listing.follow_uses(&source, locations);
        }
        listing
    }

    /// The fingerprint that [`Self::read`] would have, if the policies still use the same paths. It parses nothing.
    pub(super) fn survey(locations: &Locations, used: &[PathBuf]) -> u128 {
        let mut listing = Self { depth: Depth::DigestsOnly, ..Self::default() };
        listing.add_roots(locations);
        for path in used {
            listing.add_used(path, None, locations);
        }
        listing.fingerprint()
    }

    /// Differs when any file does, or has come or gone.
    pub(super) fn fingerprint(&self) -> u128 {
        let mut hash = Xxh3Default::new();
        self.sightings.hash(&mut hash);
        hash.digest128()
    }

    pub fn is_empty(&self) -> bool {
        self.sources.is_empty() && self.unreadable.is_empty()
    }

    pub fn source(&self, name: &str) -> Option<&Source> {
        self.sources.iter().find(|source| source.name == name)
    }

    /// Files that look meant to be policies and are not loaded, each with the reason.
    pub fn misnamed(&self) -> Vec<(&Path, &'static str)> {
        let unused = self.others.iter().filter(|path| !self.used.iter().any(|used| used.starts_with(path)));
        unused.filter_map(|path| Some((path.as_path(), files::why_not_loaded(path)?))).collect()
    }

    /// Adds what this text uses, and what that uses in turn.
    pub(super) fn follow_uses(&mut self, source: &Source, locations: &Locations) {
        for entry in uses::paths_used_by(source, locations) {
            if self.used.contains(&entry.path) {
                continue;
            }
            self.used.push(entry.path.clone());
            let known = self.sources.len();
            self.add_used(&entry.path, Some(&entry), locations);
            let added = self.sources.split_off(known);
            let place = self.sources.iter().position(|listed| listed.name == source.name).unwrap_or_default();
            self.sources.splice(place..place, added.clone());
            for source in &added {
                self.follow_uses(source, locations);
            }
        }
    }

    fn add_roots(&mut self, locations: &Locations) {
        for path in &locations.paths {
            match files::entries(path) {
                Ok(entries) => self.add_entries(entries, locations),
                Err(error) if !files::is_absence(&error) => self.refuse(path, &error, None, locations),
                Err(_) if locations.required || files::is_link_to_nothing(path) => self.add_file(path, None, locations),
                Err(_) => {}
            }
        }
    }

    fn add_used(&mut self, path: &Path, entry: Option<&Use>, locations: &Locations) {
        match files::entries(path) {
            Ok(entries) if entries.iter().any(|path| files::has_policy_name(path)) => {
                self.add_entries(entries, locations);
            }
            // A submodule that was never fetched is an empty folder.
            Ok(_) => self.refuse(path, &io::Error::other("it holds no `.toml` file"), entry, locations),
            Err(error) if error.kind() == ErrorKind::NotADirectory => self.add_file(path, entry, locations),
            Err(error) => self.refuse(path, &error, entry, locations),
        }
    }

    fn add_entries(&mut self, entries: Vec<PathBuf>, locations: &Locations) {
        for path in entries {
            if files::has_policy_name(&path) {
                self.add_file(&path, None, locations);
            } else {
                self.others.push(path);
            }
        }
    }

    fn add_file(&mut self, path: &Path, entry: Option<&Use>, locations: &Locations) {
        if let Err(error) = self.read_file(path, locations.name_of(path)) {
            self.refuse(path, &error, entry, locations);
        }
    }

    fn read_file(&mut self, path: &Path, name: String) -> io::Result<()> {
        let identity = Identity::of(&files::regular_file(path)?);
        let bytes = if self.depth == Depth::Texts { Some(files::read(path)?) } else { None };
        let digest = match &bytes {
            Some(bytes) => xxh3_128(bytes),
            None => files::digest(path)?,
        };
        let contents = Contents { identity, digest };
        if !self.seen.insert(contents) {
            return Ok(());
        }
        self.sightings.push(Sighting::File { name: name.clone(), contents });
        let Some(bytes) = bytes else { return Ok(()) };
        match files::text_of(bytes) {
            Ok(text) => self.sources.push(Source { name, text }),
            Err(cause) => self.unreadable.push(Unreadable { name, cause: cause.to_string(), named_by: None }),
        }
        Ok(())
    }

    fn refuse(&mut self, path: &Path, error: &io::Error, entry: Option<&Use>, locations: &Locations) {
        let name = locations.name_of(path);
        self.sightings.push(Sighting::Failure { name: name.clone(), cause: error.to_string() });
        if self.unreadable.iter().all(|known| known.name != name) {
            self.unreadable.push(Unreadable { name, cause: error.to_string(), named_by: entry.cloned() });
        }
    }
}
