//! One policy file or folder on disk.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3Default;

use crate::compile::is_foreign;
use crate::sys;

const LARGEST_FILE: u64 = 8 << 20;

#[derive(Debug, thiserror::Error)]
pub enum NotText {
    #[error("it is larger than the limit of {} MB", LARGEST_FILE >> 20)]
    TooLarge,
    #[error("it is saved as UTF-16, and TOML must be UTF-8")]
    Utf16,
    #[error("line {line} is not UTF-8, which TOML must be")]
    NotUtf8 { line: usize },
}

/// By name.
pub fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Editors keep their locks and drafts under names that start with a dot.
pub fn has_policy_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "toml")
        && path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
}

/// Whether the folder has a policy of ours, sound or broken. Rails and many other tools have a `policies` folder too.
pub fn holds_a_policy(folder: &Path) -> bool {
    match entries(folder) {
        Ok(entries) => entries.iter().any(|path| has_policy_name(path) && !belongs_to_another_tool(path)),
        Err(error) if is_absence(&error) => is_link_to_nothing(folder),
        Err(_) => true,
    }
}

fn belongs_to_another_tool(path: &Path) -> bool {
    let bytes = regular_file(path).and_then(|_| read(path));
    bytes.is_ok_and(|bytes| text_of(bytes).is_ok_and(|text| is_foreign(&text)))
}

pub fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Such a link says that policies were meant to be there.
pub fn is_link_to_nothing(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}

/// Merely opening a pipe or a device can wait, or have effects.
pub fn regular_file(path: &Path) -> io::Result<Metadata> {
    let metadata = fs::metadata(path)?;
    if metadata.is_file() { Ok(metadata) } else { Err(io::Error::other("it is not a regular file")) }
}

fn open(path: &Path) -> io::Result<impl Read> {
    Ok(sys::file::open_without_waiting(path)?.take(LARGEST_FILE + 1))
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The hash of what [`read`] would give. One small buffer spares the page faults of holding a large file.
pub fn digest(path: &Path) -> io::Result<u128> {
    let mut file = open(path)?;
    let mut digest = Xxh3Default::new();
    let mut buffer = [0; 4 << 10];
    loop {
        let length = file.read(&mut buffer)?;
        if length == 0 {
            return Ok(digest.digest128());
        }
        digest.update(buffer.get(..length).unwrap_or_default());
    }
}

pub fn text_of(bytes: Vec<u8>) -> Result<String, NotText> {
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(NotText::TooLarge);
    }
    if matches!(bytes.as_slice(), [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, _, ..] | [_, 0, ..]) {
        return Err(NotText::Utf16);
    }
    let text = str::from_utf8(&bytes).map_err(|error| {
        let line_ends = bytes.iter().take(error.valid_up_to()).filter(|byte| **byte == b'\n');
        NotText::NotUtf8 { line: line_ends.count() + 1 }
    })?;
    // So that a multi-line string means the same however the file was saved.
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

/// Why a folder's entry that looks meant to be a policy is not loaded.
pub fn why_not_loaded(path: &Path) -> Option<&'static str> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    if name.starts_with('.') || name.ends_with('~') {
        return None;
    }
    if path.is_dir() {
        let holds_policies = entries(path).ok()?.iter().any(|entry| has_policy_name(entry));
        return holds_policies.then_some("policies in a subfolder are not loaded");
    }
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_meant = name.contains(".toml")
        || matches!(extension, "" | "yaml" | "yml" | "txt")
        || strsim::damerau_levenshtein(extension, "toml") < 2;
    is_meant.then_some("only files whose names end in `.toml` are loaded")
}
