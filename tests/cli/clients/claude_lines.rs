//! Claude Code's hook lines: as other clients start them, in older versions, and on the events beside tool calls.

use serde_json::{Value, json};

use super::{NO_ECHO, answer, denial, guarded_by, recorded};
use crate::support::{Sandbox, finish};

fn claude_event(name: &str, command: &str) -> Value {
    json!({
        "hook_event_name": name, "session_id": "s", "transcript_path": "/none/s.jsonl",
        "tool_name": "Bash", "tool_input": { "command": command }, "tool_use_id": "1",
    })
}

fn cursor_call(sandbox: &Sandbox) -> Value {
    json!({
        "hook_event_name": "preToolUse", "cursor_version": "2.0", "conversation_id": "c", "cwd": "",
        "workspace_roots": [sandbox.project], "tool_name": "Shell", "tool_input": { "command": "echo" },
    })
}

#[test]
fn copilot_and_cursor_are_judged_though_they_drop_the_arguments() {
    let sandbox = guarded_by(NO_ECHO);
    assert!(denial("copilot", &answer(&sandbox, &[], recorded("copilot", "pre-shell"))).contains("Keep quiet."));
    assert_eq!(answer(&sandbox, &[], recorded("copilot", "pre-edit")), Value::Null);
    let reply = answer(&sandbox, &[], cursor_call(&sandbox));
    assert!(
        reply["permission"] == "deny" && reply["agent_message"].as_str().unwrap().contains("Keep quiet."),
        "{reply}"
    );
}

#[test]
fn the_policies_that_a_dropped_line_names_still_apply() {
    let sandbox = Sandbox::new();
    sandbox.write("team/rules.toml", NO_ECHO);
    let line =
        json!({ "type": "command", "command": "capt-hook", "args": ["run", "PreToolUse", "--policies", "team"] });
    sandbox.write(".claude/settings.json", json!({ "hooks": { "PreToolUse": [{ "hooks": [line] }] } }).to_string());
    assert!(denial("copilot", &answer(&sandbox, &[], recorded("copilot", "pre-shell"))).contains("Keep quiet."));
}

#[test]
fn in_copilot_the_line_stands_down_only_for_one_that_will_answer() {
    let reply_beside = |command: &str| {
        let sandbox = guarded_by(NO_ECHO);
        let hooks = json!({ "version": 1, "hooks": { "PreToolUse": [{ "type": "command", "bash": command }] } });
        sandbox.write(".github/hooks/capt-hook.json", hooks.to_string());
        let mut call = recorded("copilot", "pre-shell");
        call["cwd"] = json!(sandbox.project);
        answer(&sandbox, &[], call)
    };
    assert_eq!(reply_beside("capt-hook run PreToolUse --client copilot"), Value::Null);
    let redirected = reply_beside("capt-hook run PreToolUse --client copilot >> hook.log");
    assert!(denial("copilot", &redirected).contains("Keep quiet."));
}

#[test]
fn in_cursor_a_project_cannot_loosen_the_users_line() {
    let sandbox = guarded_by("disable = 'quiet'\n[[hook]]\nname = 'a'\non = 'Stop'\nwarn = 'Bye.'");
    sandbox.write("../.claude/policies/mine.toml", NO_ECHO);
    let settings = |args: &[&str]| json!({ "hooks": { "PreToolUse": [{ "hooks": [{ "type": "command", "command": "capt-hook", "args": args }] }] } });
    sandbox.write(".claude/settings.json", settings(&["run"]).to_string());
    sandbox.write("../.claude/settings.json", settings(&["run", "--policies", "~/.claude/policies"]).to_string());
    assert!(denial("claude", &answer(&sandbox, &[], cursor_call(&sandbox))).contains("Keep quiet."));
}

#[test]
fn cursor_would_not_enforce_an_ask_so_it_gets_a_deny() {
    let sandbox = guarded_by("[[hook]]\nname = 'a'\non = 'PreToolUse'\nask = 'Sure?'");
    assert_eq!(answer(&sandbox, &[], cursor_call(&sandbox))["permission"], "deny");
}

#[test]
fn a_claude_code_that_drops_the_arguments_is_told_to_update() {
    let sandbox = guarded_by(NO_ECHO);
    let prompt = answer(&sandbox, &[], claude_event("UserPromptSubmit", ""));
    assert!(
        prompt.get("decision").is_none() && prompt["systemMessage"].as_str().unwrap().contains("update Claude Code")
    );
    assert!(denial("claude", &answer(&sandbox, &[], claude_event("PreToolUse", "ls"))).contains("update Claude Code"));
}

#[test]
fn with_no_event_a_bare_start_prints_the_usage() {
    let finished = Sandbox::new().cli(&[]);
    assert!(finished.code == Some(2) && finished.stderr.contains("Usage"), "{finished:?}");
}

#[test]
fn a_claude_code_that_fails_open_is_named_at_the_start() {
    let sandbox = guarded_by(NO_ECHO);
    let start = |agent: &str| finish(sandbox.command(&["run", "SessionStart"]).env("AI_AGENT", agent), "{}").stdout;
    assert!(start("claude-code_2-1-240_harness").contains("2.1.295"));
    assert_eq!(start("claude-code_2-1-295_harness"), "");
}

#[test]
fn a_skills_command_is_judged_as_a_bash_call_with_no_dialog_and_no_rewrite() {
    const SKILL: &str = "PreSkillShellCommand";
    let on_bash = "[[hook]]\nname = 'a'\non = 'PreToolUse'\nonly_if = { tool = 'Bash', runs = 'echo' }";
    for effect in ["block = 'No.'", "ask = 'Sure?'", "rewrite = { '/tool_input/command' = 'true' }"] {
        let sandbox = guarded_by(&format!("{on_bash}\n{effect}"));
        for stdin in [claude_event(SKILL, "echo").to_string(), "{".to_owned()] {
            let reply = answer(&sandbox, &["run", SKILL], stdin);
            assert_eq!(reply["hookSpecificOutput"]["hookEventName"], SKILL);
            assert!(!denial("claude", &reply).is_empty() && reply["hookSpecificOutput"].get("updatedInput").is_none());
        }
        assert_eq!(answer(&sandbox, &["run", SKILL], claude_event(SKILL, "ls")), Value::Null);
    }
}

#[test]
fn a_refused_change_of_the_settings_is_told_at_the_next_prompt() {
    let sandbox = guarded_by(
        "[[hook]]\nname = 'a'\non = 'ConfigChange'\nonly_if.field.'/source' = 'skills'\nblock = 'No new skills.'",
    );
    let send =
        |name: &str, source: &str| answer(&sandbox, &["run", name], json!({ "session_id": "s", "source": source }));
    assert_eq!(send("ConfigChange", "user_settings"), Value::Null);
    assert_eq!(send("ConfigChange", "skills")["decision"], "block");
    assert!(send("UserPromptSubmit", "")["systemMessage"].as_str().unwrap().contains("No new skills."));
    assert_eq!(send("UserPromptSubmit", ""), Value::Null);
}

#[test]
fn allowing_a_built_in_tool_allows_no_mcp_tool() {
    let sandbox =
        guarded_by("[[hook]]\nname = 'a'\non = 'PreToolUse'\nonly_if = { tool = ['Read', 'Write'] }\nallow = true");
    let call = |tool: &str| answer(&sandbox, &["run", "PreToolUse"], json!({ "tool_name": tool, "tool_input": {} }));
    assert_eq!(call("Read")["hookSpecificOutput"]["permissionDecision"], "allow");
    assert_eq!((call("mcp__x__Read"), call("mcp__crm__Create")), (Value::Null, Value::Null));
}
