//! The hook that tells a teammate who lacks the binary how to get it.
//!
//! It needs a shell, so it runs when a session starts, and the lines for other events stay direct.

use serde_json::{Value, json};

use crate::shell::quote;

const UNLESS_INSTALLED: &str = "type capt-hook >/dev/null 2>&1 || printf '%s\\n' ";

/// capt-hook is on no registry.
const FROM_SOURCE: &str = "cargo install --locked --path . (in a checkout of capt-hook)";

pub fn hook(install_command: Option<&str>) -> Value {
    let message = format!(
        "This project guards its agent with capt-hook, which is not on PATH, so tool calls are blocked. \
         Install it, then start a new session: {}",
        install_command.unwrap_or(FROM_SOURCE)
    );
    let context = json!({ "hookEventName": "SessionStart", "additionalContext": format!("Tell the user: {message}") });
    let reply = json!({ "systemMessage": message, "hookSpecificOutput": context });
    json!({ "type": "command", "command": format!("{UNLESS_INSTALLED}{}", quote(&reply.to_string())) })
}

pub fn is_notice(hook: &Value) -> bool {
    hook.get("command").and_then(Value::as_str).is_some_and(|command| command.starts_with(UNLESS_INSTALLED))
}
