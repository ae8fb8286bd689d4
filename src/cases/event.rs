//! The event that a written step or example stands for.

use serde_json::{Value, json};

use super::disk::PROJECT;
use crate::event::{Event, EventKind};
use crate::syntax::Short;
use crate::syntax::case::Case;
use crate::syntax::hook::Example;

const SESSION: &str = "test-session";

fn blank_event(kind: EventKind) -> Event {
    let payload =
        json!({ "hook_event_name": kind.name(), "session_id": SESSION, "cwd": PROJECT, "permission_mode": "default" });
    Event::new(kind, payload)
}

fn set(event: &mut Event, field: &str, value: Value) {
    if let Some(payload) = event.payload.as_object_mut() {
        payload.insert(field.to_owned(), value);
    }
}

/// A string is a Bash command, or the prompt for a hook that sees prompts and no tool.
pub fn example_event(on: &[EventKind], example: &Short<Example>) -> Event {
    let tool_event = on.iter().copied().find(|event| event.has_tool());
    let mut event = blank_event(tool_event.unwrap_or(EventKind::PreToolUse));
    match example {
        Short::Text(prompt) if tool_event.is_none() && on.contains(&EventKind::UserPromptSubmit) => {
            event = blank_event(EventKind::UserPromptSubmit);
            set(&mut event, "prompt", prompt.as_str().into());
        }
        Short::Text(command) => set_call(&mut event, "Bash", json!({ "command": command })),
        Short::Full(call) => set_call(&mut event, &call.tool, call.input.clone().into()),
    }
    event
}

fn set_call(event: &mut Event, tool: &str, input: Value) {
    set(event, "tool_name", tool.into());
    set(event, "tool_input", input);
}

pub fn names_call(step: &Case) -> bool {
    step.tool.is_some() || step.command.is_some() || step.input.is_some()
}

/// A step takes from the one before it whatever it does not give itself.
pub fn event(step: &Case, previous: Option<&Event>, new_call: String) -> Event {
    let names_call = names_call(step);
    let kind =
        step.on.or(previous.filter(|_| !names_call).map(|previous| previous.kind)).unwrap_or(EventKind::PreToolUse);
    let mut event = Event { kind, ..previous.cloned().unwrap_or_else(|| blank_event(kind)) };
    set(&mut event, "hook_event_name", kind.name().into());
    let mut input = step.input.clone().unwrap_or_default();
    input.extend(step.command.as_ref().map(|command| ("command".to_owned(), command.as_str().into())));
    if names_call {
        let tool = step.tool.as_deref().or(step.command.as_ref().map(|_| "Bash")).or(previous.and_then(Event::tool));
        set_call(&mut event, tool.unwrap_or("Bash"), input.into());
    }
    let reports_previous = !names_call && kind.has_tool() && !kind.is_gate() && event.call_id().is_some();
    if kind == EventKind::PermissionRequest || !kind.has_tool() {
        set(&mut event, "tool_use_id", Value::Null);
    } else if !reports_previous {
        set(&mut event, "tool_use_id", new_call.into());
    }
    step.payload.iter().for_each(|(field, value)| set(&mut event, field, value.clone()));
    event
}
