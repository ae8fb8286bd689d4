//! The JSON that Gemini CLI honours. It ignores a nested deny.

use super::payload::event_name;
use super::tools::TWINS;
use crate::client::outgoing::{Object, redacted_as_error};
use crate::client::tools::restore;
use crate::client::wire::text;
use crate::event::{Event, EventKind, Reply};

pub fn encode(event: &Event, reply: &Reply) -> Object {
    let mut top = Object::default();
    let mut specific = Object::default();
    let mut for_user = reply.notices.clone();
    if reply.is_blocked() {
        top.set("decision", "block");
        top.say("reason", &[&reply.reasons[..], &reply.context].concat(), "\n\n");
    } else if event.kind.takes_context() && event.kind != EventKind::PreToolUse {
        specific.say("additionalContext", &reply.context, "\n\n");
    } else {
        for_user.extend_from_slice(&reply.context);
    }
    if let Some(input) = reply.rewritten.as_ref().filter(|_| !reply.is_blocked()) {
        specific.set("tool_input", restore(TWINS, text(event.raw(), "/tool_name"), input));
    }
    if let Some(output) = &reply.output {
        top.set("decision", "block");
        top.set("reason", [redacted_as_error(output), reply.context.join("\n\n")].join("\n\n"));
    }
    top.nest(event_name(event.kind), specific);
    top.say("systemMessage", &for_user, "\n");
    top
}
