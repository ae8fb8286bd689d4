//! Claude Code's payloads, whose names are the policy language's own.

use std::sync::Arc;

use serde_json::Value;

use crate::event::{CallForm, Event, EventKind};

/// A skill's inline command fires only this, with the fields of a `PreToolUse`.
pub const SKILL_COMMAND: &str = "PreSkillShellCommand";

pub fn event_kind(name: &str) -> Option<EventKind> {
    (name == SKILL_COMMAND).then_some(EventKind::PreToolUse)
}

pub fn call_form(name: &str) -> CallForm {
    if name == SKILL_COMMAND { CallForm::Inline } else { CallForm::Whole }
}

pub fn decode(kind: EventKind, name: &str, payload: Value) -> Event {
    let mut event = Event::new(kind, payload);
    if name == SKILL_COMMAND {
        event.sent = Some(Arc::new(event.payload.clone()));
        event.form = CallForm::Inline;
        event.set("hook_event_name", kind.name());
    }
    event
}
