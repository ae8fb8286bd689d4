//! Gemini CLI's payloads.

use serde_json::Value;

use super::tools::exit_code;
use crate::client::decoded::Decoded;
use crate::client::wire::{self, at, plain_text, text};
use crate::event::EventKind;

/// Gemini's own names. Its other events have Claude Code's. `AfterTool` is read as its first row, and
/// [`decode`] tells a failure from the response.
const EVENTS: [(&str, EventKind); 6] = [
    ("BeforeAgent", EventKind::UserPromptSubmit),
    ("BeforeTool", EventKind::PreToolUse),
    ("AfterTool", EventKind::PostToolUse),
    ("AfterTool", EventKind::PostToolUseFailure),
    ("AfterAgent", EventKind::Stop),
    ("PreCompress", EventKind::PreCompact),
];

pub fn event_kind(name: &str) -> Option<EventKind> {
    EVENTS.iter().find(|(theirs, _)| *theirs == name).map(|(_, kind)| *kind)
}

pub fn event_name(kind: EventKind) -> &'static str {
    EVENTS.iter().find(|(_, ours)| *ours == kind).map_or(kind.name(), |(theirs, _)| theirs)
}

pub fn is_sender(payload: &Value) -> bool {
    event_kind(text(payload, "/hook_event_name")).is_some()
        || payload.get("timestamp").is_some() && text(payload, "/transcript_path").contains("/chats/")
}

pub fn decode(kind: EventKind, payload: &Value) -> Option<Decoded> {
    let mut decoded = Decoded::new(kind, payload);
    let is_shell = text(payload, "/tool_name") == "run_shell_command";
    if is_shell {
        decoded.set_call_folder(text(payload, "/tool_input/dir_path"));
    }
    if let Some(mcp) = payload.get("mcp_context").filter(|mcp| mcp.is_object()) {
        decoded.set("tool_name", wire::mcp_name(text(mcp, "/server_name"), text(mcp, "/tool_name")));
    }
    match kind {
        // It fires before every request to the model, whether or not anything is compressed.
        EventKind::PreCompact => return None,
        EventKind::Stop => decoded.rename("prompt_response", "last_assistant_message"),
        EventKind::Notification if text(payload, "/notification_type") == "ToolPermission" => {
            decoded.set("notification_type", "permission_prompt");
        }
        EventKind::PostToolUse => {
            let output = plain_text(at(payload, "/tool_response/llmContent"));
            if !at(payload, "/tool_response/error").is_null() {
                decoded.mark_failed(text(payload, "/tool_response/error/message"));
            } else if is_shell {
                decoded.set_exit_status(exit_code(&output), &output);
            } else {
                decoded.set("tool_response", output);
            }
        }
        _ => {}
    }
    Some(decoded)
}
