//! What the hook answers when something is broken, odd or too large.

mod cache;
mod crashes;
mod input;
mod limits;
mod mistakes;
mod policies;
mod stops;
mod tickets;

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Finished, Sandbox, finish};

pub const POLICY: &str = "policies/main.toml";
pub const NO_FORCE: &str = r#"
[[hook]]
name = "no-force"
on = ["PreToolUse", "PermissionRequest"]
only_if.runs = { command = "git push", flags = ["-f", "--force"] }
block = "No force."
"#;

/// The hook's stdout, held to what Claude Code accepts: exit 0, and nothing or one object with no `null` in it.
#[derive(Debug, PartialEq)]
pub struct Reply(pub Value);

impl Reply {
    #[track_caller]
    pub fn of(finished: &Finished) -> Self {
        assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""), "{finished:?}");
        assert!(finished.stdout.lines().count() <= 1 && !finished.stdout.contains(":null"), "{finished:?}");
        Self(if finished.stdout.is_empty() { Value::Null } else { serde_json::from_str(&finished.stdout).unwrap() })
    }

    fn first(&self, pointers: &[&str]) -> &str {
        pointers.iter().find_map(|pointer| self.0.pointer(pointer)?.as_str()).unwrap_or_default()
    }

    /// Empty when there is none.
    pub fn decision(&self) -> &str {
        self.first(&["/hookSpecificOutput/permissionDecision", "/hookSpecificOutput/decision/behavior", "/decision"])
    }

    pub fn reason(&self) -> &str {
        self.first(&["/hookSpecificOutput/permissionDecisionReason", "/hookSpecificOutput/decision/message", "/reason"])
    }

    pub fn context(&self) -> &str {
        self.first(&["/hookSpecificOutput/additionalContext"])
    }

    pub fn notice(&self) -> &str {
        self.first(&["/systemMessage"])
    }

    #[track_caller]
    pub fn assert_denies(&self, reason: &str) {
        assert!(self.decision() == "deny" && self.reason().contains(reason), "no deny with {reason:?} in {self:?}");
    }

    /// The user hears of it, and nothing is decided.
    #[track_caller]
    pub fn assert_only_tells(&self, notice: &str) {
        assert!(self.decision().is_empty() && self.notice().contains(notice), "no bare {notice:?} in {self:?}");
    }

    #[track_caller]
    pub fn assert_silent(&self) {
        assert_eq!(self.0, Value::Null);
    }
}

pub fn guarded_by(policy: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(POLICY, policy);
    sandbox
}

pub fn with(mut event: Value, fields: Value) -> Value {
    event.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    event
}

pub fn event(name: &str) -> Value {
    json!({ "session_id": "session", "hook_event_name": name })
}

pub fn call(tool: &str, input: Value) -> Value {
    with(event("PreToolUse"), json!({ "tool_name": tool, "tool_input": input, "tool_use_id": "toolu_01" }))
}

pub fn bash(command: &str) -> Value {
    call("Bash", json!({ "command": command }))
}

#[track_caller]
pub fn reply_to(command: &mut Command, event: &Value) -> Reply {
    Reply::of(&finish(command, event.to_string()))
}

#[track_caller]
pub fn hook(sandbox: &Sandbox, event: &Value) -> Reply {
    reply_to(&mut sandbox.command(&["run"]), event)
}

/// The hook under these `ulimit` options. macOS refuses a cap on memory, and then the others still apply.
fn capped(sandbox: &Sandbox, caps: &[&str]) -> Command {
    let caps: String = caps.iter().map(|cap| format!("ulimit {cap} 2>/dev/null; ")).collect();
    let mut command = sandbox.program("/bin/sh");
    command.args(["-c", &format!("ulimit -c 0; {caps} exec \"$0\" run"), env!("CARGO_BIN_EXE_capt-hook")]);
    command
}
