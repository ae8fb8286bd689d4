//! The files that a call uses, as far as its words show.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::Arguments;
use super::program::{FileRule, Finds, Operands};
use super::word::{Gap, Nature, Piece, Word};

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

/// As much of a path as the line shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FilePath {
    /// Absolute, with `.` and `..` folded away.
    Exact(String),
    /// An absolute shell glob. A backslash makes the next character literal.
    Glob(String),
    /// Literal text around a part known only at run time. `prefix` is absolute or empty; either may end inside a name.
    Partial { prefix: String, suffix: String },
}

/// One file that a call reads, writes or removes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileUse {
    pub access: Access,
    pub path: FilePath,
    /// Everything below the path is used too.
    pub recursive: bool,
    pub redirect: bool,
    /// What is written, when the line shows it. Parts known only at run time stay as they were written.
    pub new_text: Option<String>,
    /// The word names a file only if one exists, as in `git checkout X`.
    pub only_if_exists: bool,
    /// The name to join to the path if the path is a folder, as in `cp a/NAME folder`.
    pub into: Option<String>,
}

impl FileUse {
    /// Nothing for a stream, such as `/dev/null`.
    pub(super) fn new(access: Access, word: &Word, cwd: &Word) -> Option<FileUse> {
        let path = locate(word, cwd);
        let is_stream = match &path {
            FilePath::Exact(path) => {
                ["/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty"].contains(&path.as_str())
                    || path.starts_with("/dev/fd/")
            }
            _ => word.leading_gap() == Some(Gap::Pipe),
        };
        // Removing `/dev/null` is no use of a stream.
        let is_file = word.literal() != Some("") && (!is_stream || access == Access::Remove);
        let (recursive, redirect, only_if_exists) = (false, false, false);
        is_file.then_some(FileUse { access, path, recursive, redirect, new_text: None, only_if_exists, into: None })
    }
}

/// `word` as a path from the root, or from a gap.
pub fn absolute(word: &Word, cwd: &Word) -> Word {
    let mut path = Word::default();
    if !word.prefix().starts_with('/') && word.leading_gap().is_none() {
        path.append(cwd);
        path.push("/", Nature::Text);
    }
    path.append(word);
    path.literal().map(|text| Word::text(&fold(text))).unwrap_or(path)
}

fn locate(word: &Word, cwd: &Word) -> FilePath {
    let path = absolute(word, cwd);
    if let Some(text) = path.literal() {
        return FilePath::Exact(text.to_owned());
    }
    if !path.has_gap() {
        return FilePath::Glob(fold(&path.pieces.iter().map(as_glob).collect::<String>()));
    }
    let prefix = match path.prefix().rsplit_once('/') {
        Some((folder, name)) => format!("{}/{name}", fold(folder).trim_end_matches('/')),
        None => String::new(),
    };
    let suffix = match path.suffix().split_once('/') {
        // `..` may climb out of the known prefix, and then only the tail is sure.
        Some(_) if path.suffix().split('/').any(|name| name == "..") => {
            return FilePath::Partial {
                prefix: String::new(),
                suffix: fold(path.suffix()).trim_end_matches('/').into(),
            };
        }
        Some((name, rest)) => format!("{name}{}", fold(rest).trim_end_matches('/')),
        None => path.suffix().to_owned(),
    };
    FilePath::Partial { prefix, suffix }
}

fn as_glob(piece: &Piece) -> String {
    let special: &[char] =
        if piece.nature == Nature::Text { &['*', '?', '[', ']', '{', '}', '\\'] } else { &['{', '}'] };
    piece
        .text
        .chars()
        .flat_map(|letter| special.contains(&letter).then_some('\\').into_iter().chain([letter]))
        .collect()
}

fn fold(path: &str) -> String {
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()),
            name => names.push(name),
        }
    }
    format!("/{}", names.join("/"))
}

/// A call's words, and what is needed to turn them into paths.
pub struct Reading<'a> {
    pub words: &'a [Word],
    pub arguments: &'a Arguments,
    pub cwd: &'a Word,
    pub input: Option<&'a Word>,
}

