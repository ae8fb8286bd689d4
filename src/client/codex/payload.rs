//! Codex's payloads, which have Claude Code's fields.

use serde_json::Value;

use crate::client::decoded::Decoded;
use crate::client::wire::text;
use crate::event::EventKind;

pub fn is_sender(payload: &Value) -> bool {
    text(payload, "/transcript_path").rsplit('/').next().is_some_and(|name| name.starts_with("rollout-"))
}

pub fn decode(kind: EventKind, payload: &Value) -> Option<Decoded> {
    let is_brief = kind == EventKind::UserPromptSubmit && !text(payload, "/agent_id").is_empty();
    if is_brief {
        return None;
    }
    let mut decoded = Decoded::new(kind, payload);
    if let Some(content) = payload.pointer("/tool_response/content") {
        decoded.set("tool_response", content.clone());
    }
    Some(decoded)
}
