//! What the user must hear about Claude Code itself: that it is too old, or that a change of its settings was refused.

use super::settings::refusal;
use super::settings::version::{FAILS_CLOSED, READS_ARGS, Version};
use crate::event::{Event, EventKind, Reply};
use crate::store;

/// A line's `args` were dropped, and with them the policies that it names.
pub fn reply_without_arguments(event: EventKind) -> Reply {
    let message = format!(
        "capt-hook's hook lines need Claude Code {READS_ARGS} or later, so tool calls are blocked. \
         Please update Claude Code, with `claude update`."
    );
    let reply = if event.is_gate() { Reply::block(format!("{message} Tell the user.")) } else { Reply::default() };
    Reply { notices: vec![message], ..reply }
}

/// Claude Code shows nothing of the reply to a `ConfigChange`, so a refusal is kept for an event that can show it.
pub fn add_to(reply: &mut Reply, event: &Event) {
    let session = event.session().unwrap_or_default();
    match event.kind {
        EventKind::SessionStart => reply.notices.extend(fails_open()),
        EventKind::ConfigChange if reply.is_blocked() => {
            if let Ok(state) = store::state_dir() {
                refusal::keep(&state, session, &reply.reason());
            }
        }
        EventKind::Stop | EventKind::UserPromptSubmit => {
            reply.notices.extend(store::state_dir().ok().and_then(|state| refusal::take(&state, session)));
        }
        _ => {}
    }
}

fn fails_open() -> Option<String> {
    let version = Version::of_agent(&std::env::var("AI_AGENT").ok()?)?;
    (version < FAILS_CLOSED).then(|| {
        format!(
            "capt-hook: Claude Code {version} runs a tool call when its hook is missing or killed. \
             Please update Claude Code to {FAILS_CLOSED} or later."
        )
    })
}
