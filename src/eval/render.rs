//! Filling templates and extracting values. No value reaches a shell, a URL or a glob unescaped.

use serde_json::Value;

use super::scope::Scope;
use super::{Evaluator, Invocation};
use crate::graph::{Command, Extraction};
use crate::pattern::{glob, path};
use crate::shell;
use crate::value::json::as_text;
use crate::value::pointer::{self, Mount, Pointer};
use crate::value::template::Template;
use crate::value::text::clip;

/// Keeps one huge value from drowning a message.
const LONGEST_IN_MESSAGE: usize = 9000;
const SHELLS: [&str; 6] = ["sh", "bash", "zsh", "dash", "ksh", "fish"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Escape {
    Nothing,
    Shell,
    Url,
    Glob,
}

#[derive(Debug)]
pub enum Unfilled {
    /// By its pointer.
    Missing(String),
    Undecided(String),
}

impl Unfilled {
    pub fn cause(self) -> String {
        match self {
            Self::Missing(pointer) => format!("{pointer} is missing"),
            Self::Undecided(cause) => cause,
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
                Escape::Url => percent_encode(&as_text(&value)),
                Escape::Shell => shell_words(&value, before),
            })
        })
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
        let mut argv: Vec<String> = Vec::new();
        for word in &command.argv {
            argv.push(self.fill(word, if is_script_next(&argv) { Escape::Shell } else { Escape::Nothing }, scope)?);
        }
        let cwd = match &command.cwd {
            Some(cwd) => path::normalize(&self.fill(cwd, Escape::Nothing, scope)?, default_cwd, self.sources.home()),
            None => default_cwd.to_owned(),
        };
        Ok(Invocation { argv, cwd, timeout: command.timeout })
    }
}

/// Whether the next word is the script of a `sh -c`.
fn is_script_next(argv: &[String]) -> bool {
    let is_shell = |word: &String| SHELLS.contains(&word.rsplit('/').next().unwrap_or_default());
    let is_script_flag = |word: &String| word.starts_with('-') && !word.starts_with("--") && word.contains('c');
    let mut after_flag =
        argv.iter().skip_while(|word| !is_shell(word)).skip_while(|word| !is_script_flag(word)).peekable();
    after_flag.peek().is_some() && after_flag.all(|word| word.starts_with('-'))
}

/// The value as shell words that stay text wherever the template puts them, inside its own quotes too.
pub fn shell_words(value: &Value, before: &str) -> String {
    let quote = open_quote(before);
    let words = match value {
        Value::Array(items) if quote.is_none() => {
            items.iter().map(|item| shell::quote(&as_text(item)).into_owned()).collect::<Vec<_>>().join(" ")
        }
        other => shell::quote(&as_text(other)).into_owned(),
    };
    quote.map_or_else(|| words.clone(), |quote| format!("{quote}{words}{quote}"))
}

pub fn is_quoted(before: &str) -> bool {
    open_quote(before).is_some()
}

/// The quote that is open at the end of this shell text. A `$(` starts afresh, even between double quotes.
fn open_quote(text: &str) -> Option<char> {
    let mut open: Vec<char> = Vec::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match (open.last(), character) {
            (Some('\''), '\'') | (Some('"'), '"') | (Some('('), ')') => _ = open.pop(),
            (Some('\''), _) => {}
            (_, '\\') => _ = characters.next(),
            (_, '$') if characters.next_if_eq(&'(').is_some() => open.push('('),
            (None | Some('('), '\'' | '"' | '(') => open.push(character),
            _ => {}
        }
    }
    open.pop().filter(|last| *last != '(')
}

fn percent_encode(text: &str) -> String {
    let encode = |byte: u8| match byte {
        b'-' | b'.' | b'_' | b'~' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    text.bytes().map(encode).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_one_word_in_any_quoting() {
        let value = Value::from("$(id) \"x\"");
        assert_eq!(shell_words(&value, "echo "), "'$(id) \"x\"'");
        assert_eq!(shell_words(&value, "echo \"a "), "\"'$(id) \"x\"'\"");
        assert_eq!(shell_words(&value, "echo 'a \\"), "''$(id) \"x\"''");
        assert_eq!(shell_words(&value, "echo \"$(cat "), "'$(id) \"x\"'");
        assert_eq!(shell_words(&value, "echo \"$(date) \\\" "), "\"'$(id) \"x\"'\"");
    }

    #[test]
    fn only_a_shells_script_is_quoted() {
        let next = |line: &str| is_script_next(&line.split(' ').map(String::from).collect::<Vec<_>>());
        assert!(next("sh -c") && next("env /bin/bash -e -lc") && next("sh -c --"));
        assert!(!next("sh -c script") && !next("grep -c") && !next("sh"));
    }
}
