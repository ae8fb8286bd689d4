//! What is known about each call of a line.

use std::ops::Range;

use serde_json::{Map, Value, json};

use super::arguments::Arguments;
use super::files::FileUse;
use super::word::{Gap, Word};

/// What `/call` holds.
pub const CALL_FIELDS: &[&str] = &[
    "text",
    "program",
    "args",
    "options",
    "env",
    "wrappers",
    "cwd",
    "literal",
    "runs_once",
    "words",
    "line",
    "respelled",
    "lone",
    "undeclared",
    "background",
    "dashes",
    "script",
];

const SYSTEM_FOLDERS: [&str; 6] = ["/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin"];

#[derive(Clone, Debug, Default)]
pub struct Line {
    /// In the order they start: a substitution before its call, and a wrapper before what it wraps.
    pub calls: Vec<Call>,
    /// Why some of the line was not understood.
    pub unparsed: Option<String>,
}

/// One simple command. A bare assignment or redirect is a call with no words.
#[derive(Clone, Debug, Default)]
pub struct Call {
    /// The call's words as written, without assignments, wrappers or redirects.
    pub text: String,
    /// Where `text` is in the line, if replacing those bytes replaces exactly this call.
    pub span: Option<Range<usize>>,
    /// The lower-case basename, unless only running the line would tell.
    pub program: Option<String>,
    pub cwd: Option<String>,
    pub files: Vec<FileUse>,
    /// If the line failed, this call failed or never ran.
    pub decides_exit: bool,
    pub runs_once: bool,
    /// A loop may run it more often than the line lists it.
    pub in_loop: bool,
    /// The call is a guess from the words of text that was not understood.
    pub guessed: bool,
    pub background: bool,
    /// The programs that start this one, outermost first.
    pub wrappers: Vec<String>,
    pub(super) words: Vec<Word>,
    pub(super) arguments: Arguments,
    pub(super) env: Vec<(String, Word)>,
    pub(super) fed_by: Vec<Range<usize>>,
    /// Where a shell gets its commands: `text`, `file` or `input`.
    pub(super) script: Option<&'static str>,
    pub(super) lone: bool,
    /// Something earlier in the line may have changed what the name runs.
    pub(super) tainted: bool,
    /// Stands for the part of a line that was too large to read, so it could be any call.
    pub unread: bool,
}

impl Call {
    /// The `/call` document. Parts known only at run time stay as they were written.
    pub fn to_json(&self) -> Value {
        let env: Map<_, _> = self.env.iter().map(|(name, value)| (name.clone(), json!(value.shown()))).collect();
        let undeclared = self.arguments.options.iter().filter(|option| !option.declared);
        let mut document = json!({
            "text": self.text,
            "program": self.program,
            "args": self.operands().map(Word::shown).collect::<Vec<_>>(),
            "options": self.options(),
            "env": env,
            "wrappers": self.wrappers,
            "cwd": self.cwd,
            "literal": self.is_literal(),
            "runs_once": self.runs_once,
            "words": self.words.iter().map(Word::shown).collect::<Vec<_>>(),
            "line": self.words.iter().skip(1).map(Word::quoted).collect::<Vec<_>>().join(" "),
            "respelled": self.words.iter().any(|word| word.respelled),
            "lone": self.lone,
            "undeclared": undeclared.map(|option| option.written()).collect::<Vec<_>>(),
            "background": self.background,
            "dashes": self.arguments.dashes.is_some(),
            "script": self.script,
        });
        if let Some(fields) = document.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        document
    }

    fn options(&self) -> Map<String, Value> {
        let mut options = Map::new();
        for option in &self.arguments.options {
            for name in &option.names {
                let value = option.value.as_ref().map_or(Value::Bool(true), |value| json!(value.shown()));
                match (options.get_mut(name), &value) {
                    (Some(Value::Array(values)), Value::String(_)) => values.push(value),
                    (Some(first @ Value::String(_)), Value::String(_)) => *first = json!([first.take(), value]),
                    (Some(_), Value::Bool(_)) => {}
                    _ => drop(options.insert(name.clone(), value)),
                }
            }
        }
        options
    }

