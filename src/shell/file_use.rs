//! One use of a file, as far as a line shows it.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::folders::Folders;
use super::word::{Gap, Nature, Piece, Word};
use crate::pattern::glob;
use crate::pattern::path::fold_dots;

const STREAMS: [&str; 5] = ["/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty"];

/// What a call does to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    /// Its content is read.
    Read,
    /// It is created or changed.
    Write,
    /// It is deleted or moved away.
    Remove,
}

/// As much of a path as the line shows. `..` is left in, because only the disk knows where it leads after a link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FilePath {
    /// Absolute. A closing slash asks for the folder, even where the last name is a link.
    Exact(String),
    /// An absolute shell glob. A backslash makes the next character literal.
    Glob(String),
    /// Literal text around a part known only at run time. `prefix` is absolute or empty; either may end inside a name.
    Partial { prefix: String, suffix: String },
    /// One of more paths than were tried, so it could be any.
    Unlisted,
}

/// One file that a call reads, writes or removes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileUse {
    pub access: Access,
    pub path: FilePath,
    /// Everything below the path is used too.
    pub recursive: bool,
    pub redirect: bool,
    /// What is written goes after what is there.
    pub append: bool,
    /// What is written, when the line shows it. Parts known only at run time stay as they were written.
    pub new_text: Option<Rc<str>>,
    /// The word names a file only if one exists, as in `git checkout X`.
    pub only_if_exists: bool,
    /// The name to join to the path if the path is a folder, as in `cp a/NAME folder`.
    pub into: Option<String>,
    /// This is the path only if the variable of this name, which nothing was seen to set, is empty.
    pub if_empty: Option<String>,
}

impl FileUse {
    /// One for each folder that the word may start from, and none for a stream such as `/dev/null`.
    pub(super) fn each(access: Access, word: &Word, folders: &Folders) -> Vec<FileUse> {
        if word.literal() == Some("") {
            return Vec::new();
        }
        let mut files = Vec::new();
        for located in folders.locate(word) {
            let path = FilePath::of(&located);
            // Removing `/dev/null` is no use of a stream.
            if access == Access::Remove || !(path.is_stream() || word.leading_gap() == Some(Gap::Pipe)) {
                files.push(FileUse::at(access, path));
            }
        }
        files
    }

    /// What removing the word removes, also if a variable in it is empty, as in `rm -r "$OUT"/*`.
    pub(super) fn trees(word: &Word, folders: &Folders) -> Vec<FileUse> {
        let mut files = FileUse::each(Access::Remove, word, folders);
        if let Some(variable) = word.unset_variables().next() {
            for file in FileUse::each(Access::Remove, &word.without_unset(), folders) {
                files.push(FileUse { only_if_exists: true, if_empty: Some(variable.to_owned()), ..file });
            }
        }
        files
    }

    fn at(access: Access, path: FilePath) -> FileUse {
        FileUse {
            access,
            path,
            recursive: false,
            redirect: false,
            append: false,
            new_text: None,
            only_if_exists: false,
            into: None,
            if_empty: None,
        }
    }
}

impl FilePath {
    /// `path` starts at the root or with a gap.
    pub(super) fn of(path: &Word) -> FilePath {
        if let Some(text) = path.literal() {
            return FilePath::Exact(text.to_owned());
        }
        if path.holds(Gap::Unlisted) {
            return FilePath::Unlisted;
        }
        if !path.has_gap() {
            return FilePath::Glob(path.pieces.iter().map(as_glob).collect());
        }
        let below = |text: &str| fold_dots(text).trim_end_matches('/').to_owned();
        // `..` may climb out of the known prefix, and then only the tail is sure.
        if path.suffix().split('/').skip(1).any(|name| name == "..") {
            return FilePath::Partial { prefix: String::new(), suffix: below(path.suffix()) };
        }
        let suffix = match path.suffix().split_once('/') {
            Some((name, rest)) => format!("{name}{}", below(rest)),
            None => path.suffix().to_owned(),
        };
        FilePath::Partial { prefix: path.prefix().to_owned(), suffix }
    }

    fn is_stream(&self) -> bool {
        match self {
            FilePath::Exact(path) if path.contains("/dev/") => {
                let path = fold_dots(path);
                STREAMS.contains(&path.as_str()) || path.starts_with("/dev/fd/")
            }
            _ => false,
        }
    }
}

/// Braces that are still in a word did not expand, so they are plain text.
fn as_glob(piece: &Piece) -> String {
    match piece.nature {
        Nature::Text => glob::escape(&piece.text),
        _ => piece.text.replace('{', r"\{").replace('}', r"\}"),
    }
}
