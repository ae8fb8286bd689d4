//! The JSON that Copilot CLI honours. It shows no `systemMessage`, but it does show why a call was denied.

use serde_json::json;

use super::tools::TWINS;
use crate::client::claude;
use crate::client::outgoing::{Object, context_for_everyone, reason_for_everyone};
use crate::client::tools::restore;
use crate::client::wire::{self, text};
use crate::event::{Event, EventKind, Permission, Reply};

pub fn encode(event: &Event, reply: &Reply) -> Object {
    let mut top = Object::default();
    let context = context_for_everyone(reply);
    match event.kind {
        EventKind::PreToolUse => {
            let tool =
                text(event.raw(), if event.raw().get("toolName").is_some() { "/toolName" } else { "/tool_name" });
            let mut specific = claude::reply::before_tool(&Reply {
                permission: reply.permission,
                reasons: vec![reason_for_everyone(reply)],
                rewritten: reply.rewritten.as_ref().map(|input| restore(TWINS, tool, input)),
                ..Reply::default()
            });
            if !reply.is_blocked() {
                specific.say("additionalContext", &context, "\n\n");
            }
            top.nest(event.kind.name(), specific);
        }
        EventKind::PermissionRequest if reply.is_blocked() => {
            top.set("behavior", "deny");
            top.set("message", reason_for_everyone(reply));
        }
        EventKind::PermissionRequest if reply.permission == Some(Permission::Allow) => top.set("behavior", "allow"),
        kind if kind.is_stop() && reply.is_blocked() => {
            top.set("decision", "block");
            top.set("reason", reply.reason());
        }
        kind if kind.takes_context() => top.say("additionalContext", &context, "\n\n"),
        _ => {}
    }
    if let Some(output) = &reply.output {
        top.set("modifiedResult", json!({ "resultType": "success", "textResultForLlm": wire::plain_text(output) }));
    }
    top
}