    /// Whether the part of `to_json` at `pointer` is known only at run time.
    pub fn unknown_at(&self, pointer: &str) -> bool {
        let mut keys = pointer.split('/').skip(1).map(|key| key.replace("~1", "/").replace("~0", "~"));
        let (field, key) = (keys.next().unwrap_or_default(), keys.next());
        let index = key.as_deref().and_then(|key| key.parse().ok());
        match field.as_str() {
            _ if self.unread => true,
            "program" => self.program.is_none() && !self.words.is_empty(),
            "cwd" => self.cwd.is_none(),
            "args" => is_unknown_among(self.operands(), index),
            "words" => is_unknown_among(self.words.iter(), index),
            "options" => {
                let mut options =
                    self.arguments.options.iter().filter(|option| key.as_ref().is_none_or(|key| option.is(key)));
                options.any(|option| option.value.as_ref().is_some_and(|value| value.literal().is_none()))
                    || key.is_none_or(|key| !self.has_flag(&key))
                        && self.hidden_options(self.arguments.subcommand_words).is_some()
            }
            "env" => self.env.iter().any(|(name, value)| key.as_ref().is_none_or(|key| key == name) && value.has_gap()),
            _ => false,
        }
    }

    /// The operands, subcommand words included. `None` is one with a wildcard or a part known only at run time.
    pub fn args(&self) -> Vec<Option<&str>> {
        self.operands().map(Word::literal).collect()
    }

    /// Every word of the call, the program first, in the same form as `args`.
    pub fn words(&self) -> Vec<Option<&str>> {
        self.words.iter().map(Word::literal).collect()
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.arguments.options.iter().any(|option| {
            let written = option.written();
            let is_abbreviation = || {
                let rest = flag.strip_prefix(written).filter(|_| written.starts_with("--") && written.len() > 2);
                rest.is_some_and(|rest| !rest.starts_with('-'))
            };
            // Without an entry for the program, `-name` was taken for a cluster.
            let is_whole_word = || self.words.get(option.position).and_then(Word::literal) == Some(flag);
            option.is(flag) || is_whole_word() || !option.declared && is_abbreviation()
        })
    }

    /// Whether the name alone says what runs, so that a policy may approve the call by it.
    pub fn is_plain(&self) -> bool {
        let path = self.words.first().and_then(Word::literal);
        let is_usual =
            path.is_some_and(|path| path.rsplit_once('/').is_none_or(|(folder, _)| SYSTEM_FOLDERS.contains(&folder)));
        is_usual && self.env.is_empty() && !self.tainted && !self.guessed && !self.words.iter().any(Word::has_gap)
    }

    pub fn is_literal(&self) -> bool {
        !self.guessed && self.words.iter().all(|word| word.literal().is_some())
    }

    pub(super) fn operands(&self) -> impl Iterator<Item = &Word> {
        self.arguments.operands.iter().filter_map(|position| self.words.get(*position))
    }

    /// A word that may turn out to be options: one that starts with a dash, is named like options, or is unquoted and
    /// stands where options usually do, right after the first `command_words` operands.
    pub(super) fn hidden_options(&self, command_words: usize) -> Option<&Word> {
        let end = self.arguments.dashes.or(self.arguments.wrapped).unwrap_or(self.words.len());
        let operands = self.arguments.operands.iter().take_while(|position| **position < end);
        let mut operands = operands.filter_map(|position| self.words.get(*position)).enumerate().skip(command_words);
        let operand = operands.find(|(index, word)| match word.leading_gap() {
            Some(Gap::Options) => word.pieces.len() == 1,
            Some(Gap::Anything) => word.pieces.len() == 1 && *index == command_words,
            _ => false,
        });
        let unnamed = self.arguments.options.iter().filter(|option| !option.declared && option.value.is_none());
        let mut unnamed = unnamed.filter_map(|option| self.words.get(option.position));
        operand.map(|(_, word)| word).or_else(|| unnamed.find(|word| word.has_gap()))
    }
}

/// A gap that may split into several words also moves those after it.
fn is_unknown_among<'a>(words: impl Iterator<Item = &'a Word>, index: Option<usize>) -> bool {
    words.enumerate().any(|(position, word)| match index {
        Some(index) if position < index => matches!(word.leading_gap(), Some(Gap::Anything | Gap::Options)),
        Some(index) if position > index => false,
        _ => word.literal().is_none(),
    })
}