impl Reading<'_> {
    pub fn files(&self, rule: &FileRule) -> Vec<FileUse> {
        if !self.arguments.allows(&rule.when, &rule.unless) {
            return Vec::new();
        }
        let mut named: Vec<Word> = rule.operands.iter().flat_map(|which| self.operands(*which)).cloned().collect();
        named.extend(self.arguments.values(&rule.options).cloned());
        if named.is_empty() {
            named.extend(rule.default.as_deref().map(Word::text));
        }
        if let Some(mark) = &rule.after {
            named = named.iter().filter_map(|word| after_mark(word, mark)).collect();
        }
        named.retain(|word| word.literal() != Some("-") && !(rule.remote && is_remote(word)));
        let mut names = Vec::new();
        if rule.into {
            let sources = self.operands(if rule.operands.is_some() { Operands::BeforeLast } else { Operands::All });
            names.extend(sources.map(|source| source.basename().filter(|name| !matches!(*name, "." | ".." | ""))));
            // Only the last destination counts, so the list stays as long as the line.
            named.drain(..named.len().saturating_sub(1));
        }
        if names.is_empty() {
            names.push(None);
        }
        let recursive = rule.recursive || self.arguments.has_any(&rule.recursive_when);
        let new_text = self.input.filter(|text| rule.from_input && !text.is_all_gaps()).map(Word::shown);
        let uses =
            named.iter().flat_map(|word| rule.access.iter().filter_map(|access| FileUse::new(*access, word, self.cwd)));
        let mut files = Vec::new();
        for file in uses {
            files.extend(names.iter().map(|name| FileUse {
                recursive,
                only_if_exists: rule.only_if_exists,
                into: name.map(str::to_owned),
                new_text: new_text.as_deref().map(str::to_owned),
                ..file.clone()
            }));
        }
        files
    }

    fn operands(&self, which: Operands) -> impl Iterator<Item = &Word> {
        let all = self.arguments.own_operands();
        let dashes = all.partition_point(|position| self.arguments.dashes.is_none_or(|dashes| *position < dashes));
        let last = all.len().saturating_sub(1).max(1);
        let range = match which {
            Operands::All => 0..all.len(),
            Operands::First => 0..1,
            Operands::Second => 1..2,
            Operands::Last => last..all.len(),
            Operands::AfterFirst => 1..all.len(),
            Operands::BeforeLast => 0..last,
            Operands::BeforeDashes => 0..dashes,
            Operands::AfterDashes => dashes..all.len(),
        };
        all.get(range).unwrap_or_default().iter().filter_map(|position| self.words.get(*position))
    }

    /// What a search finds: each folder itself when nothing narrows the search, else something below it.
    pub fn found(&self, finds: &Finds) -> Vec<Word> {
        let is_operator = |word: &&Word| matches!(word.literal(), Some("(" | ")" | "!" | ","));
        let mut roots: Vec<Word> = self.operands(Operands::All).filter(|word| !is_operator(word)).cloned().collect();
        if roots.is_empty() {
            roots.push(Word::text("."));
        }
        let is_test = |option: &&super::arguments::Opt| {
            ![&finds.neutral, &finds.runs, &finds.removes].iter().any(|list| option.is_any(list))
        };
        if !self.arguments.options.iter().any(|option| is_test(&option)) {
            return roots;
        }
        let is_negated = self.words.iter().any(|word| matches!(word.literal(), Some("!" | "-not" | "-prune")));
        let names = self.arguments.values(&finds.names).filter(|_| !is_negated).take(MAX_FOUND_NAMES + 1);
        let mut tails: Vec<Word> = names
            .map(|name| {
                let mut tail = Word::new("**/", Nature::Wildcards);
                match name.literal() {
                    Some(glob) => tail.push_unquoted(glob),
                    None => tail.append(name),
                }
                tail
            })
            .collect();
        if tails.is_empty() || tails.len() > MAX_FOUND_NAMES {
            tails = vec![Word::new("{}", Nature::Unknown(Gap::Operand))];
        }
        let below = |root: &Word, tail: &Word| Word::join(&[root.clone(), tail.clone()], "/");
        roots.iter().flat_map(|root| tails.iter().map(move |tail| below(root, tail))).collect()
    }
}

const MAX_FOUND_NAMES: usize = 8;

fn is_remote(word: &Word) -> bool {
    word.shown().split('/').next().is_some_and(|first| first.contains(':'))
}

fn after_mark(word: &Word, mark: &str) -> Option<Word> {
    let (before, _) = word.prefix().split_once(mark)?;
    (before.is_empty() || before.ends_with('=')).then(|| word.after(before.len() + mark.len()))
}
