//! What to say in a Claude Code that is too old for our hook lines.

use crate::event::{EventKind, Reply};

/// Before 2.1.139 a line's `args` are dropped, and with them the policies that it names.
pub fn reply_without_arguments(event: EventKind) -> Reply {
    let message = "This Claude Code is too old to run capt-hook's hook lines, so tool calls are blocked. \
        Please update Claude Code, with `claude update`.";
    let reply = if event.is_gate() { Reply::block(format!("{message} Tell the user.")) } else { Reply::default() };
    Reply { notices: vec![message.to_owned()], ..reply }
}

pub fn warning() -> Option<String> {
    None
}
