//! Copilot CLI's payloads. Some events, and all that are wired under a camelCase name, have camelCase fields.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::client::decoded::Decoded;
use crate::client::folders;
use crate::client::wire::{self, text};
use crate::event::EventKind;
use crate::host::disk;

const FIELDS: [(&str, &str); 5] = [
    ("sessionId", "session_id"),
    ("transcriptPath", "transcript_path"),
    ("toolName", "tool_name"),
    ("toolArgs", "tool_input"),
    ("toolInput", "tool_input"),
];

/// `~/.copilot`, unless it is moved.
pub fn home() -> PathBuf {
    folders::named_or("COPILOT_HOME", ".copilot")
}

/// Claude Code sends no time, and always names its transcript.
pub fn is_sender(payload: &Value) -> bool {
    let transcript = text(payload, "/transcript_path");
    payload.get("timestamp").is_some() && (transcript.is_empty() || transcript.ends_with("/events.jsonl"))
}

pub fn event_kind(name: &str) -> Option<EventKind> {
    match name {
        "userPromptSubmitted" => Some(EventKind::UserPromptSubmit),
        "agentStop" => Some(EventKind::Stop),
        _ => None,
    }
}

/// For a payload with no `hook_event_name`.
pub fn implied_name(payload: &Value) -> Option<&str> {
    let has = |field| payload.get(field).is_some();
    let kind = match payload.get("hookName") {
        Some(name) => return name.as_str(),
        None if has("toolResult") => EventKind::PostToolUse,
        None if has("toolName") && has("error") => EventKind::PostToolUseFailure,
        None if has("toolName") => EventKind::PreToolUse,
        None if has("agentName") && !has("stopReason") => EventKind::SubagentStart,
        None => return None,
    };
    Some(kind.name())
}

pub fn decode(kind: EventKind, payload: &Value) -> Option<Decoded> {
    let mut decoded = Decoded::new(kind, payload);
    for (theirs, ours) in FIELDS {
        decoded.rename(theirs, ours);
    }
    let parent = text(payload, "/parent_agent_id");
    if !parent.is_empty() {
        // These would be a brief, and a twin of the `SubagentStop` that follows.
        if matches!(kind, EventKind::UserPromptSubmit | EventKind::Stop) {
            return None;
        }
        decoded.set("session_id", parent);
    }
    if kind == EventKind::SessionStart && text(payload, "/source") == "new" {
        decoded.set("source", "startup");
    }
    let tool = decoded.fields.get("tool_name").and_then(Value::as_str).unwrap_or_default().to_owned();
    if let Some(name) = mcp_name(&tool, Path::new(text(payload, "/cwd"))) {
        decoded.set("tool_name", name);
    }
    // Older versions send the input as a string of JSON.
    if let Ok(input @ Value::Object(_)) = serde_json::from_str(text(payload, "/toolArgs")) {
        decoded.set("tool_input", input);
    }
    let output =
        payload.pointer("/tool_result/text_result_for_llm").or(payload.pointer("/toolResult/textResultForLlm"));
    if let Some(output) = output.and_then(Value::as_str) {
        match exit_code(output).filter(|_| tool.eq_ignore_ascii_case("bash")) {
            Some(code) => decoded.set_exit_status(code, output),
            None => decoded.set("tool_response", output),
        }
    }
    decoded.fields.retain(|field, _| field != "tool_result" && field != "toolResult");
    Some(decoded)
}

/// The last line of a command's output is `<shellId: 0 completed with exit code 3>`.
fn exit_code(output: &str) -> Option<i64> {
    let (_, code) = output.lines().last()?.strip_suffix('>')?.rsplit_once("with exit code ")?;
    code.parse().ok()
}

/// No built-in tool has a hyphen or a slash in its name. Both halves of an MCP tool's may have hyphens.
fn mcp_name(tool: &str, cwd: &Path) -> Option<String> {
    if let Some((server, name)) = tool.rsplit_once('/') {
        return Some(wire::mcp_name(server, name));
    }
    let (server, name) = tool.rsplit_once('-')?;
    let in_project = cwd.ancestors().flat_map(|folder| [folder.join(".mcp.json"), folder.join(".github/mcp.json")]);
    let files = in_project.chain([home().join("mcp-config.json")]);
    let configs: Vec<Value> = files.filter_map(|file| disk::json_file(&file).ok().flatten()).collect();
    let servers =
        configs.iter().filter_map(|config| config.get("mcpServers")?.as_object()).flat_map(|servers| servers.keys());
    Some(wire::mcp_name_among(tool, '-', servers.map(String::as_str)).unwrap_or_else(|| wire::mcp_name(server, name)))
}
