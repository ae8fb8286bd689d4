//! Everyday policies, the `safety` and `protect` packs and the cookbook, through the binary. No guarded command is run.

mod cookbook;
mod example;
mod faults;
mod packs;

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Sandbox, finish};

/// A sandbox whose project is a repository on `main` with one commit and this policy, which is untracked.
fn project(policy: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("lib/app.rb", "first\n");
    git(&sandbox, "init -q -b main");
    git(&sandbox, "add .");
    git(&sandbox, "-c user.name=test -c user.email=test@example.com commit -q -m Begin");
    sandbox.write("policies/main.toml", policy);
    sandbox
}

fn git(sandbox: &Sandbox, words: &str) {
    let finished = finish(sandbox.program("git").args(words.split(' ')), "");
    assert_eq!(finished.code, Some(0), "{finished:?}");
}

fn event(name: &str, cwd: &Path, mut fields: Value) -> Value {
    fields["hook_event_name"] = name.into();
    fields["session_id"] = "00000000-0000-4000-8000-000000000001".into();
    fields["cwd"] = json!(cwd);
    fields
}

fn tool_event(cwd: &Path, tool: &str, input: Value) -> Value {
    event("PreToolUse", cwd, json!({"tool_name": tool, "tool_input": input, "tool_use_id": "toolu_1"}))
}

/// What the hook printed; null for silence.
struct Answer(Value);

impl Answer {
    fn of(command: &mut std::process::Command, stdin: impl ToString) -> Self {
        let finished = finish(command, stdin.to_string());
        assert_eq!(finished.code, Some(0), "{finished:?}");
        Self(if finished.stdout.is_empty() { Value::Null } else { serde_json::from_str(&finished.stdout).unwrap() })
    }

    fn decision(&self) -> &str {
        let decision = self.0["hookSpecificOutput"]["permissionDecision"].as_str().or(self.0["decision"].as_str());
        decision.unwrap_or(if self.0.is_null() { "silence" } else { "message" })
    }

    #[track_caller]
    fn assert(&self, decision: &str, text: &str) {
        assert!(self.decision() == decision && self.0.to_string().contains(text), "{}", self.0);
    }
}

fn send(sandbox: &Sandbox, stdin: impl ToString) -> Answer {
    Answer::of(&mut sandbox.command(&["run"]), stdin)
}

fn tool(sandbox: &Sandbox, tool: &str, input: Value) -> Answer {
    send(sandbox, tool_event(&sandbox.project, tool, input))
}

fn bash(sandbox: &Sandbox, command: &str) -> Answer {
    tool(sandbox, "Bash", json!({"command": command}))
}

#[track_caller]
fn expect(sandbox: &Sandbox, decision: &str, commands: &[&str]) {
    let answers = commands.iter().map(|command| (command, bash(sandbox, command)));
    let wrong = answers.filter(|(_, answer)| answer.decision() != decision);
    let wrong: Vec<String> = wrong.map(|(command, answer)| format!("{command}\n    {}", answer.0)).collect();
    assert!(wrong.is_empty(), "expected {decision}:\n{}", wrong.join("\n"));
}
