//! A session in progress: a transcript that grows by lines in Claude Code's shapes, and the hook run on its calls.

use std::io::Write;
use std::path::PathBuf;

use chrono::{SecondsFormat, Utc};
use serde_json::{Value, json};

use crate::support::{Sandbox, finish};

pub struct Session<'s> {
    sandbox: &'s Sandbox,
    id: &'static str,
    pub transcript: PathBuf,
    pub variables: Vec<(&'static str, String)>,
    lines: u32,
    /// The newest call, as its `PreToolUse` event.
    call: Value,
}

/// What the hook printed; null for nothing.
#[derive(Debug)]
pub struct Reply(pub Value);

impl Reply {
    fn field(&self, name: &str) -> &str {
        self.0["hookSpecificOutput"][name].as_str().unwrap_or_default()
    }

    pub fn notice(&self) -> &str {
        self.0["systemMessage"].as_str().unwrap_or_default()
    }

    #[track_caller]
    pub fn assert_silent(&self) {
        assert_eq!(self.0, Value::Null);
    }

    #[track_caller]
    pub fn assert_denied(&self, reason: &str) -> &Self {
        assert_eq!(self.field("permissionDecision"), "deny", "{self:?}");
        assert!(self.field("permissionDecisionReason").contains(reason), "{self:?}");
        assert!(!self.notice().contains("check failed"), "{self:?}");
        self
    }

    /// A lift leaves the permission flow alone, so it carries no decision.
    #[track_caller]
    pub fn assert_lifted(&self, rule: &str) -> &Self {
        assert_eq!(self.field("permissionDecision"), "", "{self:?}");
        assert!(self.field("additionalContext").contains(&format!("` ({rule}).")), "{self:?}");
        self
    }
}

fn merged(mut value: Value, fields: Value) -> Value {
    value.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    value
}

impl<'s> Session<'s> {
    pub fn new(sandbox: &'s Sandbox, id: &'static str) -> Self {
        let transcript = sandbox.write(sandbox.home.join(format!(".claude/projects/project/{id}.jsonl")), "");
        let variables = vec![("CAPT_HOOK_JUDGE", "off".to_owned())];
        let mut session = Self { sandbox, id, transcript, variables, lines: 0, call: Value::Null };
        session.user("Have a look at the project.");
        session
    }

    pub fn append(&self, text: &str) {
        std::fs::File::options().append(true).open(&self.transcript).unwrap().write_all(text.as_bytes()).unwrap();
    }

    fn line(&mut self, kind: &str, content: Value, fields: Value) -> &mut Self {
        let parent = (self.lines > 0).then(|| format!("line-{}", self.lines));
        self.lines += 1;
        let line = json!({
            "parentUuid": parent, "isSidechain": false, "type": kind, "message": {"role": kind, "content": content},
            "uuid": format!("line-{}", self.lines), "timestamp": Utc::now().to_rfc3339_opts(SecondsFormat::Micros, true),
            "userType": "external", "entrypoint": "cli", "cwd": self.sandbox.project, "sessionId": self.id,
            "version": "2.1.358",
        });
        self.append(&format!("{}\n", merged(line, fields)));
        self
    }

    pub fn user(&mut self, text: &str) -> &mut Self {
        let typed = json!({"origin": {"kind": "human"}, "promptSource": "typed", "turnOrigin": "human"});
        self.line("user", text.into(), typed)
    }

    pub fn agent(&mut self, text: &str) -> &mut Self {
        self.line("assistant", json!([{"type": "text", "text": text}]), json!({}))
    }

    /// A background task's report, which is stored as a user line.
    pub fn notification(&mut self, result: &str) -> &mut Self {
        let text =
            format!("<task-notification>\n<status>completed</status>\n<result>{result}</result>\n</task-notification>");
        let origin = json!({"origin": {"kind": "task-notification"}, "promptSource": "system", "turnOrigin": "task_notification"});
        self.line("user", text.into(), origin)
    }

    /// An `AskUserQuestion` dialog, which `None` leaves unanswered.
    pub fn ask(&mut self, question: &str, labels: &[&str], picked: Option<&str>) -> &mut Self {
        let options: Vec<_> = labels.iter().map(|label| json!({"label": label, "description": ""})).collect();
        let questions = json!([{"question": question, "header": "Next", "options": options, "multiSelect": false}]);
        let answers = picked.map_or(json!({}), |label| json!({question: label}));
        self.start("AskUserQuestion", json!({"questions": questions}));
        self.succeed("Your questions have been answered.", json!({"questions": questions, "answers": answers}))
    }

    /// Records a call without running the hook.
    pub fn start(&mut self, tool: &str, input: Value) -> &mut Self {
        let id = format!("toolu_{}_{}", self.id, self.lines);
        self.call = json!({"tool_name": tool, "tool_input": input, "tool_use_id": id});
        self.line("assistant", json!([{"type": "tool_use", "id": id, "name": tool, "input": input}]), json!({}))
    }

    fn result(&mut self, text: &str, is_error: bool, fields: Value) -> &mut Self {
        let id = &self.call["tool_use_id"];
        self.line(
            "user",
            json!([{"type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error}]),
            fields,
        )
    }

    pub fn succeed(&mut self, text: &str, response: Value) -> &mut Self {
        let accepted = json!({"decision": "accept", "source": "user_temporary"});
        self.result(text, false, json!({"toolUseResult": response, "permissionDecision": accepted}))
    }

    pub fn fail(&mut self, text: &str) -> &mut Self {
        let error = format!("Exit code 1\n{text}");
        self.event("PostToolUseFailure", merged(self.call.clone(), json!({"error": error}))).assert_silent();
        self.result(&error, true, json!({"toolUseResult": format!("Error: {error}")}))
    }

    pub fn event(&self, name: &str, fields: Value) -> Reply {
        let event = json!({"hook_event_name": name, "session_id": self.id, "transcript_path": self.transcript,
            "cwd": self.sandbox.project, "permission_mode": "default"});
        let mut command = self.sandbox.command(&["run"]);
        let finished = finish(command.envs(self.variables.clone()), merged(event, fields).to_string());
        assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""));
        Reply(if finished.stdout.is_empty() { Value::Null } else { serde_json::from_str(&finished.stdout).unwrap() })
    }

    /// Shows the hook a call. Nothing runs it.
    pub fn tool(&mut self, tool: &str, input: Value) -> Reply {
        self.start(tool, input);
        self.event("PreToolUse", self.call.clone())
    }

    pub fn bash(&mut self, command: &str) -> Reply {
        self.tool("Bash", json!({"command": command}))
    }

    /// The live tickets of one kind.
    pub fn tickets(&self, kind: &str) -> String {
        self.sandbox.cli(&["ticket", "list", "--kind", kind]).stdout
    }
}
