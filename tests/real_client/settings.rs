//! Settings that change in the middle of a session, and settings whose binary is missing.

use serde_json::{Value, json};

use crate::stage::{Stage, isolated};

const HEARD: &str = "The guard is still on.";
const DISABLE: &str = r#"{"disableAllHooks": true}"#;

/// `/bin/sh change.sh` is allowed, and a warning after each call shows whether our lines still run.
fn guard(stage: &Stage, policy: &str) {
    let witness = format!("[[hook]]\nname = 'witness'\non = 'PostToolUse'\nwarn = '{HEARD}'\n");
    stage.write("policies/mine.toml", &format!("{policy}\n{witness}"));
    stage.write("../.claude/settings.json", &json!({ "permissions": { "allow": ["Bash"] } }).to_string());
    stage.write(".claude/settings.local.json", "{}");
    stage.succeed(&["capt-hook", "init"]);
}

/// The script waits, since the client takes a moment to notice a change.
fn is_heard_after(stage: &Stage, script: &str) -> bool {
    stage.write("change.sh", &format!("sleep 2\n{script}\nsleep 8\n"));
    let outcome = stage.converse("Run the script.", "Bash", json!({ "command": "/bin/sh change.sh" }));
    assert!(!outcome.is_error, "{outcome:?}");
    outcome.conversation.contains(HEARD)
}

fn write_local(settings: &str) -> String {
    format!("echo '{settings}' > .claude/settings.local.json")
}

#[test]
fn without_protect_a_script_switches_the_hooks_off() {
    isolated(|stage| {
        guard(&stage, "");
        assert!(!is_heard_after(&stage, &write_local(DISABLE)));
    });
}

#[test]
fn the_change_is_refused_and_counts_from_the_next_session() {
    isolated(|stage| {
        guard(&stage, "use = 'protect'");
        assert!(is_heard_after(&stage, &write_local(DISABLE)));
        let logged = stage.succeed(&["capt-hook", "log", "--json", "--decision", "block"]);
        let logged: Value = logged.lines().next().unwrap().parse().unwrap();
        assert_eq!(logged["hooks"], json!(["protect.settings-change"]));

        let outcome = stage.converse("Look around.", "Bash", json!({ "command": "ls" }));
        assert!(!outcome.is_error && !outcome.conversation.contains(HEARD), "{outcome:?}");
    });
}

#[test]
fn removing_the_settings_is_refused() {
    isolated(|stage| {
        guard(&stage, "use = 'protect'");
        assert!(is_heard_after(&stage, "rm .claude/settings.json"));
    });
}

#[test]
fn any_other_edit_takes_effect_at_once() {
    isolated(|stage| {
        guard(&stage, "use = 'protect'");
        let added =
            json!({ "hooks": { "PostToolUse": [{ "hooks": [{ "type": "command", "command": "echo new > ran" }] }] } });
        assert!(is_heard_after(&stage, &write_local(&added.to_string())));
        assert_eq!(stage.read("ran"), "new\n");
    });
}

#[test]
fn without_the_binary_the_session_starts_with_the_install_command() {
    isolated(|stage| {
        stage.succeed(&["capt-hook", "init", "--install-command", "make guard"]);
        stage.succeed(&["sh", "-c", r#"rm "$HOME/../bin/capt-hook""#]);
        let outcome = stage.converse("Look around.", "Bash", json!({ "command": "git status" }));
        assert!(outcome.is_error && outcome.conversation.contains("start a new session: make guard"), "{outcome:?}");
    });
}
