//! Which of the user's words and answers grant an action.

use chrono::{DateTime, Utc};

use super::{Answer, Conversation};
use crate::pattern::matcher::Matcher;
use crate::ticket::{Action, Evidence};

/// What a rule is looking for.
#[derive(Debug, Clone, Copy, Default)]
pub struct Request<'a> {
    /// Any of these will do; with none, anything does.
    pub patterns: &'a [Matcher<'a>],
    /// `false` is the literal reading: pastes are included, and every answer counts.
    pub strict: bool,
    /// A short reply to the question that ended the agent's message is an answer too.
    pub chat: bool,
    /// A revocation or a single use. Evidence at or before it, or with no time, is skipped.
    pub after: Option<DateTime<Utc>>,
    pub action: Option<&'a Action>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Found {
    /// Oldest first.
    pub evidence: Vec<Evidence>,
    /// What nearly counted, newest first.
    pub skipped: Vec<Skipped>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Skipped {
    /// A short excerpt, not yet made safe to print.
    pub quote: String,
    /// A plain phrase for the user, such as "it is negated".
    pub why: String,
}

impl Request<'_> {
    fn finds(&self, evidence: &Evidence, text: &str) -> bool {
        !self.strict
            && self.after.is_none_or(|after| evidence.said_at.is_some_and(|at| at > after))
            && (self.patterns.is_empty() || self.patterns.iter().any(|pattern| pattern.is_match(text)))
    }
}

pub fn said(conversation: &Conversation, request: &Request) -> Found {
    let found = conversation.said().map(|said| &said.evidence).filter(|item| request.finds(item, &item.quote));
    Found { evidence: found.cloned().collect(), skipped: Vec::new() }
}

pub fn answered(conversation: &Conversation, request: &Request) -> Found {
    let found = conversation.answers().map(|answer| &answer.evidence).filter(|item| request.finds(item, &item.detail));
    Found { evidence: found.cloned().collect(), skipped: Vec::new() }
}

pub fn approves(answer: &Answer) -> bool {
    answer.typed.is_empty() && matches!(answer.chosen.as_slice(), [label] if label.eq_ignore_ascii_case("yes"))
}
