//! A conversation played out turn by turn, with the hook run on its calls. Several can share a sandbox.

use serde_json::{Value, json};

use crate::support::{Sandbox, finish};
use crate::transcript_writer::{Transcript, with};

pub struct Session<'s> {
    sandbox: &'s Sandbox,
    id: &'static str,
    pub transcript: Transcript,
    pub variables: Vec<(&'static str, String)>,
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

impl<'s> Session<'s> {
    pub fn new(sandbox: &'s Sandbox, id: &'static str) -> Self {
        let transcript = Transcript::new(sandbox, id);
        let variables = vec![("CAPT_HOOK_JUDGE", "off".to_owned())];
        let mut session = Self { sandbox, id, transcript, variables, call: Value::Null };
        session.user("Have a look at the project.");
        session
    }

    pub fn user(&mut self, text: &str) -> &mut Self {
        self.transcript.prompt(text);
        self
    }

    pub fn agent(&mut self, text: &str) -> &mut Self {
        self.transcript.line("assistant", json!([{"type": "text", "text": text}]), json!({}));
        self
    }

    /// A background task's report, which is stored as a user line.
    pub fn notification(&mut self, result: &str) -> &mut Self {
        let text =
            format!("<task-notification>\n<status>completed</status>\n<result>{result}</result>\n</task-notification>");
        let origin = json!({"origin": {"kind": "task-notification"}, "promptSource": "system", "turnOrigin": "task_notification"});
        self.transcript.line("user", text.into(), origin);
        self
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
        self.call = json!({"tool_name": tool, "tool_input": input, "tool_use_id": self.transcript.next_call_id()});
        self.transcript.call(&self.call);
        self
    }

    pub fn succeed(&mut self, text: &str, response: Value) -> &mut Self {
        let accepted = json!({"decision": "accept", "source": "user_temporary"});
        self.transcript.result(
            &self.call,
            text,
            false,
            json!({"toolUseResult": response, "permissionDecision": accepted}),
        );
        self
    }

    pub fn fail(&mut self, text: &str) -> &mut Self {
        let error = format!("Exit code 1\n{text}");
        self.event("PostToolUseFailure", with(self.call.clone(), json!({"error": error}))).assert_silent();
        self.transcript.result(&self.call, &error, true, json!({"toolUseResult": format!("Error: {error}")}));
        self
    }

    pub fn event(&self, name: &str, fields: Value) -> Reply {
        let event = json!({"hook_event_name": name, "session_id": self.id, "transcript_path": self.transcript.path,
            "cwd": self.sandbox.project, "permission_mode": "default"});
        let mut command = self.sandbox.command(&["run"]);
        let finished = finish(command.envs(self.variables.clone()), with(event, fields).to_string());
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
