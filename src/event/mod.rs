//! Claude Code's JSON, in and out. Payloads are read leniently: an unknown field or value never breaks a guard.

mod client;
mod kind;
mod reply;
pub mod tool;

use serde_json::Value;

pub use client::{Client, EffectKind};
pub use kind::EventKind;
pub use reply::{Permission, Reply};
use tool::ToolInput;

/// The name of the root session's agent, wherever an agent is recorded.
pub const MAIN_AGENT: &str = "main";

#[derive(Debug, Clone)]
pub struct Event {
    pub kind: EventKind,
    pub client: Client,
    pub payload: Value,
}

impl Event {
    pub fn new(kind: EventKind, payload: Value) -> Self {
        Self { kind, client: Client::default(), payload }
    }

    /// The same event with another payload, as after a rewrite.
    pub fn with_payload(&self, payload: Value) -> Self {
        Self { kind: self.kind, client: self.client, payload }
    }

    /// The payload as the client sent it.
    pub fn raw(&self) -> &Value {
        &self.payload
    }

    /// The tool of the whole call, of which this event may be one part.
    pub fn whole_tool(&self) -> Option<&str> {
        self.tool()
    }

    /// The input of the whole call, of which this event may be one part.
    pub fn whole_input(&self) -> &Value {
        self.raw_input()
    }

    /// Whether an `ask` is sure to end in a dialog or a refusal.
    pub fn has_dialog(&self) -> bool {
        self.client.has_dialog()
    }

    /// A top-level string field, unless it is empty.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.payload.get(field).and_then(Value::as_str).filter(|text| !text.is_empty())
    }

    pub fn session(&self) -> Option<&str> {
        self.text("session_id").or_else(|| self.text("conversation_id"))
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

    /// Cursor sends an empty `cwd` and names its workspace instead.
    pub fn cwd(&self) -> Option<&str> {
        self.text("cwd").or_else(|| self.payload.pointer("/workspace_roots/0")?.as_str())
    }

    pub fn tool(&self) -> Option<&str> {
        self.text("tool_name").filter(|_| self.kind.has_tool())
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
