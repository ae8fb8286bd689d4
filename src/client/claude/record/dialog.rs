//! What the user typed or picked in a tool call's dialog. It arrives inside the tool's result, beside text that the
//! tool controls, so it is believed only together with the call that it answers.

use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde_json::Value;

use super::envelope::{Proof, words_in};
use super::line::{Block, Field, Line};
use crate::history::{Answer, Choice, Said, Turn};
use crate::ticket::Evidence;

pub(super) const REJECTED: &str = "The user doesn't want to proceed with this tool use.";
pub(super) const THEN_SAID: &str = "the user said:\n";

/// Where a client marks nothing, a rejection is told by its wording, and only these tools cannot print that themselves.
const FIXED_ERRORS: [&str; 5] = ["ExitPlanMode", "Edit", "MultiEdit", "Write", "NotebookEdit"];

#[derive(Debug)]
pub struct DialogInput {
    pub call_id: String,
    at: Option<DateTime<Utc>>,
    content: Content,
}

#[derive(Debug)]
enum Content {
    Rejection { words: String, proof: Proof },
    ApprovalNote(String),
    Answers { result: Value, decider: Decider },
}

/// Who the client says settled the call's permission.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Decider {
    User,
    Config,
    /// Also any source that is new to us.
    Hook,
    Unmarked,
}

impl Decider {
    fn named(source: &str) -> Self {
        match source {
            "" => Self::Unmarked,
            "config" => Self::Config,
            source if source.starts_with("user") => Self::User,
            _ => Self::Hook,
        }
    }
}

struct Given {
    answer: Answer,
    was_skipped: bool,
}

/// What a dialog's input turned out to be.
pub enum Finding {
    Turn(Turn),
    PassedOver(String, &'static str),
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Answered<'a> {
    answers: Field<'a>,
}

fn has_answers(field: Field) -> bool {
    field.holds("\"answers\"")
        && field.object::<Answered>().answers.value().as_object().is_some_and(|answers| !answers.is_empty())
}

impl DialogInput {
    /// Text that every line with a dialog's input holds one of, for skipping the others unparsed.
    pub const MARKS: [&str; 4] = ["\"user_", "\"userFeedback\"", "\"answers\"", "the user said:"];

    pub(super) fn of(line: &Line) -> Option<Self> {
        let permission = line.permission();
        let decider = Decider::named(permission.source.name());
        if decider == Decider::Config {
            return None;
        }
        let is_answered = has_answers(line.tool_use_result);
        let may_hold_input = decider == Decider::User
            || is_answered
            || line.user_feedback.is_present()
            || line.content().holds(THEN_SAID.trim_end());
        if !may_hold_input {
            return None;
        }
        let blocks = line.blocks();
        let result = blocks.iter().find(|block| block.is_result())?;
        let content = if line.user_feedback.is_present() {
            typed_feedback(line, decider)?
        } else if result.is_error.is_true() && decider == Decider::Unmarked {
            rejection_in(result, line.tool_denial_kind.name())?
        } else if !result.is_error.is_true() && is_answered {
            Content::Answers { result: line.tool_use_result.value(), decider }
        } else if decider == Decider::User && permission.decision.name() == "accept" {
            Content::ApprovalNote(note_after_result(&blocks)?)
        } else {
            return None;
        };
        Some(Self { call_id: result.tool_use_id.name().to_owned(), at: line.at(), content })
    }

    pub fn mentions(&self, value: &str) -> bool {
        match &self.content {
            Content::Rejection { words, .. } | Content::ApprovalNote(words) => words.contains(value),
            Content::Answers { result, .. } => {
                self.answers(result).iter().any(|given| given.answer.evidence.detail.contains(value))
            }
        }
    }

