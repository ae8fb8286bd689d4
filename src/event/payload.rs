//! One event and its fields. They are read leniently: an unknown field or value never breaks a guard.

use std::sync::Arc;

use serde_json::Value;

use super::client::{Client, EffectKind};
use super::kind::EventKind;
use super::tool::{ToolCall, ToolInput};

/// The name of the root session's agent, wherever an agent is recorded.
pub const MAIN_AGENT: &str = "main";

#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub kind: EventKind,
    pub client: Client,
    /// Under the names that policies use, which are Claude Code's.
    pub payload: Value,
    /// What the client sent, where that is not `payload`.
    pub sent: Option<Arc<Value>>,
    pub form: CallForm,
}

/// How an event's call stands to what the client is about to do.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum CallForm {
    /// It is the tool call.
    #[default]
    Whole,
    /// It is one part of this call, such as one file of a patch.
    PartOf(Arc<ToolCall>),
    /// It is a command in a skill's text, which runs with no tool call.
    Inline,
}

impl Event {
    pub fn new(kind: EventKind, payload: Value) -> Self {
        Self::from_client(Client::default(), kind, payload)
    }

    /// `payload` already has the names that policies use.
    pub fn from_client(client: Client, kind: EventKind, payload: Value) -> Self {
        Self { kind, client, payload, sent: None, form: CallForm::Whole }
    }

    /// The same event with another payload, as after a rewrite.
    pub fn with_payload(&self, payload: Value) -> Self {
        Self { kind: self.kind, client: self.client, payload, sent: self.sent.clone(), form: self.form.clone() }
    }

    pub fn set(&mut self, field: &str, value: impl Into<Value>) {
        if let Some(payload) = self.payload.as_object_mut() {
            payload.insert(field.to_owned(), value.into());
        }
    }

    /// The payload as the client sent it.
    pub fn raw(&self) -> &Value {
        self.sent.as_deref().unwrap_or(&self.payload)
    }

    /// The tool of the whole call, of which this event may be one part.
    pub fn whole_tool(&self) -> Option<&str> {
        match &self.form {
            CallForm::PartOf(call) => Some(&call.tool),
            CallForm::Whole | CallForm::Inline => self.tool(),
        }
    }

    /// The input of the whole call, of which this event may be one part.
    pub fn whole_input(&self) -> &Value {
        match &self.form {
            CallForm::PartOf(call) => &call.input,
            CallForm::Whole | CallForm::Inline => self.raw_input(),
        }
    }

    /// Whether an `ask` is sure to end in a dialog or a refusal.
    pub fn has_dialog(&self) -> bool {
        self.supports(EffectKind::Ask)
    }

    /// Whether the client can carry out this effect on this very event.
    pub fn supports(&self, effect: EffectKind) -> bool {
        match (&self.form, effect) {
            (CallForm::Inline, EffectKind::Ask | EffectKind::Allow | EffectKind::Rewrite) => false,
            (CallForm::PartOf(_), EffectKind::Rewrite) => false,
            _ => self.client.supports(self.kind, effect),
        }
    }

    /// A top-level string field, unless it is empty.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.payload.get(field).and_then(Value::as_str).filter(|text| !text.is_empty())
    }

    pub fn session(&self) -> Option<&str> {
        self.text("session_id")
    }

    pub fn subagent(&self) -> Option<&str> {
        self.text("agent_id")
    }

    pub fn agent(&self) -> &str {
        self.subagent().unwrap_or(MAIN_AGENT)
    }

    pub fn call_id(&self) -> Option<&str> {
        self.text("tool_use_id")
    }

    pub fn cwd(&self) -> Option<&str> {
        self.text("cwd")
    }

    /// The folder that the call's paths start from.
    pub fn cwd_or<'a>(&'a self, project: &'a str) -> &'a str {
        self.cwd().filter(|cwd| cwd.starts_with('/')).unwrap_or(project)
    }

    pub fn tool(&self) -> Option<&str> {
        self.text("tool_name").filter(|_| self.kind.has_tool())
    }

    /// Every name that a policy may call the tool by.
    pub fn tool_names(&self) -> impl Iterator<Item = &str> {
        self.tool().map(super::tool::names).into_iter().flatten()
    }

    pub fn raw_input(&self) -> &Value {
        self.payload.get("tool_input").unwrap_or(&Value::Null)
    }

    pub fn input(&self) -> ToolInput<'_> {
        self.tool().map_or(ToolInput::Inert, |tool| ToolInput::read(tool, self.raw_input()))
    }

    /// Whether background work or a scheduled prompt holds the session open. A background subagent is still listed
    /// when it stops, and is not waiting for itself.
    pub fn is_waiting(&self) -> bool {
        let listed = |field| self.payload.get(field).and_then(Value::as_array).into_iter().flatten();
        let is_self = |task: &Value| self.subagent().is_some_and(|agent| task.get("id").is_some_and(|id| id == agent));
        listed("background_tasks").any(|task| !is_self(task)) || listed("session_crons").next().is_some()
    }

    /// Compaction ends in a `SubagentStop` with an empty type, though no agent has finished any work.
    pub fn ends_compaction(&self) -> bool {
        self.kind == EventKind::SubagentStop && self.payload.get("agent_type").is_some_and(|kind| kind == "")
    }

    /// What the event is about, in a line for people: a command, a path, a prompt or the tool's input.
    pub fn subject(&self) -> String {
        match self.input() {
            ToolInput::Shell { command, .. } => command.to_owned(),
            ToolInput::Read { path } | ToolInput::Write { path, .. } => path.to_owned(),
            _ if self.kind.has_tool() => self.raw_input().to_string(),
            _ => self.text("prompt").or_else(|| self.text("message")).unwrap_or_default().to_owned(),
        }
    }
}
