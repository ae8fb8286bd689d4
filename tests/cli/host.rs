//! Claude Code's side of the hook: recorded payloads sent to `capt-hook run`, under one policy. To play out a
//! conversation, see `session`.

use serde_json::{Value, json};

use crate::support::{Sandbox, finish, repository};
use crate::transcript_writer::{Transcript, with};

pub struct Host {
    pub sandbox: Sandbox,
    pub transcript: Transcript,
    pub variables: Vec<(&'static str, String)>,
}

pub fn recorded(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(repository(&format!("tests/data/payloads/{name}.json"))).unwrap()).unwrap()
}

impl Host {
    pub fn new(policy: &str) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("policies/policy.toml", policy);
        let transcript = Transcript::new(&sandbox, "root");
        transcript.settle();
        Self { sandbox, transcript, variables: Vec::new() }
    }

    pub fn say(&mut self, text: &str) {
        self.transcript.prompt(text);
        self.transcript.settle();
    }

    /// Records the agent making the call of this event.
    pub fn begin(&mut self, call: &Value) {
        self.transcript.call(call);
        self.transcript.settle();
    }

    pub fn end(&mut self, call: &Value, is_error: bool, fields: Value) {
        self.transcript.result(call, "Done.", is_error, fields);
        self.transcript.settle();
    }

    /// A recorded payload, moved into this session.
    pub fn event(&self, name: &str) -> Value {
        with(
            recorded(name),
            json!({ "session_id": "root", "transcript_path": self.transcript.path, "cwd": self.sandbox.project }),
        )
    }

    pub fn bash(&self, id: &str, command: &str) -> Value {
        with(self.event("PreToolUse.bash"), json!({ "tool_use_id": id, "tool_input": { "command": command } }))
    }

    /// The hook's reply, or null for silence.
    #[track_caller]
    pub fn send(&self, event: &Value) -> Value {
        let finished = finish(self.sandbox.command(&["run"]).envs(self.variables.clone()), event.to_string());
        assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""));
        if finished.stdout.is_empty() { Value::Null } else { serde_json::from_str(&finished.stdout).unwrap() }
    }

    /// The ticket that lifted the block on a `PreToolUse`, as the store holds it.
    #[track_caller]
    pub fn lifted(&self, event: &Value) -> Value {
        let reply = self.send(event);
        assert_eq!(reply["hookSpecificOutput"].get("permissionDecision"), None, "{reply}");
        let id = context(&reply).split('`').nth(1).unwrap_or_else(|| panic!("no lift: {reply}"));
        let shown = self.sandbox.cli(&["ticket", "show", id]).stdout;
        // The record follows a line for people.
        serde_json::from_str(shown.split_once('\n').unwrap().1).unwrap()
    }

    /// What the user is told about a denied `PreToolUse`, after the line that names the hook and the way through.
    #[track_caller]
    pub fn denied(&self, event: &Value) -> String {
        let reply = self.send(event);
        assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "deny", "{reply}");
        let notice = reply["systemMessage"].as_str().unwrap_or_default();
        let is_headline = |line: &&str| line.starts_with("capt-hook: ") && line.contains(") blocked ");
        notice.lines().filter(|line| !is_headline(line)).collect::<Vec<_>>().join("\n")
    }
}

pub fn context(reply: &Value) -> &str {
    reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default()
}
