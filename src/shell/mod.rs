//! A command line to its calls.

use std::borrow::Cow;
use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// How a program reads its command line.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub struct Program {
    name: Vec<String>,
}

impl Program {
    pub fn names(&self) -> &[String] {
        &self.name
    }
}

/// The `[[program]]` entries in force.
pub trait Programs {
    /// The entry for `git` or `git push`.
    fn program(&self, name: &str) -> Option<&Program>;
}

/// What is true before the line runs.
pub struct Start<'a> {
    pub cwd: &'a str,
    pub home: &'a str,
    pub background: bool,
    pub variable: &'a dyn Fn(&str) -> Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub calls: Vec<Call>,
    pub unparsed: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Call {
    pub text: String,
    pub span: Option<Range<usize>>,
    pub program: Option<String>,
    pub cwd: Option<String>,
    pub files: Vec<FileUse>,
    pub decides_exit: bool,
    pub runs_once: bool,
}

impl Call {
    pub fn to_json(&self) -> Value {
        json!({ "text": self.text })
    }
    pub fn unknown_at(&self, _pointer: &str) -> bool {
        true
    }
    pub fn args(&self) -> Vec<Option<&str>> {
        Vec::new()
    }
    pub fn has_flag(&self, _flag: &str) -> bool {
        false
    }
    pub fn is_plain(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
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
    /// What is written, when the line shows it.
    pub new_text: Option<String>,
    /// The word names a file only if one exists, as in `git checkout X`.
    pub only_if_exists: bool,
    /// The name to join to the path if the path is a folder, as in `cp a/NAME folder`.
    pub into: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fit {
    Yes,
    No,
    Maybe(String),
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Runs {}

impl Runs {
    pub fn new(
        _commands: Vec<String>,
        _flags: Vec<String>,
        _without: Vec<String>,
        _args: Vec<String>,
        _fed_by: Vec<String>,
    ) -> Result<Runs, String> {
        Ok(Runs {})
    }
    pub fn programs(&self) -> Option<Vec<String>> {
        None
    }
    pub fn test(&self, line: &Line, _call: usize) -> Fit {
        Fit::Maybe(line.unparsed.clone().unwrap_or_default())
    }
}

pub fn read(_text: &str, _start: &Start, _programs: &dyn Programs) -> Line {
    Line { calls: Vec::new(), unparsed: Some("command lines are not read yet".into()) }
}

pub fn read_tool_input(_input: &Value, start: &Start, programs: &dyn Programs) -> Line {
    read("", start, programs)
}

/// `word` spelled so that a shell reads it back as that one word.
pub fn quote(word: &str) -> Cow<'_, str> {
    if !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-+=./:,@%".contains(&byte)) {
        return Cow::Borrowed(word);
    }
    Cow::Owned(format!("'{}'", word.replace('\'', r"'\''")))
}
