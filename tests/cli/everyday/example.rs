//! Each hook of `tests/data/everyday.toml`.

use serde_json::{Value, json};

use super::{bash, event, expect, git, project, send, tool};
use crate::support::Sandbox;

pub const POLICY: &str = include_str!("../../data/everyday.toml");

#[test]
fn it_passes_check_and_its_examples() {
    let sandbox = project(POLICY);
    for command in ["check", "test"] {
        let finished = sandbox.cli(&[command]);
        assert_eq!(finished.code, Some(0), "{finished:?}");
    }
}

#[test]
fn a_force_push_is_denied() {
    let sandbox = project(POLICY);
    bash(&sandbox, "git push origin main -f").assert("deny", "Use --force-with-lease.");
    expect(&sandbox, "silence", &["git push --force-with-lease", "git push"]);
}

#[test]
fn a_commit_is_denied_only_on_main() {
    let sandbox = project(POLICY);
    bash(&sandbox, "git commit -m x").assert("deny", "Commit on a branch, not on main.");
    git(&sandbox, "switch -q -c topic");
    bash(&sandbox, "git commit -m x").assert("silence", "");
}

#[test]
fn generated_files_are_denied_by_name() {
    let sandbox = project(POLICY);
    let input = json!({"file_path": sandbox.project.join("src/generated/api.rs"), "content": ""});
    tool(&sandbox, "Write", input.clone()).assert("deny", "src/generated/api.rs is generated.");
    tool(&sandbox, "Read", input).assert("silence", "");
}

#[test]
fn python_is_formatted_after_an_edit() {
    let sandbox = project(POLICY);
    let edited = |name: &str| {
        let fields = json!({"tool_name": "Edit", "tool_input": {"file_path": sandbox.write(name, "x=1")}});
        send(&sandbox, event("PostToolUse", &sandbox.project, fields))
    };
    sandbox.stand_in("ruff", r#"echo "$1 done" > "$2""#);
    for (name, text) in [("my app.py", "format done\n"), ("notes.txt", "x=1")] {
        edited(name).assert("silence", "");
        assert_eq!(std::fs::read_to_string(sandbox.project.join(name)).unwrap(), text);
    }
    sandbox.stand_in("ruff", "echo 'cannot parse' >&2; exit 2");
    assert!(edited("broken.py").0.to_string().contains("cannot parse"));
}

#[test]
fn a_session_starts_with_the_recent_commits() {
    let sandbox = project(POLICY);
    let answer = send(&sandbox, event("SessionStart", &sandbox.project, json!({"source": "startup"})));
    let context = answer.0["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
    assert!(context.starts_with("Recent commits:\n") && context.contains(" Begin"), "{context}");
}

/// Stops after these calls, each a tool, its input and whether it failed.
fn stop_after(sandbox: &Sandbox, calls: &[(&str, Value, bool)]) -> super::Answer {
    let mut messages = vec![("user", json!("Fix the parser"))];
    for (index, (tool, input, failed)) in calls.iter().enumerate() {
        let id = format!("toolu_{index}");
        messages.push(("assistant", json!([{"type": "tool_use", "id": id, "name": tool, "input": input}])));
        messages.push(("user", json!([{"type": "tool_result", "tool_use_id": id, "content": "", "is_error": failed}])));
    }
    let lines = messages.into_iter().enumerate().map(|(index, (role, content))| {
        let line = json!({
            "type": role, "uuid": format!("line-{index}"), "parentUuid": index.checked_sub(1).map(|it| format!("line-{it}")),
            "timestamp": format!("2026-01-01T00:00:{index:02}.000Z"), "cwd": sandbox.project,
            "message": {"role": role, "content": content},
        });
        format!("{line}\n")
    });
    let transcript = sandbox.write(sandbox.home.join("transcript.jsonl"), lines.collect::<String>());
    send(sandbox, event("Stop", &sandbox.project, json!({"transcript_path": transcript, "stop_hook_active": false})))
}

#[test]
fn a_stop_waits_for_a_passing_test_run_after_the_last_edit() {
    let edit = |name: &str| ("Write", json!({"file_path": name, "content": ""}), false);
    let test = |failed| ("Bash", json!({"command": "cargo test -q"}), failed);
    for (calls, decision) in [
        (vec![edit("notes.md")], "silence"),
        (vec![edit("src/lib.rs")], "block"),
        (vec![edit("src/lib.rs"), test(true)], "block"),
        (vec![edit("src/lib.rs"), test(false)], "silence"),
        (vec![edit("src/lib.rs"), test(false), edit("src/lib.rs")], "block"),
    ] {
        let answer = stop_after(&project(POLICY), &calls);
        assert_eq!(answer.decision(), decision, "{calls:?}: {}", answer.0);
    }
}
