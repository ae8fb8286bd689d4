//! Cursor, which runs Claude Code's hook lines. It follows Cursor's documentation, and is untested against the client.

use serde_json::Value;

use super::decoded::Decoded;
use super::outgoing::{Object, reason_for_everyone};
use super::tools::{self, Stage, Translation, Twin};
use super::wire::{self, text};
use super::{claude, patch};
use crate::event::tool::ToolCall;
use crate::event::{Event, EventKind, Reply};

const TWINS: &[Twin] = &[
    Twin { theirs: "Shell", ours: "Bash", keys: &[] },
    Twin { theirs: "Write", ours: "Write", keys: &[("contents", "content")] },
    Twin { theirs: "Task", ours: "Agent", keys: &[] },
];

const NO_WORDS: &str = "Cursor does not record who spoke, so neither your words nor a code can lift a block here.";

pub fn is_sender(payload: &Value) -> bool {
    payload.get("cursor_version").is_some() || payload.get("workspace_roots").is_some()
}

pub fn event_kind(name: &str) -> Option<EventKind> {
    (name == "beforeSubmitPrompt").then_some(EventKind::UserPromptSubmit)
}

pub fn workspace(payload: &Value) -> &str {
    match text(payload, "/workspace_roots/0") {
        "" => text(payload, "/cwd"),
        root => root,
    }
}

pub fn decode(kind: EventKind, payload: &Value) -> Decoded {
    let mut decoded = Decoded::new(kind, payload);
    decoded.rename("conversation_id", "session_id");
    decoded.rename("tool_output", "tool_response");
    if text(payload, "/cwd").is_empty() {
        decoded.set("cwd", workspace(payload));
    }
    decoded.set_call_folder(text(payload, "/tool_input/working_directory"));
    if let Some(name) = text(payload, "/tool_name").strip_prefix("MCP:") {
        // The payload names no server.
        decoded.set("tool_name", wire::mcp_name("cursor", name));
    }
    if let Some(count) = payload.get("loop_count").and_then(Value::as_u64) {
        decoded.set("stop_hook_active", count > 0);
    }
    decoded
}

pub fn translate(call: &ToolCall, stage: Stage) -> Translation {
    let path = call.input.get("file_path").or(call.input.get("path")).and_then(Value::as_str);
    match (call.tool.as_str(), path) {
        ("Delete", Some(path)) => Translation::Split(patch::deletion(path, stage)),
        _ => Translation::Renamed(tools::rename(TWINS, call)),
    }
}

/// Cursor takes Claude Code's replies, but gives a deny's reason to the user alone.
pub fn encode(event: &Event, reply: &Reply) -> Object {
    let rewritten = reply.rewritten.as_ref().map(|input| tools::restore(TWINS, text(event.raw(), "/tool_name"), input));
    let mut top = claude::reply::encode(event, &Reply { rewritten, ..reply.clone() });
    if event.kind.is_gate() && reply.is_blocked() {
        top.set("permission", "deny");
        top.set("agent_message", reply.reason());
        top.set("user_message", format!("{}\n\n{NO_WORDS}", reason_for_everyone(reply)));
    }
    top
}