    /// Reads the input in the light of its call, which is `None` when that line was not found.
    pub(super) fn settle(&self, call: Option<&Block>) -> Vec<Finding> {
        let tool = call.map_or("", |call| call.name.name());
        let said = |source, words: &str| vec![Finding::Turn(Turn::Said(Said::new(source, words, self.at, None)))];
        match &self.content {
            Content::Rejection { words, proof: Proof::Wording } if !FIXED_ERRORS.contains(&tool) => {
                vec![Finding::PassedOver(words.clone(), "a rejection that the tool could have written itself")]
            }
            Content::Rejection { words, .. } if words.is_empty() => Vec::new(),
            Content::Rejection { words, .. } => {
                said(if tool == "ExitPlanMode" { "plan" } else { Evidence::REJECTION }, words)
            }
            Content::ApprovalNote(words) => said("approval", words),
            Content::Answers { .. } if tool != "AskUserQuestion" => Vec::new(),
            Content::Answers { result, decider } => {
                let objection = why_not_the_users(result, *decider, call);
                let finding = |Given { answer, was_skipped }| match objection {
                    Some(why) => Finding::PassedOver(answer.evidence.detail, why),
                    None if was_skipped => Finding::PassedOver(answer.evidence.detail, "a question that was skipped"),
                    None => Finding::Turn(Turn::Answer(answer)),
                };
                self.answers(result).into_iter().map(finding).collect()
            }
        }
    }

    fn answers(&self, result: &Value) -> Vec<Given> {
        let answer_to = |(index, asked): (usize, &Value)| {
            let question = text(asked.get("question"));
            let choice = |option: &Value| Choice {
                label: text(option.get("label")),
                description: text(option.get("description")),
            };
            let options = items(asked.get("options")).map(choice).collect();
            let given = text(result.get("answers").and_then(|answers| answers.get(&question)));
            let annotation = |key| result.get("annotations")?.get(&question)?.get(key);
            let notes = text(annotation("notes"));
            let was_skipped = annotation("unanswered").is_some_and(|mark| !mark.is_null() && mark != false)
                || (given.is_empty() && notes.is_empty());
            let id = format!("ask:{}#{index}", self.call_id);
            Given { answer: Answer::new(id, "ask", self.at, question, options, &given, &notes), was_skipped }
        };
        items(result.get("questions")).enumerate().map(answer_to).collect()
    }
}

fn items(list: Option<&Value>) -> impl Iterator<Item = &Value> {
    list.and_then(Value::as_array).into_iter().flatten()
}

/// A list reads as the dialog joins several picks.
fn text(value: Option<&Value>) -> String {
    match value {
        Some(Value::String(text)) => text.clone(),
        list => items(list).filter_map(Value::as_str).collect::<Vec<_>>().join(", "),
    }
}

fn why_not_the_users(result: &Value, decider: Decider, call: Option<&Block>) -> Option<&'static str> {
    if decider == Decider::Hook {
        Some("an answer that a hook gave")
    } else if decider != Decider::User && call.is_some_and(|call| has_answers(call.input)) {
        Some("an answer that the agent filled in")
    } else if result.get("afkTimeoutMs").is_some_and(|wait| !wait.is_null()) {
        Some("an answer that a timer gave")
    } else {
        None
    }
}

/// Without `feedbackTyped`, the dialog wrote the feedback itself, often quoting the agent.
fn typed_feedback(line: &Line, decider: Decider) -> Option<Content> {
    let is_users_no = line.tool_denial_kind.name() == "user-rejected" && decider != Decider::Hook;
    if !is_users_no || !line.feedback_typed.is_true() {
        return None;
    }
    Some(Content::Rejection { words: line.user_feedback.text()?.trim().to_owned(), proof: Proof::Marked })
}

fn rejection_in(result: &Block, denial: &str) -> Option<Content> {
    let proof = match denial {
        "user-rejected" => Proof::Marked,
        "" => Proof::Wording,
        _ => return None,
    };
    let error = result.content.joined_text();
    let (_, said) = error.strip_prefix(REJECTED)?.split_once(THEN_SAID)?;
    // What follows the client's own sentence is typed, whatever it looks like.
    Some(Content::Rejection { words: words_in(said, Proof::Marked).ok()?, proof })
}

fn note_after_result(blocks: &[Block]) -> Option<String> {
    let after = blocks.iter().skip_while(|block| !block.is_result()).filter_map(Block::words);
    let parts: Vec<String> = after.filter_map(|block| words_in(&block, Proof::Wording).ok()).collect();
    (!parts.is_empty()).then(|| parts.join("\n"))
}
