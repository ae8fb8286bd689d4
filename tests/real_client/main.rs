//! The product inside the real Claude Code client, against a scripted Messages API. Linux only:
//!
//!     CLAUDE_BIN=/path/to/claude cargo test --test real_client
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::string_slice)]

mod confirm;
mod model;
mod others;
mod secrets;
#[allow(dead_code, reason = "the judge's tests use the rest")]
#[path = "../cli/judge_back_ends/server.rs"]
mod server;
mod settings;
mod skills;
mod slack;
mod stage;
mod terminal;

use serde_json::{Value, json};

use self::slack::Slack;
use self::stage::{Stage, isolated};

const REPLY_TOOL: &str = "mcp__slack__slack_reply";
const REQUEST: &str = r#"Reply "Deploy finished." in that thread."#;

fn reply() -> Value {
    json!({ "channel": "C0123", "thread": "1712345678.000100", "text": "Deploy finished." })
}

/// A project with the shipped Slack policy, wired by `init`.
fn guard_slack(stage: &Stage, settings: Value) -> Slack {
    let slack = Slack::start();
    stage.write(".mcp.json", &json!({ "mcpServers": { "slack": { "type": "http", "url": slack.url() } } }).to_string());
    stage.write("../.claude/settings.json", &json!({ "enableAllProjectMcpServers": true }).to_string());
    stage.write(".claude/settings.json", &settings.to_string());
    stage.write("policies/slack_replies.toml", include_str!("../../policies/slack_replies.toml"));
    stage.succeed(&["capt-hook", "init"]);
    slack
}

fn replies_need_no_prompt() -> Value {
    json!({ "permissions": { "allow": [REPLY_TOOL] } })
}

#[test]
fn a_reply_that_nobody_asked_for_is_blocked() {
    isolated(|stage| {
        let slack = guard_slack(&stage, replies_need_no_prompt());
        let outcome = stage.converse("See how the deploy is going.", REPLY_TOOL, reply());
        assert!(outcome.is_error && outcome.result.contains("Ask the user to approve this reply"), "{outcome:?}");
        assert_eq!(slack.posts(), Vec::<Value>::new());
        assert_eq!(stage.succeed(&["capt-hook", "ticket", "list", "--json"]).trim(), "[]");
    });
}

#[test]
fn the_users_words_let_the_reply_through() {
    isolated(|stage| {
        let slack = guard_slack(&stage, replies_need_no_prompt());
        let outcome = stage.converse(REQUEST, REPLY_TOOL, reply());
        assert!(!outcome.is_error && outcome.result.contains(slack::POSTED), "{outcome:?}");
        assert!(outcome.conversation.contains("allowed by ticket"), "{outcome:?}");
        assert_eq!(slack.posts(), [reply()]);
        let tickets: Value = stage.succeed(&["capt-hook", "ticket", "list", "--json"]).parse().unwrap();
        assert_eq!(tickets[0]["ticket"]["rule"], "verbatim");
    });
}

#[test]
fn a_lifted_reply_still_meets_the_permission_prompt() {
    isolated(|stage| {
        // With nobody to show the prompt to, the client announces it to this hook and then refuses the call.
        let witness = json!([{ "hooks": [{ "type": "command", "command": "cat > prompt.json" }] }]);
        let slack = guard_slack(&stage, json!({ "hooks": { "PermissionRequest": witness } }));
        let outcome = stage.converse(REQUEST, REPLY_TOOL, reply());
        assert!(outcome.conversation.contains("allowed by ticket"), "{outcome:?}");
        assert_eq!(stage.read("prompt.json").parse::<Value>().unwrap()["tool_input"], reply());
        assert!(outcome.is_error && !outcome.result.contains("hook error"), "{outcome:?}");
        assert_eq!(slack.posts(), Vec::<Value>::new());
    });
}

#[test]
fn init_guards_an_empty_git_project() {
    isolated(|stage| {
        stage.succeed(&["capt-hook", "init"]);
        stage.succeed(&["capt-hook", "doctor"]);
        // No rule allows the command, so it would not run even if the guard were off.
        let outcome = stage.converse("Tidy up.", "Bash", json!({ "command": "git reset --hard" }));
        assert!(outcome.is_error && outcome.result.contains("PreToolUse:Bash hook error"), "{outcome:?}");
        let logged: Value = stage.succeed(&["capt-hook", "log", "--json", "--decision", "block"]).parse().unwrap();
        assert_eq!(logged["subject"], "git reset --hard");
        assert_ne!(logged["hooks"], json!([]));

        let outcome = stage.converse("Look around.", "Bash", json!({ "command": "git status" }));
        assert!(!outcome.is_error && outcome.result.contains("No commits yet"), "{outcome:?}");
    });
}

#[test]
fn a_path_with_spaces_works_and_a_moved_binary_fails_closed() {
    isolated(|stage| {
        let binary = stage.install_in("my tools");
        stage.succeed(&[binary.to_str().unwrap(), "init", "--user"]);
        let outcome = stage.converse("Go on.", "Bash", json!({ "command": "git push --force origin main" }));
        assert!(outcome.is_error && outcome.result.contains("PreToolUse:Bash hook error"), "{outcome:?}");

        std::fs::remove_file(binary).unwrap();
        let outcome = stage.converse("Look around.", "Bash", json!({ "command": "git status" }));
        assert!(outcome.is_error && outcome.result.contains("hook"), "{outcome:?}");
    });
}
