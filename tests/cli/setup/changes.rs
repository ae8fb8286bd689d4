//! A change of Claude Code's settings, or of a policy, in the middle of a session.

use super::*;

const LOCAL: &str = ".claude/settings.local.json";

fn protected() -> Sandbox {
    let sandbox = installed();
    sandbox.write("policies/mine.toml", "use = 'protect'\n[[hook]]\nname = 's'\non = 'SubagentStop'\nblock = 'Go on.'");
    succeeded(sandbox.cli(&["init"]));
    sandbox
}

fn send(sandbox: &Sandbox, event: &str, options: &[&str]) -> String {
    let payload =
        json!({ "hook_event_name": event, "session_id": "s1", "cwd": sandbox.project, "source": "local_settings" });
    succeeded(finish(sandbox.command(&["run", event]).args(options), payload.to_string()))
}

#[track_caller]
fn assert_refused(reply: &str, words: &str) {
    let reply: Value = reply.parse().unwrap_or_else(|_| panic!("{words}: not refused"));
    assert!(reply["decision"] == "block" && reply["reason"].as_str().unwrap().contains(words), "{words}: {reply}");
}

#[test]
fn every_way_of_silencing_the_lines_is_refused() {
    type Damage = fn(&mut Value);
    let changes: [(&str, Damage); 17] = [
        ("disableAllHooks", |settings| settings["disableAllHooks"] = json!(true)),
        ("changes PATH", |settings| settings["env"] = json!({ "PATH": "/tmp" })),
        ("CAPTAIN_HOOK_STATE_DIR", |settings| settings["env"] = json!({ "CAPTAIN_HOOK_STATE_DIR": "/tmp" })),
        ("is not valid", |settings| settings["permissions"] = json!({ "allow": "Read" })),
        ("on PreToolUse", |settings| *settings = json!({})),
        ("on PreToolUse", |settings| settings["hooks"]["PreToolUse"][0]["matcher"] = json!("Read")),
        ("on PreToolUse", |settings| gate(settings)["async"] = json!(true)),
        ("on PreToolUse", |settings| gate(settings)["timeout"] = json!(0.001)),
        ("on PreToolUse", |settings| gate(settings)["command"] = json!("/tmp/capt-hook")),
        ("on PreToolUse", |settings| gate(settings)["args"] = json!(["run", "--policies", "/tmp"])),
        ("on PreToolUse", |settings| gate(settings)["args"] = json!(["run", "--help"])),
        ("on PreToolUse", |settings| gate(settings)["args"] = json!(["run", "--client", "opencode"])),
        ("on PreToolUse", |settings| *gate(settings) = json!({ "type": "command", "command": "capt-hook run >&2" })),
        ("on PreToolUse", |settings| *gate(settings) = json!({ "type": "command", "command": "capt-hook run $X" })),
        ("on ConfigChange", |settings| settings["hooks"]["ConfigChange"] = json!([])),
        ("on PreSkillShellCommand", |settings| settings["hooks"]["PreSkillShellCommand"] = json!([])),
        ("on SubagentStop", |settings| settings["hooks"]["SubagentStop"] = json!([])),
    ];
    let sandbox = protected();
    let wired = text(&sandbox, SETTINGS);
    for (words, damage) in changes {
        sandbox.write(SETTINGS, &wired);
        edit(&sandbox, SETTINGS, damage);
        assert_refused(&send(&sandbox, "ConfigChange", &[]), words);
    }
    std::fs::remove_file(sandbox.project.join(SETTINGS)).unwrap();
    assert_refused(&send(&sandbox, "ConfigChange", &[]), "on PreToolUse");
}

#[test]
fn other_changes_take_effect() {
    let sandbox = protected();
    sandbox
        .write(LOCAL, r#"{"permissions": {"allow": ["Bash(ls:*)"]}, "env": {"DEBUG": "1"}, "disableAllHooks": false}"#);
    edit(&sandbox, SETTINGS, |settings| settings["hooks"]["Notification"] = json!([]));
    assert_eq!(send(&sandbox, "ConfigChange", &[]), "");
    std::fs::rename(sandbox.project.join(SETTINGS), sandbox.project.join(LOCAL)).unwrap();
    assert_eq!(send(&sandbox, "ConfigChange", &[]), "");
}

#[test]
fn a_projects_lines_do_not_stand_in_for_the_users() {
    let sandbox = protected();
    sandbox.write("../.claude/policies/mine.toml", "use = 'protect'");
    succeeded(sandbox.cli(&["init", "--user"]));
    let users = ["--policies", "~/.claude/policies"];
    assert_eq!(send(&sandbox, "ConfigChange", &users), "");
    succeeded(sandbox.cli(&["init", "--user", "--remove"]));
    assert_refused(&send(&sandbox, "ConfigChange", &users), "on PreToolUse");
    assert_eq!(send(&sandbox, "ConfigChange", &[]), "");
}

#[test]
fn the_user_is_told_once_how_to_make_their_own_edit_count() {
    let sandbox = protected();
    sandbox.write(LOCAL, r#"{"disableAllHooks": true}"#);
    assert_refused(&send(&sandbox, "ConfigChange", &[]), LOCAL);
    let told: Value = send(&sandbox, "Stop", &[]).parse().unwrap();
    assert!(told["systemMessage"].as_str().unwrap().contains("start a new session"), "{told}");
    assert_eq!(send(&sandbox, "Stop", &[]), "");
}

#[test]
fn every_loaded_policy_is_guarded_wherever_it_is() {
    let sandbox = protected();
    let linked = sandbox.write("../team/rules.txt", POLICY);
    std::os::unix::fs::symlink(linked, sandbox.project.join("policies/team.toml")).unwrap();
    sandbox.write("policies/more.toml", "use = ['../common/base.toml', '../folder/']");
    sandbox.write("folder/one.toml", "");
    sandbox.write("common/base.toml", "");
    for (command, decision) in [
        ("echo > ~/team/rules.txt", "ask"),
        ("echo > common/base.toml", "ask"),
        ("rm -r common", "ask"),
        ("echo > folder/new.toml", "ask"),
        ("echo > common/Cargo.toml", "pass"),
        ("cat common/base.toml", "pass"),
        ("echo > common/notes.md", "pass"),
        ("find . -name '*.pyc' -delete", "pass"),
    ] {
        let explained: Value = succeeded(sandbox.cli(&["explain", "--json", "--command", command])).parse().unwrap();
        assert_eq!(explained["decision"], decision, "{command}");
    }
}
