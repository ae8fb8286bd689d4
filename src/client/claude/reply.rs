//! The JSON that Claude Code honours.

use serde_json::json;

use super::payload::SKILL_COMMAND;
use crate::client::outgoing::Object;
use crate::event::{CallForm, Event, EventKind, Permission, Reply};

pub fn encode(event: &Event, reply: &Reply) -> Object {
    let mut top = Object::default();
    let mut specific = Object::default();
    match event.kind {
        EventKind::PreToolUse => specific = before_tool(reply),
        EventKind::PermissionRequest => match (reply.permission, &reply.rewritten) {
            (Some(Permission::Block), _) => {
                specific.set("decision", json!({ "behavior": "deny", "message": reply.reason() }));
            }
            (Some(Permission::Allow), Some(input)) => {
                specific.set("decision", json!({ "behavior": "allow", "updatedInput": input }));
            }
            (Some(Permission::Allow), None) => specific.set("decision", json!({ "behavior": "allow" })),
            // Saying nothing is what shows the dialog.
            (Some(Permission::Ask) | None, _) => {}
        },
        EventKind::PostToolUse => {
            if let Some(output) = &reply.output {
                specific.set("updatedToolOutput", output.clone());
            }
        }
        kind if kind.can_block() && reply.is_blocked() => {
            top.set("decision", "block");
            top.set("reason", reply.reason());
        }
        _ => {}
    }

    let is_inline = matches!(event.form, CallForm::Inline);
    let mut for_user = reply.notices.clone();
    if event.kind == EventKind::ConfigChange {
        // No agent reads this reason.
        for_user.splice(..0, reply.reasons.iter().cloned());
    }
    if event.kind.takes_context() && !is_inline {
        specific.say("additionalContext", &reply.context, "\n\n");
    } else {
        for_user.extend_from_slice(&reply.context);
    }
    top.nest(if is_inline { SKILL_COMMAND } else { event.kind.name() }, specific);
    top.say("systemMessage", &for_user, "\n");
    top
}

pub fn before_tool(reply: &Reply) -> Object {
    let mut specific = Object::default();
    match reply.permission {
        Some(Permission::Allow) => specific.set("permissionDecision", "allow"),
        Some(Permission::Ask) => specific.set("permissionDecision", "ask"),
        Some(Permission::Block) => specific.set("permissionDecision", "deny"),
        None => {}
    }
    if reply.permission > Some(Permission::Allow) {
        specific.set("permissionDecisionReason", reply.reason());
    }
    if let Some(input) = reply.rewritten.as_ref().filter(|_| !reply.is_blocked()) {
        specific.set("updatedInput", input.clone());
    }
    specific
}
