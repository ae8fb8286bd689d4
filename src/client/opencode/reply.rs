//! The JSON that our plugin carries out.

use super::tools::TWINS;
use crate::client::outgoing::{Object, reason_for_everyone};
use crate::client::tools::restore;
use crate::client::wire::{self, text};
use crate::event::{Event, Reply};

/// OpenCode records a block like any other error, and the agent is not told which it was. This is read back from
/// its records, so it must never be reworded.
pub const BLOCKED: &str = "Blocked by capt-hook: ";

pub fn encode(event: &Event, reply: &Reply) -> Object {
    let mut top = Object::default();
    let mut for_user = reply.notices.clone();
    if reply.is_blocked() {
        // A notice is gone in seconds, and the reason stays on the screen.
        top.set("block", format!("{BLOCKED}{}", reason_for_everyone(reply)));
    } else if event.kind.takes_context() {
        top.say("context", &reply.context, "\n\n");
    } else {
        for_user.extend_from_slice(&reply.context);
    }
    if let Some(input) = &reply.rewritten {
        top.set("args", restore(TWINS, text(event.raw(), "/tool_name"), input));
    }
    if let Some(output) = &reply.output {
        top.set("output", wire::plain_text(output));
    }
    top.say("notice", &for_user, "\n");
    top
}
