//! What the user said and answered.

use chrono::{DateTime, SecondsFormat, Utc};
use sha2::{Digest, Sha256};

use crate::ticket::Evidence;
use crate::value::text::clip;

/// How much of the agent's message is kept beside the words that answer it, in characters. It must reach back to
/// the options behind an answer such as "2".
const AGENT_TAIL: usize = 2000;
const PASSED_OVER_ITEMS: usize = 24;
const PASSED_OVER_LENGTH: usize = 4000;

// Reasons to pass text over that every client has.
pub const BRIEF: &str = "a brief that another agent wrote";
pub const HOOK_TEXT: &str = "text from a hook";
pub const REWOUND: &str = "words that were rewound";

/// The user's side of a session tree.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Conversation {
    /// Oldest first.
    pub turns: Vec<Turn>,
    /// A sample of the newest text that only looks like the user's, so that a deny can say what was nearly enough.
    pub passed_over: Vec<PassedOver>,
}

impl Conversation {
    pub fn said(&self) -> impl DoubleEndedIterator<Item = &Said> {
        self.turns.iter().filter_map(Turn::said)
    }

    pub fn answers(&self) -> impl DoubleEndedIterator<Item = &Answer> {
        self.turns.iter().filter_map(|turn| if let Turn::Answer(answer) = turn { Some(answer) } else { None })
    }

