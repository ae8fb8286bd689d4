//! A session as Claude Code would run it: a transcript that grows, and events sent to `capt-hook run`.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::support::{Sandbox, finish, repository};

pub struct Session {
    pub sandbox: Sandbox,
    pub transcript: PathBuf,
    pub variables: Vec<(&'static str, String)>,
    lines: u32,
}

pub fn recorded(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(repository(&format!("tests/data/payloads/{name}.json"))).unwrap()).unwrap()
}

pub fn with(mut base: Value, fields: Value) -> Value {
    base.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    base
}

impl Session {
    pub fn new(policy: &str) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("policies/policy.toml", policy);
        let transcript = sandbox.write(sandbox.home.join("root.jsonl"), "");
        let session = Self { sandbox, transcript, variables: Vec::new(), lines: 0 };
        session.settle();
        session
    }

    /// Makes the transcript look finished, so that a denial does not wait for more of it.
    fn settle(&self) {
        let file = std::fs::File::options().append(true).open(&self.transcript).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    }

    /// The next line of the transcript, which the caller must write.
    pub fn line(&mut self, kind: &str, content: Value, fields: Value) -> String {
        let parent = (self.lines > 0).then(|| format!("line-{}", self.lines));
        self.lines += 1;
        let line = json!({
            "parentUuid": parent, "type": kind, "uuid": format!("line-{}", self.lines), "cwd": self.sandbox.project,
            "timestamp": chrono::Utc::now(), "message": { "role": kind, "content": content },
        });
        format!("{}\n", with(line, fields))
    }

    pub fn prompt_line(&mut self, text: &str) -> String {
        self.line("user", text.into(), json!({ "origin": { "kind": "human" }, "promptSource": "typed" }))
    }

    fn append(&self, line: &str) {
        std::fs::File::options().append(true).open(&self.transcript).unwrap().write_all(line.as_bytes()).unwrap();
        self.settle();
    }

    pub fn say(&mut self, text: &str) {
        let line = self.prompt_line(text);
        self.append(&line);
    }

    /// Records the agent making the call of this event.
    pub fn begin(&mut self, call: &Value) {
        let block = json!({ "type": "tool_use", "id": call["tool_use_id"], "name": call["tool_name"], "input": call["tool_input"] });
        let line = self.line("assistant", json!([block]), json!({}));
        self.append(&line);
    }

    pub fn end(&mut self, call: &Value, is_error: bool, fields: Value) {
        let block = json!({ "type": "tool_result", "tool_use_id": call["tool_use_id"], "content": "Done.", "is_error": is_error });
        let line = self.line("user", json!([block]), fields);
        self.append(&line);
    }

    /// A recorded payload, moved into this session.
    pub fn event(&self, name: &str) -> Value {
        with(
            recorded(name),
            json!({ "session_id": "root", "transcript_path": self.transcript, "cwd": self.sandbox.project }),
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

    /// What the user is told about a denied `PreToolUse`.
    #[track_caller]
    pub fn denied(&self, event: &Value) -> String {
        let reply = self.send(event);
        assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "deny", "{reply}");
        reply["systemMessage"].as_str().unwrap_or_default().to_owned()
    }
}

pub fn context(reply: &Value) -> &str {
    reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default()
}
