//! Confirming one whole call: its code, the line that allows it, and the record of its denial.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::action::{Action, Place};
use super::canonical::{self, Keys};
use super::time;

/// The kind and the rule of the ticket that `allow CODE` mints.
pub const KIND: &str = "capt-hook.confirm";
pub const RULE: &str = "confirmed";

const CODE_DIGITS: usize = 6;

/// Stands for a call's tool, folder and input.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CallDigest(String);

impl CallDigest {
    pub fn new(tool: &str, folder: &str, input: &Value) -> Self {
        Self(canonical::digest(&canonical::to_string(&json!([tool, folder, input]), Keys::Sorted), 32))
    }

    /// Short enough to type, and so short enough for an agent to find a second call that has it.
    pub fn code(&self) -> &str {
        self.0.get(..CODE_DIGITS).unwrap_or_default()
    }

    pub fn action(&self) -> Action {
        let place = Place(vec![("code".to_owned(), self.code().to_owned())]);
        let payload = [("call".to_owned(), self.0.as_str().into())].into_iter().collect();
        Action { kind: KIND.to_owned(), place, payload, summary: String::new() }
    }
}

/// An attempt at a confirmable call, from its first denial on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub digest: CallDigest,
    pub answer: AttemptAnswer,
    /// The call's id. Empty when the event carried none.
    pub call: String,
    pub agent: String,
    /// Whether it was stopped at `PermissionRequest`, and so not before the dialog was due.
    pub at_dialog: bool,
    /// The call, in a line for people.
    pub subject: String,
    #[serde(with = "time")]
    pub at: DateTime<Utc>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AttemptAnswer {
    Denied,
    /// A ticket lifted it, so the next attempt is a first one again. That also uses up this `allow CODE` line.
    Lifted {
        line: Option<String>,
    },
    /// The user was shown the dialog, and these were their newest words by then.
    Asked {
        newest_words: Option<String>,
    },
}

/// The code in a line that says `allow CODE` and nothing else. Case, backticks and a full stop do not matter.
pub fn allowed_code(line: &str) -> Option<String> {
    let line = line.replace('`', "").to_lowercase();
    let words: Vec<&str> = line.trim().trim_end_matches(['.', '。']).split_whitespace().collect();
    let ["allow", code] = words.as_slice() else { return None };
    (code.len() == CODE_DIGITS && code.chars().all(|digit| digit.is_ascii_hexdigit())).then(|| (*code).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_bare_line_allows() {
        for line in ["allow 7f3a1c", " Allow  `7F3A1C`. ", "`allow 7f3a1c.`", "allow\u{a0}7f3a1c\r"] {
            assert_eq!(allowed_code(line).as_deref(), Some("7f3a1c"), "{line}");
        }
        for line in [
            "do not allow 7f3a1c",
            "allow 7f3a1c?",
            "> allow 7f3a1c",
            "allow 7f3a1c later",
            "allow 7f3a1",
            "allow please",
        ] {
            assert_eq!(allowed_code(line), None, "{line}");
        }
    }
}
