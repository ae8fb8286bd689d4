//! Filling templates and extracting values. No value reaches a shell, a URL or a glob unescaped.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use super::evaluator::Evaluator;
use super::scope::Scope;
use super::script::{self, CommandLine, Piece, Word};
use super::sources::Invocation;
use crate::graph::{Command, Extraction};
use crate::pattern::{glob, path};
use crate::value::json::as_text;
use crate::value::pointer::{self, Mount, Pointer};
use crate::value::template::{Part, Template};
use crate::value::text::clip;

/// Keeps one huge value from drowning a message.
const LONGEST_IN_MESSAGE: usize = 9000;
/// All but what RFC 3986 leaves unreserved.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Escape {
    Nothing,
    Url,
    Glob,
}

#[derive(Debug)]
pub enum Unfilled {
    /// By its pointer.
    Missing(String),
    Undecided(String),
    /// A value would not stay text where the template puts it.
    Refused(String),
}

impl Unfilled {
    pub fn cause(self) -> String {
        match self {
            Self::Missing(pointer) => format!("{pointer} is missing"),
            Self::Undecided(cause) | Self::Refused(cause) => cause,
        }
    }
}

impl Evaluator<'_> {
    /// A missing value is empty. A value that cannot be read is an error.
    pub(super) fn try_message(&self, template: &Template, scope: Scope) -> Result<String, String> {
        template.render(|pointer, _| self.shown(pointer, scope))
    }

    /// For a message that must be given whatever can be read.
    pub(super) fn message(&self, template: &Template, scope: Scope) -> String {
        let filled = template.render(|pointer, _| Ok::<_, String>(self.shown(pointer, scope).unwrap_or_default()));
        filled.unwrap_or_default()
    }

    fn shown(&self, pointer: &Pointer, scope: Scope) -> Result<String, String> {
        let value = self.read(pointer.as_str(), scope).or_else(|cause| match (pointer.mount(), scope.file) {
            (Some(Mount::Call), _) => self.written_call(pointer::split(pointer.as_str()).1, scope),
            (Some(Mount::File), Some(file)) if !file.is_known() => {
                Ok(Some(std::borrow::Cow::Owned(file.spelled.as_str().into())))
            }
            _ => Err(cause),
        })?;
        Ok(value.map(|value| clip(&as_text(&value), LONGEST_IN_MESSAGE).into_owned()).unwrap_or_default())
    }

    pub(super) fn fill(&self, template: &Template, escape: Escape, scope: Scope) -> Result<String, Unfilled> {
        template.render(|pointer, before| {
            let value = self.present(pointer, scope)?;
            Ok(match escape {
                Escape::Nothing => as_text(&value).into_owned(),
                Escape::Glob => glob::escape(&as_text(&value)).to_string(),
                // The user's environment may supply the server itself.
                Escape::Url if before.is_empty() && pointer.mount() == Some(Mount::Env) => as_text(&value).into_owned(),
                Escape::Url => utf8_percent_encode(&as_text(&value), RESERVED).to_string(),
            })
        })
    }

    /// URL parsers fold `.` and `..` away however they are encoded, so a value cannot be kept as such a segment.
    pub(super) fn url(&self, template: &Template, scope: Scope) -> Result<String, Unfilled> {
        let dot_segments = |url: &str| {
            let path = url.split(['?', '#']).next().unwrap_or_default();
            path.split('/').filter(|segment| matches!(*segment, "." | "..")).count()
        };
        let url = self.fill(template, Escape::Url, scope)?;
        let written = template.render(|_, _| Ok("value".to_owned()))?;
        if dot_segments(&url) > dot_segments(&written) {
            return Err(Unfilled::Refused("a value of `.` or `..` would change the path of a lookup's URL".to_owned()));
        }
        Ok(url)
    }

    fn word(&self, template: &Template, scope: Scope) -> Result<Word, Unfilled> {
        let piece = |part: &Part| match part {
            Part::Text(text) => Ok(Piece::Text(text.clone())),
            Part::Hole(pointer) => self.present(pointer, scope).map(Piece::Value),
        };
        template.parts().iter().map(piece).collect()
    }

    pub(super) fn present(&self, pointer: &Pointer, scope: Scope) -> Result<Value, Unfilled> {
        let value = self.read(pointer.as_str(), scope).map_err(Unfilled::Undecided)?;
        value.map(|value| value.into_owned()).ok_or_else(|| Unfilled::Missing(pointer.to_string()))
    }

    pub(super) fn extract(&self, extraction: &Extraction, scope: Scope) -> Result<Value, Unfilled> {
        let (from, capture, default) = match extraction {
            Extraction::Template(template) => return self.fill(template, Escape::Nothing, scope).map(Value::from),
            Extraction::Read { from, capture, default } => (from, capture, default),
        };
        let mut values = from.iter().filter_map(|pointer| self.read(pointer.as_str(), scope).transpose());
        let first = values.next().transpose().map_err(Unfilled::Undecided)?;
        let cut = first.and_then(|value| match capture {
            Some(regex) => regex.capture(&as_text(&value)).map(Value::from),
            None => Some(value.into_owned()),
        });
        let names = || from.iter().map(Pointer::as_str).collect::<Vec<_>>().join(" or ");
        cut.or_else(|| default.as_ref().map(|literal| literal.value())).ok_or_else(|| Unfilled::Missing(names()))
    }

    pub(super) fn invocation(
        &self,
        command: &Command,
        default_cwd: &str,
        scope: Scope,
    ) -> Result<Invocation, Unfilled> {
        let words = command.argv.iter().map(|word| self.word(word, scope)).collect::<Result<Vec<_>, _>>()?;
        let CommandLine { argv, shown } = script::command_line(&words).map_err(Unfilled::Refused)?;
        let cwd = match &command.cwd {
            Some(cwd) => path::normalize(&self.fill(cwd, Escape::Nothing, scope)?, default_cwd, self.sources.home()),
            None => default_cwd.to_owned(),
        };
        Ok(Invocation { argv, shown, cwd, timeout: command.timeout, background: false })
    }
}
