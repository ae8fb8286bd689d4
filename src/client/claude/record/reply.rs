//! What the user typed or picked in a tool call's dialog. It arrives inside the tool's result, beside text that the
//! tool controls, so it is believed only together with the call that it answers.

use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde_json::Value;

use super::envelope::words_in;
use super::line::{Block, Field, Line};
use crate::history::{Answer, Choice, Said, Turn};
use crate::ticket::Evidence;

pub(super) const REJECTED: &str = "The user doesn't want to proceed with this tool use.";
pub(super) const THEN_SAID: &str = "the user said:\n";

/// Where a client marks nothing, a rejection is told by its wording, and only these tools cannot print that themselves.
const FIXED_ERRORS: [&str; 5] = ["ExitPlanMode", "Edit", "MultiEdit", "Write", "NotebookEdit"];

#[derive(Debug)]
pub struct Reply {
    pub call_id: String,
    at: Option<DateTime<Utc>>,
    /// Whether the client recorded that a person made the decision.
    vouched: bool,
    content: Content,
}

#[derive(Debug)]
enum Content {
    Rejection(String),
    ApprovalNote(String),
    Answers { result: Value, by_hook: bool },
}

/// What a reply turned out to be.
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

impl Reply {
    /// Text that every line with a reply holds one of, for skipping the others unparsed.
    pub const MARKS: [&str; 4] = ["\"user_", "\"userFeedback\"", "\"answers\"", "the user said:"];

    pub(super) fn of(line: &Line) -> Option<Self> {
        let permission = line.permission();
        let decider = permission.source.name();
        if decider == "config" {
            return None;
        }
        let by_user = decider.starts_with("user");
        let unmarked = decider.is_empty();
        let is_answered = has_answers(line.tool_use_result);
        if !(by_user || is_answered || line.user_feedback.is_present() || line.content().holds(THEN_SAID.trim_end())) {
            return None;
        }
        let blocks = line.blocks();
        let result = blocks.iter().find(|block| block.is_result())?;
        let denial = line.tool_denial_kind.name();
        let (content, vouched) = if line.user_feedback.is_present() {
            // Without `feedbackTyped`, the dialog wrote the feedback itself, often quoting the agent.
            let typed = line.feedback_typed.is_true() && denial == "user-rejected" && (by_user || unmarked);
            (Content::Rejection(line.user_feedback.text().filter(|_| typed)?.trim().to_owned()), true)
        } else if result.is_error.is_true() && unmarked && matches!(denial, "" | "user-rejected") {
            (Content::Rejection(rejection_in(&result.content.joined_text())?), !denial.is_empty())
        } else if !result.is_error.is_true() && is_answered {
            (Content::Answers { result: line.tool_use_result.value(), by_hook: !by_user && !unmarked }, by_user)
        } else if by_user && permission.decision.name() == "accept" {
            (Content::ApprovalNote(note_after_result(&blocks)?), true)
        } else {
            return None;
        };
        Some(Self { call_id: result.tool_use_id.name().to_owned(), at: line.at(), vouched, content })
    }

    pub fn mentions(&self, value: &str) -> bool {
        match &self.content {
            Content::Rejection(words) | Content::ApprovalNote(words) => words.contains(value),
            Content::Answers { result, .. } => {
                self.answers(result).iter().any(|(answer, _)| answer.evidence.detail.contains(value))
            }
        }
    }

    /// Reads the reply in the light of its call, which is `None` when that line was not found.
    pub(super) fn settle(&self, call: Option<&Block>) -> Vec<Finding> {
        let tool = call.map_or("", |call| call.name.name());
        let said = |source, words: &str| vec![Finding::Turn(Turn::Said(Said::new(source, words, self.at, None)))];
        match &self.content {
            Content::Rejection(words) if !self.vouched && !FIXED_ERRORS.contains(&tool) => {
                vec![Finding::PassedOver(words.clone(), "a rejection that the tool could have written itself")]
            }
            Content::Rejection(words) if words.is_empty() => Vec::new(),
            Content::Rejection(words) => said(if tool == "ExitPlanMode" { "plan" } else { Evidence::REJECTION }, words),
            Content::ApprovalNote(words) => said("approval", words),
            Content::Answers { .. } if tool != "AskUserQuestion" => Vec::new(),
            Content::Answers { result, by_hook } => {
                let prefilled = !self.vouched && call.is_some_and(|call| has_answers(call.input));
                let timed_out = result.get("afkTimeoutMs").is_some_and(|wait| !wait.is_null());
                let finding = |(answer, skipped): (Answer, bool)| {
                    let why = match () {
                        () if *by_hook => "an answer that a hook gave",
                        () if prefilled => "an answer that the agent filled in",
                        () if timed_out => "an answer that a timer gave",
                        () if skipped => "a question that was skipped",
                        () => return Finding::Turn(Turn::Answer(answer)),
                    };
                    Finding::PassedOver(answer.evidence.detail, why)
                };
                self.answers(result).into_iter().map(finding).collect()
            }
        }
    }

    /// Each question's answer, and whether it was skipped.
    fn answers(&self, result: &Value) -> Vec<(Answer, bool)> {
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
            let skipped = annotation("unanswered").is_some_and(|mark| !mark.is_null() && mark != false)
                || (given.is_empty() && notes.is_empty());
            let id = format!("ask:{}#{index}", self.call_id);
            (Answer::new(id, "ask", self.at, question, options, &given, &notes), skipped)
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

fn rejection_in(error: &str) -> Option<String> {
    words_in(error.strip_prefix(REJECTED)?.split_once(THEN_SAID)?.1, true).ok()
}

fn note_after_result(blocks: &[Block]) -> Option<String> {
    let after = blocks.iter().skip_while(|block| !block.is_result()).filter_map(Block::words);
    let parts: Vec<String> = after.filter_map(|block| words_in(&block, false).ok()).collect();
    (!parts.is_empty()).then(|| parts.join("\n"))
}
