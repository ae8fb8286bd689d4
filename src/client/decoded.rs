//! A payload on its way to Claude Code's shape.

use serde_json::{Map, Value};

use super::wire::folder_from;
use crate::event::EventKind;
use crate::history::Outcome;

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
    pub fn set_call_folder(&mut self, folder: &str) {
        let cwd = self.fields.get("cwd").and_then(Value::as_str).unwrap_or_default();
        self.set("cwd", folder_from(cwd, folder));
    }

    pub fn mark_failed(&mut self, error: &str) {
        self.kind = EventKind::PostToolUseFailure;
        self.fields.shift_remove("tool_response");
        self.set("error", error);
    }

    /// Claude Code reports a command that exits with an error as a failure, where others report a success. Its output
    /// can still be replaced, so it stays the response.
    pub fn set_exit_status(&mut self, code: i64, output: &str) {
        let outcome = Outcome::of_exit(code);
        if outcome != Outcome::Succeeded {
            self.mark_failed(output);
            self.set("is_interrupt", outcome == Outcome::Inconclusive);
        }
        self.set("tool_response", output);
    }
}
