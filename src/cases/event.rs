//! The event that a written step or example stands for.

use serde_json::{Value, json};

use super::disk::PROJECT;
use crate::eval::Decision;
use crate::event::{Event, EventKind, Reply};
use crate::syntax::Short;
use crate::syntax::case::Case;
use crate::syntax::hook::Example;

const SESSION: &str = "test-session";

fn blank_event(kind: EventKind) -> Event {
    let payload =
        json!({ "hook_event_name": kind.name(), "session_id": SESSION, "cwd": PROJECT, "permission_mode": "default" });
    Event::new(kind, payload)
}

/// A string is a Bash command, or the prompt for a hook that sees prompts and no tool.
pub fn example_event(on: &[EventKind], example: &Short<Example>) -> Event {
    let tool_event = on.iter().copied().find(|event| event.has_tool());
    let mut event = blank_event(tool_event.unwrap_or(EventKind::PreToolUse));
    match example {
        Short::Text(prompt) if tool_event.is_none() && on.contains(&EventKind::UserPromptSubmit) => {
            event = blank_event(EventKind::UserPromptSubmit);
            event.set("prompt", prompt.as_str());
        }
        Short::Text(command) => set_call(&mut event, "Bash", json!({ "command": command })),
        Short::Full(call) => set_call(&mut event, &call.tool, call.input.clone().into()),
    }
    event
}

fn set_call(event: &mut Event, tool: &str, input: Value) {
    event.set("tool_name", tool);
    event.set("tool_input", input);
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
    event.client = step.client.unwrap_or(event.client);
    event.set("hook_event_name", kind.name());
    let mut input = step.input.clone().unwrap_or_default();
    input.extend(step.command.as_ref().map(|command| ("command".to_owned(), command.as_str().into())));
    if names_call {
        let tool = step.tool.as_deref().or(step.command.as_ref().map(|_| "Bash")).or(previous.and_then(Event::tool));
        set_call(&mut event, tool.unwrap_or("Bash"), input.into());
    }
    let reports_previous = !names_call && kind.has_tool() && !kind.is_gate() && event.call_id().is_some();
    if kind == EventKind::PermissionRequest || !kind.has_tool() {
        event.set("tool_use_id", Value::Null);
    } else if !reports_previous {
        event.set("tool_use_id", new_call);
    }
    for (field, value) in &step.payload {
        event.set(field, value.clone());
    }
    event
}

/// Judges a step's event as its client's hook would: each part of a patch, and less what the client cannot do.
pub fn decide(event: &Event, mut judge: impl FnMut(&Event) -> Result<Decision, String>) -> Result<Decision, String> {
    let parts = match event.client.translate(event.clone()) {
        Ok(parts) => parts,
        Err(error) => return Ok(Decision { reply: Reply::block(error.to_string()), ..Decision::default() }),
    };
    let mut decisions = Vec::new();
    for part in &parts {
        let mut decision = judge(part)?;
        decision.reply.fit_to(part);
        decisions.push(decision);
    }
    Ok(decisions.into_iter().reduce(Decision::merged).unwrap_or_default())
}
