//! Small helpers for the clients' JSON, in which any field may be missing or of another type.

use serde_json::{Map, Value, json};

use crate::event::{EventKind, Reply};
use crate::history::Outcome;
use crate::value::json::as_text;

/// An event under Claude Code's field names. Its tool and input are still the client's own.
pub struct Decoded {
    pub kind: EventKind,
    pub fields: Map<String, Value>,
}

impl Decoded {
    pub fn new(kind: EventKind, payload: &Value) -> Self {
        Self { kind, fields: payload.as_object().cloned().unwrap_or_default() }
    }

    pub fn set(&mut self, field: &str, value: impl Into<Value>) {
        self.fields.insert(field.to_owned(), value.into());
    }

    pub fn rename(&mut self, theirs: &str, ours: &str) {
        if let Some(value) = self.fields.shift_remove(theirs) {
            self.set(ours, value);
        }
    }

    /// For a call that has a folder of its own, which may be relative.
    pub fn enter(&mut self, folder: &str) {
        let cwd = self.fields.get("cwd").and_then(Value::as_str).unwrap_or_default();
        self.set("cwd", folder_from(cwd, folder));
    }

    pub fn fail(&mut self, error: &str) {
        self.kind = EventKind::PostToolUseFailure;
        self.fields.shift_remove("tool_response");
        self.set("error", error);
    }

    /// Claude Code reports a command that exits with an error as a failure, where others report a success. Its output
    /// can still be replaced, so it stays the response.
    pub fn exit(&mut self, code: i64, output: &str) {
        let outcome = Outcome::of_exit(code);
        if outcome != Outcome::Succeeded {
            self.fail(output);
            self.set("is_interrupt", outcome == Outcome::Inconclusive);
        }
        self.set("tool_response", output);
    }
}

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

/// How a redacted output starts in a client that can replace an output only with an error.
pub const REDACTED: &str = "The call ran. This is its output, with secrets masked:";

pub fn redacted_as_error(output: &Value) -> String {
    format!("{REDACTED}\n{}", plain_text(output))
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

/// A block's reason with all else that there is to say, for a client that shows the user nothing but that reason.
pub fn reason_for_everyone(reply: &Reply) -> String {
    let mut reason = reply.reason();
    for text in reply.context.iter().chain(&reply.notices) {
        if !reason.contains(text.as_str()) {
            reason = format!("{reason}\n\n{text}");
        }
    }
    reason
}

/// The agent's context, and the user's notices for it to pass on, where a client shows none.
pub fn context_for_everyone(reply: &Reply) -> Vec<String> {
    let notices = reply.notices.iter().map(|notice| format!("Tell the user: {notice}"));
    reply.context.iter().cloned().chain(notices).collect()
}

/// A reply under construction. Absent fields are left out, because clients discard a deny that has a `null` in it.
#[derive(Default)]
pub struct Object(Map<String, Value>);

impl Object {
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.0.insert(key.to_owned(), value.into());
    }

    /// Leaves the key out when there is nothing to say.
    pub fn say(&mut self, key: &str, texts: &[String], separator: &str) {
        if !texts.is_empty() {
            self.set(key, texts.join(separator));
        }
    }

    /// Adds the fields that belong to one event, if there are any.
    pub fn nest(&mut self, event: &str, specific: Self) {
        if !specific.0.is_empty() {
            let mut named = Map::from_iter([("hookEventName".to_owned(), event.into())]);
            named.extend(specific.0);
            self.set("hookSpecificOutput", named);
        }
    }

    /// `None` is silence.
    pub fn finish(self) -> Option<Value> {
        (!self.0.is_empty()).then_some(Value::Object(self.0))
    }
}
