//! From a client's payload to the events that policies judge.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

use super::call_id::MadeUpId;
use super::decoded::Decoded;
use super::timeline::time_of;
use super::tools::{Stage, Translation};
use super::wire::{self, text};
use super::{claude, codex, copilot, cursor, gemini, opencode};
use crate::event::tool::ToolCall;
use crate::event::{CallForm, Client, Event, EventKind};

#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    #[error("the event names no tool")]
    NoTool,
    #[error("the input of `{0}` names no file")]
    NoFile(String),
}

impl Client {
    /// Who sent a payload to a hook line of this client's. Others run Claude Code's lines too.
    pub fn sender_of(self, payload: &Value) -> Self {
        match self {
            Self::Claude if cursor::is_sender(payload) => Self::Cursor,
            Self::Claude if gemini::payload::is_sender(payload) => Self::Gemini,
            Self::Claude if copilot::payload::is_sender(payload) => Self::Copilot,
            Self::Claude if codex::payload::is_sender(payload) => Self::Codex,
            named => named,
        }
    }

    /// The event's name as the payload spells it.
    pub fn event_name(self, payload: &Value) -> Option<&str> {
        match text(payload, "/hook_event_name") {
            "" if self == Self::Copilot => copilot::payload::implied_name(payload),
            "" => None,
            name => Some(name),
        }
    }

    /// From the client's name for an event, or from Claude Code's. `None` for one that no hook can be on.
    pub fn event_kind(self, name: &str) -> Option<EventKind> {
        let own = match self {
            Self::Claude => claude::payload::event_kind(name),
            Self::Gemini => gemini::payload::event_kind(name),
            Self::Copilot => copilot::payload::event_kind(name),
            Self::Cursor => cursor::event_kind(name),
            Self::Codex | Self::OpenCode => None,
        };
        own.or_else(|| EventKind::named(name))
    }

    /// An event with no fields, which is enough to encode a failure for.
    pub fn blank_event(self, name: &str) -> Option<Event> {
        let event = Event::from_client(self, self.event_kind(name)?, Value::Null);
        Some(Event { form: claude::payload::call_form(name), ..event })
    }

    /// Where the search for the project starts.
    pub fn start_folder(self, payload: &Value) -> PathBuf {
        let named = match self {
            // Its `cwd` is the call's own folder, which the agent picks. The hook starts where the client did.
            Self::Codex => "",
            Self::Cursor => cursor::workspace(payload),
            Self::Claude | Self::Gemini | Self::Copilot | Self::OpenCode => text(payload, "/cwd"),
        };
        let named = PathBuf::from(named);
        if named.is_absolute() && named.is_dir() { named } else { std::env::current_dir().unwrap_or_default() }
    }

    /// Most payloads are one event, and a patch is one for each change. There is none for what Claude Code would not send.
    pub fn decode(self, name: &str, payload: Value) -> Result<Vec<Event>, DecodeError> {
        let Some(kind) = self.event_kind(name) else { return Ok(Vec::new()) };
        let decoded = match self {
            Self::Claude => return self.translate(claude::payload::decode(kind, name, payload)),
            Self::Codex => codex::payload::decode(kind, &payload),
            Self::Gemini => gemini::payload::decode(kind, &payload),
            Self::Copilot => copilot::payload::decode(kind, &payload),
            Self::OpenCode => Some(opencode::payload::decode(kind, &payload)),
            Self::Cursor => Some(cursor::decode(kind, &payload)),
        };
        let Some(Decoded { kind, fields }) = decoded else { return Ok(Vec::new()) };
        let time = time_of(&payload);
        let mut event = Event { sent: Some(Arc::new(payload)), ..Event::from_client(self, kind, fields.into()) };
        event.set("hook_event_name", kind.name());
        let lacks_id = kind == EventKind::PreToolUse && event.call_id().is_none();
        let mut parts = self.translate(event)?;
        if let (Some(time), Some(first)) = (time.filter(|_| lacks_id), parts.first()) {
            let id = MadeUpId::new(time, first.tool().unwrap_or_default(), first.raw_input()).to_string();
            for part in &mut parts {
                part.set("tool_use_id", id.as_str());
            }
        }
        Ok(parts)
    }

    /// Gives an event's tool, input and response the shapes of Claude Code's.
    pub fn translate(self, mut event: Event) -> Result<Vec<Event>, DecodeError> {
        let Some(tool) = event.tool() else {
            return if event.kind.is_gate() { Err(DecodeError::NoTool) } else { Ok(vec![event]) };
        };
        let translate = match self {
            Self::Claude => return Ok(vec![event]),
            Self::Codex => codex::tools::translate,
            Self::Gemini => gemini::tools::translate,
            Self::Copilot => copilot::tools::translate,
            Self::OpenCode => opencode::tools::translate,
            Self::Cursor => cursor::translate,
        };
        let whole = ToolCall::new(tool, event.raw_input().clone());
        let translation = translate(&whole, if event.kind.is_gate() { Stage::Before } else { Stage::After });
        if let Translation::Split(calls) = &translation {
            if calls.is_empty() && event.kind.is_gate() {
                return Err(DecodeError::NoFile(whole.tool));
            }
            event.form = CallForm::PartOf(Arc::new(whole));
        }
        // Or each part would copy the whole patch.
        event.set("tool_input", Value::Null);
        let part = |call: ToolCall| {
            let mut part = event.clone();
            if let Some(response) = part.payload.get_mut("tool_response") {
                *response = wire::response(&call.tool, response.take());
            }
            part.set("tool_name", call.tool);
            part.set("tool_input", call.input);
            part
        };
        Ok(translation.into_calls().into_iter().map(part).collect())
    }
}
