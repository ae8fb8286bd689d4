//! A transcript file that grows by lines in Claude Code's shapes.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use chrono::{SecondsFormat, Utc};
use serde_json::{Value, json};

use crate::support::Sandbox;

pub struct Transcript {
    pub path: PathBuf,
    session: &'static str,
    cwd: PathBuf,
    lines: u32,
}

/// An object with these fields added or replaced.
pub fn with(mut base: Value, fields: Value) -> Value {
    base.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    base
}

impl Transcript {
    /// An empty file, where Claude Code would keep this session of the sandbox's project.
    pub fn new(sandbox: &Sandbox, session: &'static str) -> Self {
        let folder = sandbox.project.to_str().unwrap().replace(|it: char| !it.is_ascii_alphanumeric(), "-");
        let path = sandbox.write(sandbox.home.join(format!(".claude/projects/{folder}/{session}.jsonl")), "");
        Self { path, session, cwd: sandbox.project.clone(), lines: 0 }
    }

    pub fn append(&self, text: &str) {
        std::fs::File::options().append(true).open(&self.path).unwrap().write_all(text.as_bytes()).unwrap();
    }

    /// Makes the file look finished, so that a denial does not wait for more of it.
    pub fn settle(&self) {
        let file = std::fs::File::options().append(true).open(&self.path).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    }

    fn next_line(&mut self, kind: &str, content: Value, fields: Value) -> String {
        let parent = (self.lines > 0).then(|| format!("line-{}", self.lines));
        self.lines += 1;
        let line = json!({
            "parentUuid": parent, "isSidechain": false, "type": kind, "message": {"role": kind, "content": content},
            "uuid": format!("line-{}", self.lines), "timestamp": Utc::now().to_rfc3339_opts(SecondsFormat::Micros, true),
            "userType": "external", "entrypoint": "cli", "cwd": self.cwd, "sessionId": self.session,
            "version": "2.1.358",
        });
        format!("{}\n", with(line, fields))
    }

    pub fn line(&mut self, kind: &str, content: Value, fields: Value) {
        let line = self.next_line(kind, content, fields);
        self.append(&line);
    }

    /// The line of a typed prompt, which the caller must write.
    pub fn prompt_line(&mut self, text: &str) -> String {
        let typed = json!({"origin": {"kind": "human"}, "promptSource": "typed", "turnOrigin": "human"});
        self.next_line("user", text.into(), typed)
    }

    pub fn prompt(&mut self, text: &str) {
        let line = self.prompt_line(text);
        self.append(&line);
    }

    pub fn next_call_id(&self) -> String {
        format!("toolu_{}_{}", self.session, self.lines)
    }

    /// Records the agent making the call of this event.
    pub fn call(&mut self, event: &Value) {
        let block = json!({"type": "tool_use", "id": event["tool_use_id"], "name": event["tool_name"], "input": event["tool_input"]});
        self.line("assistant", json!([block]), json!({}));
    }

    pub fn result(&mut self, event: &Value, text: &str, is_error: bool, fields: Value) {
        let block =
            json!({"type": "tool_result", "tool_use_id": event["tool_use_id"], "content": text, "is_error": is_error});
        self.line("user", json!([block]), fields);
    }
}
