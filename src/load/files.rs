//! Reading the policy files.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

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
    /// Every file that was looked for, with a digest of its bytes or of why it has none.
    pub digests: Vec<(String, u128)>,
}

#[derive(Debug, Clone)]
pub struct Unreadable {
    pub name: String,
    pub cause: String,
}

impl Listing {
    pub fn read(locations: &Locations) -> Self {
        Self::scan(locations, true)
    }

    /// Only the digests, which is all that a current cache needs. Keeping no text keeps memory untouched.
    pub fn survey(locations: &Locations) -> Vec<(String, u128)> {
        Self::scan(locations, false).digests
    }

    fn scan(locations: &Locations, keep: bool) -> Self {
        let mut listing = Self::default();
        for path in &locations.paths {
            match entries(path) {
                Ok(entries) => entries.into_iter().for_each(|entry| match is_policy(&entry) {
                    true => listing.add(&entry, locations, keep),
                    false => listing.others.push(entry),
                }),
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                    // A link to nothing says that policies were meant to be here.
                    if locations.required || error.kind() == ErrorKind::NotFound && path.is_symlink() {
                        listing.add(path, locations, keep);
                    }
                }
                Err(error) => listing.refuse(locations.name_of(path), &error),
            }
        }
        listing
    }

    pub fn is_empty(&self) -> bool {
        self.sources.is_empty() && self.unreadable.is_empty()
    }

    fn add(&mut self, path: &Path, locations: &Locations, keep: bool) {
        let name = locations.name_of(path);
        if self.digests.iter().any(|(known, _)| *known == name) {
            return;
        }
        let mut bytes = keep.then(Vec::new);
        match digest_of(path, bytes.as_mut()) {
            Ok(digest) => self.digests.push((name.clone(), digest)),
            Err(error) => return self.refuse(name, &error),
        }
        match bytes.map(text_of) {
            Some(Ok(text)) => self.sources.push(Source { name, text }),
            Some(Err(cause)) => self.unreadable.push(Unreadable { name, cause }),
            None => {}
        }
    }

    fn refuse(&mut self, name: String, error: &io::Error) {
        let cause = error.to_string();
        // Inverted, so that it differs from the digest of a file that holds those words.
        self.digests.push((name.clone(), !xxh3_128(cause.as_bytes())));
        self.unreadable.push(Unreadable { name, cause });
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

fn digest_of(path: &Path, mut copy: Option<&mut Vec<u8>>) -> io::Result<u128> {
    // Opening a pipe would wait for a writer.
    if !std::fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut file = std::fs::File::open(path)?.take(LARGEST_FILE + 1);
    let (mut digest, mut buffer) = (Xxh3Default::new(), [0; 8 << 10]);
    loop {
        let length = file.read(&mut buffer)?;
        let Some(chunk) = buffer.get(..length).filter(|chunk| !chunk.is_empty()) else { return Ok(digest.digest128()) };
        digest.update(chunk);
        copy.iter_mut().for_each(|copy| copy.extend_from_slice(chunk));
    }
}

fn text_of(bytes: Vec<u8>) -> Result<String, String> {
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
