//! The JSON that Codex honours: a part of Claude Code's. Any other key voids the whole reply, a deny included.

use super::tools::TWINS;
use crate::client::claude;
use crate::client::outgoing::{Object, reason_for_everyone, redacted_as_error};
use crate::client::tools::restore;
use crate::client::wire::text;
use crate::event::{Event, EventKind, Permission, Reply};

pub fn encode(event: &Event, reply: &Reply) -> Object {
    let mut adapted = Reply { output: None, ..reply.clone() };
    if event.kind.is_gate() && reply.is_blocked() {
        // `codex exec` shows no `systemMessage`.
        adapted.reasons = vec![reason_for_everyone(reply)];
        adapted.context.clear();
    } else if let Some(input) = &reply.rewritten {
        // A rewrite is taken only beside an `allow`, which here skips no dialog.
        adapted.permission = Some(Permission::Allow);
        adapted.rewritten = Some(restore(TWINS, text(event.raw(), "/tool_name"), input));
    }
    let mut top = claude::reply::encode(event, &adapted);
    if let Some(output) = reply.output.as_ref().filter(|_| event.kind == EventKind::PostToolUse) {
        top.set("decision", "block");
        top.set("reason", redacted_as_error(output));
    }
    top
}
