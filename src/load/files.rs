//! Reading the policy files.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::Locations;
use crate::compile::Source;

const LARGEST_FILE: u64 = 8 << 20;

#[derive(Debug, Default)]
pub struct Listing {
    /// In load order: the paths as given, and a folder's files by name.
    pub sources: Vec<Source>,
    pub unreadable: Vec<Unreadable>,
    /// What else the folders hold.
    pub others: Vec<PathBuf>,
}

#[derive(Debug, Clone)]
pub struct Unreadable {
    pub name: String,
    pub cause: String,
}

impl Listing {
    pub fn read(locations: &Locations) -> Self {
        let mut listing = Self::default();
        for path in &locations.paths {
            match entries(path) {
                Ok(entries) => entries.into_iter().for_each(|entry| match is_policy(&entry) {
                    true => listing.add(&entry, locations),
                    false => listing.others.push(entry),
                }),
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                    // A link to nothing says that policies were meant to be here.
                    if locations.required || error.kind() == ErrorKind::NotFound && path.is_symlink() {
                        listing.add(path, locations);
                    }
                }
                Err(error) => {
                    listing.unreadable.push(Unreadable { name: locations.name_of(path), cause: error.to_string() })
                }
            }
        }
        listing
    }

    pub fn is_empty(&self) -> bool {
        self.sources.is_empty() && self.unreadable.is_empty()
    }

    fn add(&mut self, path: &Path, locations: &Locations) {
        let name = locations.name_of(path);
        if self.sources.iter().any(|source| source.name == name) {
            return;
        }
        match text_of(path) {
            Ok(text) => self.sources.push(Source { name, text }),
            Err(cause) => self.unreadable.push(Unreadable { name, cause }),
        }
    }

    /// Files that look meant to be policies and are not loaded, each with the reason.
    pub fn misnamed(&self) -> Vec<(&Path, &'static str)> {
        let reason = |path: &Path| {
            let name = path.file_name()?.to_string_lossy().to_lowercase();
            if name.starts_with('.')
                || name.ends_with('~')
                || [".md", ".json", ".jsonl"].iter().any(|end| name.ends_with(end)) && !name.contains(".toml")
            {
                None
            } else if path.is_dir() {
                entries(path)
                    .ok()?
                    .iter()
                    .any(|entry| is_policy(entry))
                    .then_some("policies in a subfolder are not loaded")
            } else {
                let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
                let meant = name.contains(".toml")
                    || matches!(extension, "" | "yaml" | "yml" | "txt")
                    || strsim::damerau_levenshtein(extension, "toml") < 2;
                meant.then_some("only files whose names end in `.toml` are loaded")
            }
        };
        self.others.iter().filter_map(|path| Some((path.as_path(), reason(path)?))).collect()
    }
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Editors keep their locks and drafts under names that start with a dot.
fn is_policy(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "toml")
        && path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
}

fn text_of(path: &Path) -> Result<String, String> {
    let read = || {
        // Opening a pipe would wait for a writer.
        let about = std::fs::metadata(path)?;
        if !about.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut bytes = Vec::with_capacity(about.len().min(LARGEST_FILE) as usize + 1);
        std::fs::File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = read().map_err(|error| error.to_string())?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(format!("it is larger than the limit of {} MB", LARGEST_FILE >> 20));
    }
    if matches!(bytes.as_slice(), [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, _, ..] | [_, 0, ..]) {
        return Err("it is saved as UTF-16, and TOML must be UTF-8".to_owned());
    }
    let mut text = String::from_utf8(bytes).map_err(|error| {
        let line =
            error.as_bytes().iter().take(error.utf8_error().valid_up_to()).filter(|byte| **byte == b'\n').count() + 1;
        format!("line {line} is not UTF-8, which TOML must be")
    })?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    // So that a multi-line string means the same however the file was saved.
    Ok(if text.contains('\r') { text.replace("\r\n", "\n") } else { text })
}
