//! The events of our plugin: Claude Code's fields around OpenCode's own tools, inputs and results.

use serde_json::Value;

use super::tools::mcp_name;
use crate::client::decoded::Decoded;
use crate::client::wire::{at, text};
use crate::event::EventKind;

pub fn decode(kind: EventKind, payload: &Value) -> Decoded {
    let mut decoded = Decoded::new(kind, payload);
    let tool = text(payload, "/tool_name");
    if let Some(name) = mcp_name(tool, payload) {
        decoded.set("tool_name", name);
    }
    if tool == "bash" {
        decoded.set_call_folder(text(payload, "/tool_input/workdir"));
    }
    if let Some(result) = payload.get("tool_response") {
        match at(result, "/metadata/exit").as_i64().filter(|_| tool == "bash") {
            Some(code) => decoded.set_exit_status(code, text(result, "/output")),
            None => decoded.set("tool_response", result.get("content").unwrap_or(at(result, "/output")).clone()),
        }
    }
    decoded
}
