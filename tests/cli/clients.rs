//! Clients other than Claude Code, on their recorded payloads and transcripts.

mod claude_lines;
mod payloads;
mod replies;
mod words;

use serde_json::Value;

use crate::support::{Sandbox, finish, repository};

const NO_ECHO: &str = r#"
[[hook]]
name = "quiet"
on = ["PreToolUse", "PermissionRequest"]
only_if = { runs = ["echo", "touch"] }
block = "Keep quiet."
"#;

fn recorded(client: &str, name: &str) -> Value {
    let path = repository(&format!("tests/data/clients/{client}/payloads/{name}.json"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn guarded_by(policy: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("policies/main.toml", policy);
    sandbox
}

/// What the hook prints; null for nothing.
#[track_caller]
fn answer(sandbox: &Sandbox, args: &[&str], stdin: impl ToString) -> Value {
    let finished = finish(&mut sandbox.command(args), stdin.to_string());
    assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""), "{finished:?}");
    if finished.stdout.is_empty() { Value::Null } else { serde_json::from_str(&finished.stdout).unwrap() }
}

/// The reason of a deny before a tool, read from where this client looks for it.
#[track_caller]
fn denial<'r>(client: &str, reply: &'r Value) -> &'r str {
    let nested = &reply["hookSpecificOutput"];
    let reason = match client {
        "gemini" if reply["decision"] == "block" => &reply["reason"],
        "opencode" => &reply["block"],
        "claude" | "codex" | "copilot" if nested["permissionDecision"] == "deny" => &nested["permissionDecisionReason"],
        _ => &Value::Null,
    };
    reason.as_str().unwrap_or_else(|| panic!("{client} would not take this as a deny: {reply}"))
}
