//! A session as a list of what was said and done. Every client's record but Claude Code's is read into one.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;

use chrono::{DateTime, Utc};
use serde_json::Value;

use super::tools::Translation;
use super::wire::{self, text};
use crate::history::{Answer, Choice, Delivery, Outcome, PastCall, REWOUND};
use crate::value::json::parse_leniently;
use crate::value::text::clip;

/// How much of a call's output is kept, in characters.
const LONGEST_RESULT: usize = 64 << 10;

pub type Time = Option<DateTime<Utc>>;

#[derive(Debug)]
pub enum Item {
    Words {
        text: String,
        delivery: Delivery,
    },
    Answer(Box<Answer>),
    /// Recorded as the user's, but not shown to be.
    LookAlike {
        text: String,
        why: &'static str,
    },
    Agent(String),
    Call(Box<PastCall>),
}

#[derive(Debug)]
pub struct Entry {
    pub at: Time,
    pub item: Item,
}

pub struct Question<'q> {
    /// Names it among all of the session's.
    pub id: String,
    pub text: &'q str,
    /// All that the agent offered. An answer that is none of these is taken for the user's own typed words.
    pub options: Vec<Choice>,
}

/// Who made a call, and where.
#[derive(Clone, Copy, Default)]
pub struct Caller<'c> {
    pub cwd: &'c str,
    pub agent: Option<&'c str>,
}

#[derive(Debug, Default)]
pub struct Timeline {
    pub session: String,
    pub started: Time,
    /// Oldest first.
    pub entries: Vec<Entry>,
    /// Where the parts of each call are among the entries.
    calls: HashMap<String, Range<usize>>,
    answered: HashSet<String>,
}

impl Timeline {
    pub fn push(&mut self, at: Time, item: Item) {
        self.entries.push(Entry { at, item });
    }

    pub fn words(&mut self, at: Time, text: &str, delivery: Delivery) {
        if !text.trim().is_empty() {
            self.push(at, Item::Words { text: text.to_owned(), delivery });
        }
    }

    pub fn look_alike(&mut self, at: Time, text: &str, why: &'static str) {
        self.push(at, Item::LookAlike { text: text.to_owned(), why });
    }

    pub fn agent(&mut self, at: Time, text: &str) {
        if !text.trim().is_empty() {
            self.push(at, Item::Agent(text.to_owned()));
        }
    }

    /// `answer` is labels joined by `", "`, or typed text. One that is written again is not given again.
    pub fn answer(&mut self, at: Time, question: Question, answer: &str, note: &str) {
        let Question { id, text, options } = question;
        let is_blank = answer.trim().is_empty() && note.trim().is_empty();
        if !is_blank && self.answered.insert(id.clone()) {
            let answer = Answer::new(format!("ask:{id}"), "ask", at, text, options, answer, note);
            self.push(at, Item::Answer(Box::new(answer)));
        }
    }

    /// Takes back what the user said in these entries. The calls stay: they did run.
    pub fn withdraw_words(&mut self, positions: Range<usize>) {
        for entry in self.entries.iter_mut().take(positions.end).skip(positions.start) {
            let text = match &entry.item {
                Item::Words { text, .. } => text.clone(),
                Item::Answer(_) | Item::Agent(_) => String::new(),
                Item::LookAlike { .. } | Item::Call(_) => continue,
            };
            entry.item = Item::LookAlike { text, why: REWOUND };
        }
    }

    /// A call that is already there is left as it is.
    pub fn start_call(&mut self, at: Time, id: &str, translation: Translation, caller: Caller) {
        if self.calls.contains_key(id) {
            return;
        }
        let first = self.entries.len();
        for call in translation.into_calls() {
            let past = PastCall {
                id: id.to_owned(),
                tool: call.tool,
                input: call.input,
                cwd: caller.cwd.to_owned(),
                agent: caller.agent.map(str::to_owned),
                started: at,
                ..PastCall::default()
            };
            self.push(at, Item::Call(Box::new(past)));
        }
        self.calls.insert(id.to_owned(), first..self.entries.len());
    }

    /// The first outcome that is known stands.
    pub fn finish_call(&mut self, at: Time, id: &str, outcome: Outcome, result: &str) {
        let Some(parts) = self.calls.get(id).and_then(|range| self.entries.get_mut(range.clone())) else { return };
        for part in parts {
            if let Item::Call(call) = &mut part.item
                && matches!(call.outcome, Outcome::Pending | Outcome::Inconclusive)
            {
                call.result_text = clip(result, LONGEST_RESULT).into_owned();
                call.response = wire::response(&call.tool, call.result_text.as_str().into());
                call.outcome = outcome;
                call.finished = at;
            }
        }
    }
}

/// Options that are strings, or tables with a `label` and a `description`.
pub fn choices(options: &[Value]) -> Vec<Choice> {
    let choice = |option: &Value| Choice {
        label: option.as_str().unwrap_or(text(option, "/label")).to_owned(),
        description: text(option, "/description").to_owned(),
    };
    options.iter().map(choice).collect()
}

/// A `timestamp` field, as RFC 3339 or in milliseconds.
pub fn time_of(line: &Value) -> Time {
    match line.get("timestamp")? {
        Value::String(text) => text.parse().ok(),
        millis => DateTime::from_timestamp_millis(millis.as_i64()?),
    }
}

/// The JSON lines among a file's first `length` bytes that hold one of `marks`, or all when there is none. A missing
/// file has no lines, and a line that is half written is passed over.
pub fn json_lines(path: &Path, length: u64, marks: &[&str]) -> io::Result<impl Iterator<Item = io::Result<Value>>> {
    let file = match path.metadata() {
        Ok(found) if found.is_file() => Some(File::open(path)?),
        Ok(_) => return Err(io::Error::other(format!("{} is not a file", path.display()))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let finders: Vec<_> = marks.iter().map(|mark| memchr::memmem::Finder::new(mark).into_owned()).collect();
    let lines = file.into_iter().flat_map(move |file| BufReader::new(file.take(length)).split(b'\n'));
    Ok(lines.filter_map(move |line| match line {
        Ok(line) if finders.is_empty() || finders.iter().any(|finder| finder.find(&line).is_some()) => {
            parse_leniently(&line).ok().map(Ok)
        }
        Ok(_) => None,
        Err(error) => Some(Err(error)),
    }))
}

pub fn first_line(path: &Path) -> Option<Value> {
    json_lines(path, u64::MAX, &[]).ok()?.next()?.ok()
}