    /// Notes text that does not count. Only the first few are kept.
    pub fn pass_over(&mut self, text: &str, why: &'static str) {
        if self.passed_over.len() < PASSED_OVER_ITEMS && !text.trim().is_empty() {
            self.passed_over.push(PassedOver { text: clip(text, PASSED_OVER_LENGTH).into_owned(), why });
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Turn {
    Said(Said),
    Answer(Answer),
}

impl Turn {
    pub fn said(&self) -> Option<&Said> {
        match self {
            Self::Said(said) => Some(said),
            Self::Answer(_) => None,
        }
    }

    pub fn evidence(&self) -> &Evidence {
        match self {
            Self::Said(said) => &said.evidence,
            Self::Answer(answer) => &answer.evidence,
        }
    }
}

/// Text that is not the user's standing word.
#[derive(Debug, Clone, PartialEq)]
pub struct PassedOver {
    pub text: String,
    /// What it is instead, as a noun phrase: "a task notification".
    pub why: &'static str,
}

/// Words that the user typed.
#[derive(Debug, Clone, PartialEq)]
pub struct Said {
    /// The quote is the words, with any paste still inside its `<pasted_content>` tags.
    pub evidence: Evidence,
    /// The end of the agent's message that this directly answers.
    pub after_agent: Option<String>,
}

impl Said {
    pub fn new(source: &str, words: &str, said_at: Option<DateTime<Utc>>, after_agent: Option<&str>) -> Self {
        let evidence = Evidence {
            id: words_id(said_at, words),
            source: source.to_owned(),
            quote: words.to_owned(),
            said_at,
            detail: String::new(),
        };
        let mut said = Self { evidence, after_agent: None };
        if let Some(message) = after_agent {
            said.answers(message);
        }
        said
    }

    /// Records the agent's message that these words reply to.
    pub fn answers(&mut self, message: &str) {
        let message = message.trim();
        self.evidence.detail = format!("the agent's message it answers ends: {}", tail(message, AGENT_TAIL));
        self.after_agent = Some(tail(message, AGENT_TAIL).to_owned());
    }
}

/// Ids are stored in tickets, so the time is spelled as it always has been: `+00:00`, with six fraction digits or none.
fn words_id(said_at: Option<DateTime<Utc>>, words: &str) -> String {
    let time = said_at.map(|at| {
        let digits = if at.timestamp_subsec_micros() == 0 { SecondsFormat::Secs } else { SecondsFormat::Micros };
        at.to_rfc3339_opts(digits, false)
    });
    let digest = Sha256::new().chain_update(time.unwrap_or_default()).chain_update("|").chain_update(words).finalize();
    let hex: String = digest.iter().take(6).map(|byte| format!("{byte:02x}")).collect();
    format!("words:{hex}")
}

fn tail(text: &str, limit: usize) -> &str {
    if text.len() <= limit {
        return text;
    }
    text.char_indices().rev().nth(limit - 1).and_then(|(start, _)| text.get(start..)).unwrap_or(text)
}

/// One option of a question.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Choice {
    pub label: String,
    pub description: String,
}

/// The user's answer to one question. The agent wrote the question and the options; only `typed` is the user's wording.
#[derive(Debug, Clone, PartialEq)]
pub struct Answer {
    pub evidence: Evidence,
    pub question: String,
    pub options: Vec<Choice>,
    /// The labels picked.
    pub chosen: Vec<String>,
    pub typed: String,
}

impl Answer {
    /// From a dialog's result, where `answer` is one string: a label, labels joined by `", "`, or typed text.
    pub fn new(
        id: impl Into<String>,
        source: impl Into<String>,
        said_at: Option<DateTime<Utc>>,
        question: impl Into<String>,
        options: Vec<Choice>,
        answer: &str,
        notes: &str,
    ) -> Self {
        let (mut chosen, rest) = leading_labels(answer, &options);
        if chosen.is_empty() {
            chosen.extend(numbered_label(answer, &options));
        }
        let quote = join_lines([answer, notes]);
        let evidence = Evidence { id: id.into(), source: source.into(), quote, said_at, detail: String::new() };
        Self { evidence, question: question.into(), options, chosen, typed: join_lines([rest, notes]) }.described("")
    }

    /// Fills in the evidence's detail: `context`, then the question, the options and what was typed.
    pub fn described(mut self, context: &str) -> Self {
        self.evidence.detail = join_lines([context, &self.description()]);
        self
    }

    /// What the question stands on, such as a board's card.
    pub fn context(&self) -> &str {
        self.evidence.detail.strip_suffix(&self.description()).unwrap_or_default()
    }

    fn description(&self) -> String {
        let mut lines = vec![format!("question: {}", self.question)];
        for Choice { label, description } in &self.options {
            let state = if self.chosen.contains(label) { "chosen" } else { "shown" };
            let colon = if description.is_empty() { "" } else { ": " };
            lines.push(format!("option ({state}) {label}{colon}{description}"));
        }
        if !self.typed.is_empty() {
            lines.push(format!("typed: {}", self.typed));
        }
        lines.join("\n")
    }
}

pub fn join_lines<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

/// The labels that `answer` starts with, and the text after them. The longest wins, as a label can hold a comma.
fn leading_labels<'a>(answer: &'a str, options: &[Choice]) -> (Vec<String>, &'a str) {
    let mut chosen = Vec::new();
    let mut rest = answer;
    loop {
        let unpicked = options.iter().map(|option| &option.label).filter(|label| !chosen.contains(*label));
        let fitting = unpicked.filter(|label| !label.is_empty()).filter_map(|label| {
            let after = rest.strip_prefix(label.as_str())?;
            Some((label, if after.is_empty() { after } else { after.strip_prefix(", ")? }))
        });
        let Some((label, after)) = fitting.max_by_key(|(label, _)| label.len()) else { return (chosen, rest) };
        chosen.push(label.clone());
        rest = after;
    }
}

/// "2" and "2, but quietly" pick the second option; "2 more things" and "2.5" do not.
fn numbered_label(answer: &str, options: &[Choice]) -> Option<String> {
    let first_word = answer.split_whitespace().next()?;
    let number = first_word.trim_end_matches([',', '.', ')', ':', ';']);
    let stands_apart = number != first_word || first_word == answer.trim();
    let index = number.parse::<usize>().ok().filter(|_| stands_apart)?.checked_sub(1)?;
    options.get(index).map(|option| option.label.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(labels: &[&str], answer: &str, notes: &str) -> Answer {
        let options = labels.iter().map(|label| Choice { label: (*label).into(), description: "why".into() });
        Answer::new("ask:1#0", "ask", None, "Go?", options.collect(), answer, notes)
    }

    #[test]
    fn words_keep_the_ids_that_stored_tickets_have() {
        let at = "2026-01-01T00:00:02Z".parse().ok();
        let said = Said::new("prompt", "Reply \"Deploy finished.\" in that thread.", at, Some("Shall I?"));
        assert_eq!(said.evidence.id, "words:3690de12263b");
        assert_eq!(said.evidence.detail, "the agent's message it answers ends: Shall I?");
    }

    #[test]
    fn an_answer_splits_into_picks_and_typed_text() {
        let labels = ["Okay", "Okay, don't post", "Edit"];
        for (text, notes, chosen, typed) in [
            ("Okay", "", &["Okay"][..], ""),
            ("Okay, don't post", "", &["Okay, don't post"], ""),
            ("Okay, Edit, and hurry", "", &["Okay", "Edit"], "and hurry"),
            ("Okay then", "", &[], "Okay then"),
            ("Edit", "shorter", &["Edit"], "shorter"),
            ("3", "", &["Edit"], "3"),
            ("3, too risky", "", &["Edit"], "3, too risky"),
            ("1 more thing", "", &[], "1 more thing"),
            ("7", "", &[], "7"),
            ("", "", &[], ""),
        ] {
            let answer = answer(&labels, text, notes);
            assert_eq!(answer.chosen, chosen, "{text}");
            assert_eq!(answer.typed, typed, "{text}");
        }
    }

    #[test]
    fn the_detail_shows_what_was_offered() {
        let evidence = answer(&["Yes", "No"], "Yes", "").evidence;
        assert_eq!(evidence.quote, "Yes");
        assert_eq!(evidence.detail, "question: Go?\noption (chosen) Yes: why\noption (shown) No: why");
    }
}
