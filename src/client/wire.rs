//! Small helpers for the clients' JSON, in which any field may be missing or of another type.

use serde_json::{Value, json};

use crate::value::json::as_text;

pub fn folder_from(cwd: &str, folder: &str) -> String {
    let joined: std::path::PathBuf = std::path::Path::new(cwd).join(folder).components().collect();
    joined.to_string_lossy().into_owned()
}

/// The string at a pointer, or an empty one.
pub fn text<'v>(value: &'v Value, pointer: &str) -> &'v str {
    value.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

/// The value at a pointer, or null.
pub fn at<'v>(value: &'v Value, pointer: &str) -> &'v Value {
    value.pointer(pointer).unwrap_or(&Value::Null)
}

/// The list at a pointer, or an empty one.
pub fn items<'v>(value: &'v Value, pointer: &str) -> &'v [Value] {
    value.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// What a model reads of a string, a list of text parts or a shell's response.
pub fn plain_text(content: &Value) -> String {
    match content {
        Value::Array(parts) => {
            let texts = parts.iter().filter_map(|part| part.as_str().or_else(|| part.get("text")?.as_str()));
            texts.collect::<Vec<_>>().join("\n")
        }
        _ => as_text(content.get("stdout").unwrap_or(content)).into_owned(),
    }
}

/// A tool's output in the shape that Claude Code gives a `PostToolUse` hook.
pub fn response(tool: &str, output: Value) -> Value {
    match output {
        Value::String(text) if tool == "Bash" => json!({ "stdout": text, "stderr": "" }),
        Value::String(text) if tool.starts_with("mcp__") => json!([{ "type": "text", "text": text }]),
        other => other,
    }
}

pub fn mcp_name(server: &str, tool: &str) -> String {
    format!("mcp__{server}__{tool}")
}

/// Splits `SERVER{separator}TOOL` after the longest of the servers' names that fits.
pub fn mcp_name_among<'s>(name: &str, separator: char, servers: impl Iterator<Item = &'s str>) -> Option<String> {
    let splits = servers.filter_map(|server| Some((server, name.strip_prefix(server)?.strip_prefix(separator)?)));
    splits.max_by_key(|(server, _)| server.len()).map(|(server, tool)| mcp_name(server, tool))
}
