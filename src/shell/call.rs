//! What is known about each call of a line.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::arguments::Arguments;
use super::file_use::FileUse;
use super::word::{Gap, Word};
use crate::value::pointer;

/// What `/call` holds.
pub const CALL_FIELDS: &[&str] = &[
    "text",
    "program",
    "args",
    "operands",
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
    "code",
    "stdin",
    "remote",
    "piped_to",
    "shown",
    "own_jobs",
    "inert",
];

const SYSTEM_FOLDERS: [&str; 6] = ["/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin"];

/// The variables that a line has exported. One that is marked for export but has no value yet is `None`.
pub type Exported = Rc<BTreeMap<Rc<str>, Option<Rc<Word>>>>;

/// Where a shell or an interpreter gets what it runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScriptOrigin {
    Text,
    File,
    Input,
}

/// Where a call's standard output goes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Destination {
    /// To the tool's output.
    #[default]
    Shown,
    /// Into a file or a substitution.
    Taken,
    /// Into the pipe with this number.
    Pipe(usize),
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
    /// If the line succeeded, this call ran and succeeded.
    pub passes_with_line: bool,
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
    pub(super) exported: Exported,
    /// The hosts and containers that it runs in, outermost first.
    pub(super) machines: Rc<[Word]>,
    /// A wrapper whose words it shares may or may not start it, as in `pnpm prisma`.
    pub(super) implied: bool,
    pub(super) script: Option<ScriptOrigin>,
    /// What an interpreter is given to run.
    pub(super) code: Option<Word>,
    /// The calls whose output this call runs as code.
    pub(super) code_from: Vec<Range<usize>>,
    pub(super) input: Option<Rc<Word>>,
    pub(super) input_pipe: Option<usize>,
    pub(super) destination: Destination,
    /// The calls that its output passes through.
    pub(super) piped_to: Vec<usize>,
    /// What comes out of the last of them reaches the tool's output.
    pub(super) shown: bool,
    pub(super) lone: bool,
    /// The line starts a background job.
    pub(super) line_has_jobs: bool,
    /// Something earlier in the line may have changed what the name runs.
    pub(super) tainted: bool,
    /// Stands for the part of a line that was too large to read, so it could be any call.
    pub unread: bool,
}

impl Call {
    /// The `/call` document, less what needs the other calls. Parts known only at run time stay as they were written.
    pub fn to_json(&self) -> Value {
        let env: Map<_, _> = self.settings().map(|(name, value)| (name.to_owned(), json!(value.shown()))).collect();
        let machines: Vec<_> = self.machines.iter().map(Word::shown).collect();
        let undeclared = self.arguments.options.iter().filter(|option| !option.declared);
        let mut document = json!({
            "text": self.text,
            "program": self.program,
            "args": self.operands().map(Word::shown).collect::<Vec<_>>(),
            "operands": self.operands().map(Word::shown).collect::<Vec<_>>().join(" "),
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
            "script": self.script.map(|origin| match origin {
                ScriptOrigin::Text => "text",
                ScriptOrigin::File => "file",
                ScriptOrigin::Input => "input",
            }),
            "code": self.code.as_ref().map(Word::shown),
            "stdin": self.input.as_deref().map(Word::shown),
            "remote": match machines.as_slice() {
                [] => Value::Null,
                [only] => json!(only),
                several => json!(several),
            },
            "shown": self.shown,
            "own_jobs": self.line_has_jobs && self.operands().next().is_some() && self.operands().all(names_a_job),
            "inert": self.arguments.inert.is_some(),
        });
        if let Some(fields) = document.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        document
    }

    /// What the calls earlier in its pipeline are told of it.
    pub(super) fn summary(&self) -> Value {
        let args: Vec<_> = self.operands().map(Word::shown).collect();
        json!({ "program": self.program, "args": args, "options": self.options() })
    }

    /// What the line exported and then the call's own prefixes, so the last of a name is the one that counts.
    fn settings(&self) -> impl Iterator<Item = (&str, &Word)> {
        let exported = self.exported.iter().filter_map(|(name, value)| Some((&**name, value.as_deref()?)));
        exported.chain(self.env.iter().map(|(name, value)| (name.as_str(), value)))
    }

    pub fn is_remote(&self) -> bool {
        !self.machines.is_empty()
    }

    /// Whether the line surely runs it on this machine, rather than handing it to a call that already stands for it.
    pub fn is_own(&self) -> bool {
        !self.is_remote() && !self.implied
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
                    _ => {
                        options.insert(name.clone(), value);
                    }
                }
            }
        }
        options
    }

    /// Whether the part of `to_json` at `pointer` is known only at run time.
    pub fn unknown_at(&self, pointer: &str) -> bool {
        let mut keys = pointer.split('/').skip(1).map(pointer::unescape);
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
            "env" => match key {
                Some(key) => {
                    self.settings().filter(|(name, _)| *name == key).last().is_some_and(|(_, it)| it.has_gap())
                }
                // An exported token says nothing of most of the calls that follow it.
                None => self.env.iter().any(|(_, value)| value.has_gap()),
            },
            "remote" => self.machines.iter().any(Word::has_gap),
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
            Some(Gap::Options | Gap::Unlisted) => word.pieces.len() == 1,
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
        Some(index) if position < index => word.may_split(),
        Some(index) if position > index => false,
        _ => word.literal().is_none(),
    })
}

fn names_a_job(word: &Word) -> bool {
    matches!(word.pieces.as_slice(), [only] if only.gap() == Some(Gap::Job))
        || word.literal().is_some_and(|text| text.starts_with('%'))
}
