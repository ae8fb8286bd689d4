//! The ways in which guards of commands and paths are known to go wrong.

use serde_json::json;

use super::example::POLICY;
use super::{expect, git, project, send, tool, tool_event};

#[test]
fn unknown_values_in_the_payload_change_nothing() {
    let sandbox = project(POLICY);
    let mut event = tool_event(&sandbox.project, "Bash", json!({"command": "git push -f"}));
    event["permission_mode"] = "brandNew".into();
    event["novelty"] = json!({"a": [null]});
    send(&sandbox, event).assert("deny", "Force-pushing");
}

#[test]
fn a_call_that_no_rule_is_about_gets_no_opinion() {
    let sandbox = project(&format!("use = ['safety', 'protect']\n{POLICY}"));
    tool(&sandbox, "Write", json!({"file_path": "notes.txt", "content": "git push -f"})).assert("silence", "");
    tool(&sandbox, "mcp__wiki__save", json!({"content": "git push -f"})).assert("silence", "");
}

#[test]
fn one_path_rule_covers_the_shell_too() {
    let sandbox = project(POLICY);
    let lock = sandbox.write("schema.lock", "1");
    std::os::unix::fs::symlink(lock, sandbox.project.join("alias")).unwrap();
    let writes = [
        "sed -i s/1/2/ schema.lock",
        "echo x >> schema.lock",
        "cd lib && date | tee ../schema.lock",
        "cp /tmp/schema.lock .",
        "mv ~/project/schema.lock old",
        "echo x > alias",
        "rm *.lock",
    ];
    expect(&sandbox, "deny", &writes);
    expect(&sandbox, "silence", &["sed s/1/2/ schema.lock", "cp schema.lock old", "rm alias"]);
}

#[test]
fn a_mention_is_no_call() {
    let sandbox = project(POLICY);
    expect(&sandbox, "silence", &[r#"rg "git push -f" docs"#, "tee HOWTO.md <<'EOF'\ngit push -f\nEOF"]);
    expect(&sandbox, "deny", &["sh <<'EOF'\ngit push -f\nEOF"]);
}

#[test]
fn a_checkout_of_a_path_is_told_from_one_of_a_branch() {
    let sandbox = project("use = 'safety'");
    sandbox.write("lib/app.rb", "changed\n");
    expect(&sandbox, "deny", &["git checkout lib/", "git checkout lib", "git checkout lib/*.rb"]);
    git(&sandbox, "branch lib");
    expect(&sandbox, "silence", &["git checkout topic", "git checkout lib"]);
    expect(&sandbox, "deny", &["git checkout lib/", "git checkout -- lib"]);
}

#[test]
fn every_spelling_matches_the_plain_rule() {
    let sandbox = project(
        r#"
        [[hook]]
        name = "plain"
        on = "PreToolUse"
        only_if.runs = ["git push --force", "gh pr merge", "rm -rf"]
        block = "No."
        "#,
    );
    let spellings = ["CI=1 git -C app push origin main --force", "gh -R acme/app pr merge 3", "cd app && rm data -fR"];
    expect(&sandbox, "deny", &spellings);
    expect(&sandbox, "silence", &["git -C push status --force", "gh -R acme/app pr view 3", "rm data -f"]);
}

#[test]
fn in_a_worktree_the_policy_loads_and_git_facts_are_its_own() {
    let sandbox = project(POLICY);
    git(&sandbox, "worktree add -q -b topic ../linked");
    let inside = sandbox.home.join("linked/lib");
    let bash = |command: &str| send(&sandbox, tool_event(&inside, "Bash", json!({"command": command})));
    bash("git commit -m x").assert("silence", "");
    bash("git -C ~/project commit -m x").assert("deny", "not on main");
    bash("touch ../src/generated/api.rs").assert("deny", "src/generated/api.rs is generated");
}

#[test]
fn another_clients_payload_is_judged_alike() {
    let sandbox = project(POLICY);
    for (command, decision) in [("ls", "silence"), ("git push -f", "deny")] {
        let event = json!({
            "hook_event_name": "PreToolUse", "cwd": "", "workspace_roots": [sandbox.project],
            "tool_name": "Shell", "tool_input": {"command": command},
        });
        send(&sandbox, format!("\u{feff}{event}")).assert(decision, "");
    }
}

#[test]
fn the_agent_cannot_weaken_the_hook_but_may_read() {
    let sandbox = project("use = 'protect'");
    for (path, decision) in [
        (sandbox.project.join("policies/main.toml"), "ask"),
        (sandbox.project.join(".claude/settings.json"), "ask"),
        (sandbox.state.join("hooks/tickets.db"), "deny"),
        (sandbox.home.join(".claude/projects/app/1.jsonl"), "deny"),
    ] {
        let input = json!({"file_path": path, "content": r#"{"disableAllHooks": true}"#});
        tool(&sandbox, "Write", input.clone()).assert(decision, "");
        tool(&sandbox, "Edit", input.clone()).assert(decision, "");
        tool(&sandbox, "Read", input).assert("silence", "");
        expect(&sandbox, decision, &[&format!("echo x >> '{}'", path.display())]);
    }
}
