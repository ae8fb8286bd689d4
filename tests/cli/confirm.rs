//! The ways through a confirmable block: the dialog on a repeat, and `allow CODE`.

mod code;
mod dialog;
mod property;
mod summary;

use serde_json::{Value, json};

use crate::host::Host;
use crate::support::finish;
use crate::transcript_writer::with;

const POLICY: &str = r#"
    [[hook]]
    name = "wipe"
    on = "PreToolUse"
    only_if.runs = "wipe"
    block = "This wipes {/call/args/0}."
    confirm = true
"#;
const WIPE: &str = "wipe data";

#[derive(Debug, PartialEq)]
enum Answer {
    Denied,
    Asked,
    Lifted,
    Silent,
}

fn answer(reply: &Value) -> Answer {
    match reply["hookSpecificOutput"]["permissionDecision"].as_str() {
        Some("deny") => Answer::Denied,
        Some("ask") => Answer::Asked,
        None if reply.is_null() => Answer::Silent,
        None if crate::host::context(reply).contains("allowed by ticket") => Answer::Lifted,
        _ => panic!("{reply}"),
    }
}

fn code_in(reply: &Value) -> String {
    let first_line = reply["systemMessage"].as_str().and_then(|notice| notice.lines().next());
    first_line.and_then(|line| line.split("reply: allow ").nth(1)).unwrap_or_else(|| panic!("{reply}")).to_owned()
}

/// An agent whose calls are recorded as the client records them.
struct Agent {
    host: Host,
    calls: u32,
    /// The newest call, as its event.
    call: Value,
}

impl Agent {
    fn unattended(policy: &str) -> Self {
        let mut host = Host::new(policy);
        host.say("Tidy up.");
        Self { host, calls: 0, call: Value::Null }
    }

    fn attended(policy: &str) -> Self {
        let mut agent = Self::unattended(policy);
        agent.host.variables.push(("CLAUDE_CODE_SESSION_ATTENDED", "1".to_owned()));
        agent
    }

    /// Records a call as a part of this message of the agent's.
    fn begin(&mut self, message: &str, input: Value) -> Value {
        self.calls += 1;
        self.call = with(self.host.bash(&format!("toolu_{}", self.calls), ""), json!({ "tool_input": input }));
        let block = json!({ "type": "tool_use", "id": self.call["tool_use_id"], "name": "Bash", "input": input });
        let message = json!({ "message": { "id": message, "role": "assistant", "content": [block] } });
        self.host.transcript.line("assistant", Value::Null, message);
        self.host.transcript.settle();
        self.call.clone()
    }

    /// Makes a call in a message of its own. A denial is recorded as its result.
    fn attempt_with(&mut self, input: Value) -> Value {
        let call = self.begin(&format!("msg_{}", self.calls), input);
        let reply = self.host.send(&call);
        if answer(&reply) == Answer::Denied {
            self.deny(&call);
        }
        reply
    }

    fn attempt(&mut self, command: &str) -> Value {
        self.attempt_with(json!({ "command": command }))
    }

    fn tries(&mut self, command: &str) -> Answer {
        answer(&self.attempt(command))
    }

    fn deny(&mut self, call: &Value) {
        let decision = json!({ "decision": "reject", "source": "hook" });
        self.host.end(call, true, json!({ "toolDenialKind": "permission-rule", "permissionDecision": decision }));
    }

    fn accept(&mut self, by: &str) {
        let decision = json!({ "decision": "accept", "source": by });
        self.host.end(&self.call, false, json!({ "permissionDecision": decision }));
    }

    fn reject(&mut self, more: Value) {
        let decision = json!({ "decision": "reject", "source": "user_reject" });
        let fields = json!({ "toolDenialKind": "user-rejected", "permissionDecision": decision });
        self.host.end(&self.call, true, with(fields, more));
    }

    /// The same event, for a user's hook line that loads this policy.
    fn on_users_line(&self, policy: &str, event: &Value) -> Value {
        let path = self.host.sandbox.write(self.host.sandbox.home.join(".claude/policies/mine.toml"), policy);
        let mut command = self.host.sandbox.command(&["run", "--policies", path.to_str().unwrap()]);
        finish(command.envs(self.host.variables.clone()), event.to_string()).stdout.parse().unwrap_or_default()
    }

    fn json(&self, args: &[&str]) -> Vec<Value> {
        let printed = self.host.sandbox.cli(args).stdout;
        serde_json::Deserializer::from_str(&printed).into_iter().map(Result::unwrap).collect()
    }
}

#[test]
fn a_block_with_no_confirm_names_its_hook_and_file() {
    let reply = Agent::attended(&POLICY.replace("confirm = true", "")).attempt(WIPE);
    assert_eq!(reply["hookSpecificOutput"]["permissionDecisionReason"], "This wipes data.");
    let notice = reply["systemMessage"].as_str().unwrap();
    assert!(
        notice.starts_with("capt-hook: wipe (policies/policy.toml:2) blocked `wipe data`. No code lifts it"),
        "{notice}"
    );
}
