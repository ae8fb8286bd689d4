//! What a policy writes for one word or one option of a call.

use serde::{Deserialize, Serialize};

use super::answer::{Answer, Doubt};
use crate::pattern::glob::{Glob, Wildcard};
use crate::shell::call::Call;
use crate::shell::word::{Gap, Word};

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub enum WordGlob {
    Text(String),
    Glob(Glob),
}

impl WordGlob {
    /// `[`, `{}` and `\;` are words that commands really have, so they are plain text.
    pub fn new(text: &str) -> Result<WordGlob, String> {
        let is_glob = text.contains(['*', '?'])
            || text.contains('[') && text.contains(']')
            || text.contains('{') && text.contains(',');
        if !is_glob {
            return Ok(WordGlob::Text(text.to_owned()));
        }
        Glob::new(text).map(WordGlob::Glob).map_err(|cause| format!("`{text}` is not a valid glob: {cause}"))
    }

    pub fn as_str(&self) -> &str {
        match self {
            WordGlob::Text(text) => text,
            WordGlob::Glob(glob) => glob.as_str(),
        }
    }

    /// All the words that it matches, unless it has a wildcard.
    pub fn literals(&self) -> Option<Vec<&str>> {
        match self {
            WordGlob::Text(text) => Some(vec![text]),
            WordGlob::Glob(glob) => glob.alternatives().iter().map(Wildcard::literal).collect(),
        }
    }

    pub fn is_match(&self, text: &str) -> bool {
        match self {
            WordGlob::Text(own) => own == text,
            WordGlob::Glob(glob) => glob.is_match(text),
        }
    }

    pub fn test(&self, word: &Word) -> Answer {
        if !word.has_gap() {
            return Ok(self.is_match(&word.shown()));
        }
        let masked: String = word.pieces.iter().map(|it| if it.is_unknown() { "\0" } else { &it.text }).collect();
        if self.is_match(&masked) {
            return Ok(true);
        }
        let (prefix, suffix) = (word.prefix(), word.suffix());
        let ends_fit = match self {
            WordGlob::Text(text) => text.starts_with(prefix) && text.ends_with(suffix),
            WordGlob::Glob(glob) => glob.alternatives().iter().any(|it| it.could_match_around(prefix, suffix)),
        };
        // Marks such as the `+` of a forced refspec are typed, not kept in variables: `"$BRANCH"` is not `+*` or `.`.
        let is_only_marks = !self.as_str().contains(|letter: char| letter.is_alphanumeric() || letter == '/');
        if ends_fit && (!is_only_marks || word.holds(Gap::Unlisted)) { Err(Doubt::about(word)) } else { Ok(false) }
    }
}

/// `-f`, `--force`, a cluster such as `-rf`, or `--mode=GLOB`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Flag {
    name: String,
    value: Option<WordGlob>,
}

impl Flag {
    pub fn new(text: &str) -> Result<Flag, String> {
        if text.len() < 2 || !text.starts_with(['-', '+']) || text.contains(' ') {
            return Err(format!("`{text}` is not one option; write each like `-f` or `--force`"));
        }
        Ok(match text.split_once('=') {
            Some((name, value)) => Flag { name: name.to_owned(), value: Some(WordGlob::new(value)?) },
            None => Flag { name: text.to_owned(), value: None },
        })
    }

    pub fn is_in(&self, call: &Call) -> bool {
        if let Some(wanted) = &self.value {
            let given = call.arguments.options.iter().filter(|option| option.is(&self.name));
            return given.filter_map(|option| option.value.as_ref()).any(|value| wanted.is_match(&value.shown()));
        }
        let is_cluster = self.name.len() > 2 && !self.name.starts_with("--");
        call.has_flag(&self.name)
            || is_cluster && self.name.chars().skip(1).all(|letter| call.has_flag(&format!("-{letter}")))
    }

    /// Whether this is the option that makes the call inert.
    pub fn makes_inert(&self, call: &Call) -> bool {
        let mut inert = call.arguments.options.iter().filter(|option| call.arguments.inert == Some(option.position));
        inert.any(|option| option.is(&self.name))
    }
}
