//! Reading one settings file.

use std::io::{self, ErrorKind};
use std::path::Path;

use jsonc_parser::ParseOptions;
use serde_json::{Map, Value};

use super::layout::{Format, Nesting};
use crate::value::json::parse_leniently;

/// Each completes a sentence that starts with the file's name.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("is saved as UTF-16 or UTF-32, and must be UTF-8")]
    WideText,
    #[error("is not valid JSON: {0}")]
    NotJson(String),
    #[error("does not hold a JSON object")]
    NotAnObject,
    #[error("is not valid: `hooks` must be an object")]
    HooksNotAnObject,
    #[error("is not valid: `hooks.{0}` must be a list")]
    EventNotAList(&'static str),
    #[error("has the key \"{0}\" twice in one object, and only the last one counts. Merge them")]
    RepeatedKey(String),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Syntax {
    #[default]
    Json,
    JsonWithComments,
    /// Not JSON, so only its text is read.
    Script,
}

impl Syntax {
    pub fn of(format: &Format) -> Self {
        match format {
            Format::Hooks(hooks) if hooks.allows_comments => Self::JsonWithComments,
            Format::Hooks(_) => Self::Json,
            Format::Plugin(_) => Self::Script,
        }
    }
}

/// Comments are all that any client takes beyond JSON.
pub const WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// A missing or blank file has no keys.
#[derive(Default)]
pub struct Settings {
    pub text: String,
    pub keys: Map<String, Value>,
    /// Claude Code reads these too, but `text` is then not the file's bytes.
    pub other_encoding: Option<&'static str>,
}

/// One hook of a file, ours or not.
pub struct Entry<'a> {
    /// The event's key.
    pub key: &'a str,
    /// What holds the `matcher`. Where there are no groups, that is the hook.
    pub group: &'a Value,
    pub hook: &'a Value,
    pub position: Position,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    pub group: usize,
    pub hook: usize,
}

impl Settings {
    pub fn read(path: &Path, syntax: Syntax) -> Result<Self, FileError> {
        let mut settings = match std::fs::read(path) {
            Ok(bytes) => Self::decode(&bytes)?,
            Err(error) if error.kind() == ErrorKind::NotFound => Self::default(),
            Err(error) => return Err(error.into()),
        };
        let body = settings.text.trim_start_matches('\u{feff}');
        let value = match syntax {
            _ if body.trim().is_empty() => return Ok(settings),
            Syntax::Script => return Ok(settings),
            Syntax::Json => parse_leniently(body.as_bytes()).map_err(|error| not_json(body, &error))?,
            Syntax::JsonWithComments => jsonc_parser::parse_to_serde_value(body, &WITH_COMMENTS)
                .map_err(|error| FileError::NotJson(error.to_string()))?,
        };
        let Value::Object(keys) = value else { return Err(FileError::NotAnObject) };
        settings.keys = keys;
        Ok(settings)
    }

    fn decode(bytes: &[u8]) -> Result<Self, FileError> {
        let (text, other_encoding) = match bytes {
            [0xff, 0xfe, wide @ ..] if !wide.starts_with(&[0, 0]) => {
                let units: Vec<_> = wide.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
                (String::from_utf16_lossy(&units), Some("UTF-16"))
            }
            [0xfe | 0xff, ..] | [0, ..] | [_, 0, ..] => return Err(FileError::WideText),
            _ => {
                (String::from_utf8_lossy(bytes).into(), str::from_utf8(bytes).is_err().then_some("an 8-bit code page"))
            }
        };
        Ok(Self { text, keys: Map::new(), other_encoding })
    }

    pub fn entries(&self, nesting: Nesting) -> Vec<Entry<'_>> {
        let mut entries = Vec::new();
        let Some(Value::Object(events)) = self.keys.get("hooks") else { return entries };
        for (key, groups) in events {
            for (group_index, group) in items(Some(groups)).iter().enumerate() {
                let hooks = match nesting {
                    Nesting::Groups => items(group.get("hooks")),
                    Nesting::Flat => std::slice::from_ref(group),
                };
                for (hook_index, hook) in hooks.iter().enumerate() {
                    let position = Position { group: group_index, hook: hook_index };
                    entries.push(Entry { key, group, hook, position });
                }
            }
        }
        entries
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.keys.get(key)?.as_bool()
    }
}

fn not_json(text: &str, error: &serde_json::Error) -> FileError {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let is_at_comment = line.as_bytes().get(error.column().saturating_sub(1)) == Some(&b'/');
    let hint = if is_at_comment { " (JSON has no comments)" } else { "" };
    FileError::NotJson(format!("{error}{hint}"))
}

fn items(list: Option<&Value>) -> &[Value] {
    list.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}
