//! Giving another client's tools the names and inputs of Claude Code's.

use serde_json::Value;

use crate::event::tool::ToolCall;

/// A tool that differs from one of Claude Code's only in spelling.
pub struct Twin {
    pub theirs: &'static str,
    pub ours: &'static str,
    /// Keys of the input: theirs, then ours.
    pub keys: &'static [(&'static str, &'static str)],
}

/// A client's call as Claude Code would have made it.
pub enum Translation {
    Renamed(ToolCall),
    /// It takes these calls, which no rewrite can be mapped back from.
    Split(Vec<ToolCall>),
}

impl Translation {
    pub fn into_calls(self) -> Vec<ToolCall> {
        match self {
            Self::Renamed(call) => vec![call],
            Self::Split(calls) => calls,
        }
    }
}

/// Whether a call is yet to be judged, or has been made.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Before,
    After,
}

/// The client's key replaces ours, so an input that has both cannot show the policy a decoy.
pub fn rename(twins: &[Twin], call: &ToolCall) -> ToolCall {
    match twins.iter().find(|twin| twin.theirs == call.tool) {
        Some(twin) => ToolCall::new(twin.ours, with_keys_renamed(&call.input, twin.keys.iter().copied())),
        None => call.clone(),
    }
}

/// A rewritten input, under the keys of the client's own `tool`.
pub fn restore(twins: &[Twin], tool: &str, input: &Value) -> Value {
    let keys = twins.iter().find(|twin| twin.theirs == tool).map_or(&[][..], |twin| twin.keys);
    with_keys_renamed(input, keys.iter().map(|(theirs, ours)| (*ours, *theirs)))
}

fn with_keys_renamed<'k>(input: &Value, keys: impl Iterator<Item = (&'k str, &'k str)>) -> Value {
    let mut input = input.clone();
    if let Some(fields) = input.as_object_mut() {
        for (from, to) in keys {
            if let Some(value) = fields.shift_remove(from) {
                fields.insert(to.to_owned(), value);
            }
        }
    }
    input
}

/// One search for each of `paths`, with the rest of the input as it is.
pub fn search_of_each<'p>(input: &Value, paths: impl Iterator<Item = &'p str>) -> Translation {
    let search = |path: &str| {
        let mut fields = input.as_object().cloned().unwrap_or_default();
        fields.insert("path".to_owned(), path.into());
        ToolCall::new("Grep", fields.into())
    };
    Translation::Split(paths.map(search).collect())
}
