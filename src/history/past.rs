//! The questions that a policy can ask about what came before.

use std::ops::ControlFlow;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::conversation::Conversation;
use crate::event::EventKind;
use crate::ticket::Evidence;
use crate::value::text::clip;

const TOUCH_EXCERPT: usize = 500;
/// The longest call or result that a judge is shown, in characters.
const CONTEXT_EXCERPT: usize = 2000;

/// How far back to read in each session.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Window {
    /// This many things that the user and the agent said. Tool calls and their results are not counted.
    Messages(u32),
    /// Back to the user's latest prompt.
    Turn,
    Session,
}

impl Default for Window {
    fn default() -> Self {
        Self::Messages(60)
    }
}

/// How the user's words reached the agent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Delivery {
    Prompt,
    /// The prompt of a run with no person at it, or of one that may have had none.
    Headless,
    /// Typed while the agent worked.
    Steering,
    /// Typed while rejecting a call.
    Rejection,
}

#[derive(Debug, Clone, Copy)]
pub struct Query<'a> {
    pub window: Window,
    /// Text that marks a prompt as written by a tool.
    pub machine: &'a [String],
    /// Whether the prompt of `claude -p` or an SDK caller is the user's.
    pub headless_is_user: bool,
    /// A lane also reads the root from the user's earliest mention of one of these, however far back that is.
    pub mentions: &'a [String],
}

impl Query<'_> {
    /// Why words that the client recorded as the user's do not count here.
    pub fn reason_to_pass_over(&self, words: &str, delivery: Delivery) -> Option<&'static str> {
        if self.machine.iter().any(|marker| !marker.is_empty() && words.contains(marker.as_str())) {
            return Some("a prompt with a machine marker");
        }
        (delivery == Delivery::Headless && !self.headless_is_user).then_some("the prompt of a headless run")
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Outcome {
    Succeeded,
    Failed,
    /// A rule or a hook refused it.
    NeverRan,
    /// The user said no in its dialog.
    Rejected,
    /// It was killed, interrupted or left running, so it may have taken effect.
    Inconclusive,
    /// It has no result yet.
    #[default]
    Pending,
}

impl Outcome {
    /// From 128 on, the command was killed, and may have taken effect.
    pub fn of_exit(code: i64) -> Self {
        match code {
            0 => Self::Succeeded,
            1..128 => Self::Failed,
            _ => Self::Inconclusive,
        }
    }
}

/// An earlier tool call.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PastCall {
    pub id: String,
    pub tool: String,
    pub input: Value,
    /// The result as the agent read it.
    pub result_text: String,
    /// The result as a `PostToolUse` hook would get it.
    pub response: Value,
    pub outcome: Outcome,
    pub cwd: String,
    /// The subagent that made the call.
    pub agent: Option<String>,
    pub started: Option<DateTime<Utc>>,
    pub finished: Option<DateTime<Utc>>,
}

impl PastCall {
    /// A line such as `sed -i … && cargo test` fails after it has written.
    pub fn may_have_written(&self) -> bool {
        self.outcome == Outcome::Succeeded || (self.outcome == Outcome::Failed && self.tool == "Bash")
    }

    /// As an event of this kind would have shown it.
    pub fn payload(&self, kind: EventKind, session: Option<&str>) -> Value {
        let mut payload = json!({
            "hook_event_name": kind.name(),
            "session_id": session,
            "agent_id": self.agent,
            "cwd": self.cwd,
            "tool_name": self.tool,
            "tool_input": self.input,
            "tool_use_id": self.id,
        });
        if let Some(fields) = payload.as_object_mut().filter(|_| !kind.is_gate()) {
            fields.insert("tool_response".to_owned(), self.response.clone());
        }
        payload
    }

    /// What a pattern is tried on.
    pub fn text(&self) -> String {
        format!("{}\n{}", self.input, self.result_text)
    }

    pub fn evidence(&self) -> Evidence {
        Evidence {
            id: format!("touch:{}", self.id),
            source: "touch".to_owned(),
            quote: format!("{} {}", self.tool, clip(&self.input.to_string(), TOUCH_EXCERPT)),
            said_at: self.finished.or(self.started),
            detail: clip(&self.result_text, TOUCH_EXCERPT).into_owned(),
        }
    }
}

/// What the client recorded of one call.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CallRecord {
    /// The agent's message that made it. The calls of one message are made before any of their results is seen.
    pub message: String,
    pub outcome: Outcome,
    /// Whether the user, and not a rule or a hook, let it run.
    pub approved_by_user: bool,
}

/// Context for a judge. Never evidence.
#[derive(Debug, Clone, PartialEq)]
pub struct Message {
    pub from_user: bool,
    pub text: String,
}

impl Message {
    pub fn not_from_user(text: String) -> Self {
        Self { from_user: false, text }
    }

    pub fn call(tool: &str, input: &Value) -> Self {
        Self::not_from_user(format!("[call] {tool} {}", clip(&input.to_string(), CONTEXT_EXCERPT)))
    }

    pub fn result(output: &str) -> Self {
        Self::not_from_user(format!("[result] {}", clip(output, CONTEXT_EXCERPT)))
    }
}

/// Whose calls are read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Whose {
    ThisAgent,
    /// The root session's and all its subagents'.
    Everyone,
}

/// Which session's messages are read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Member {
    Acting,
    Root,
}

/// The past of a session tree. An error is its cause in words; a transcript that is absent is just empty.
pub trait History {
    fn conversation(&self, query: &Query) -> Result<Conversation, String>;

    /// Visits earlier calls of every outcome, newest first.
    /// The call that is being judged is never among them.
    fn touches(
        &self,
        window: Window,
        whose: Whose,
        visit: &mut dyn FnMut(&PastCall) -> ControlFlow<()>,
    ) -> Result<(), String>;

    /// How a call anywhere in the tree ended; `Pending` when it is not found.
    fn outcome(&self, call_id: &str) -> Result<Outcome, String>;

    /// `None` when the call is not found, and in a client that has no dialog and so needs no such record.
    fn record_of(&self, _call_id: &str) -> Result<Option<CallRecord>, String> {
        Ok(None)
    }

    /// The last `count` messages, oldest first.
    fn recent(&self, member: Member, count: usize, tool_results: bool) -> Result<Vec<Message>, String>;

    /// The first timestamp of the acting session.
    fn started(&self) -> Result<Option<DateTime<Utc>>, String>;

    /// Waits, briefly and only once, for a transcript that lags the hook. True when looking again may find more.
    fn catch_up(&self) -> bool;
}
