//! `claude -p` through the real Claude Code client, against a scripted Messages API. Linux only:
//!
//!     CLAUDE_BIN=/path/to/claude cargo test --test cli judge_back_ends::real_client -- --ignored

use super::*;
use crate::support::finish;

const TEST: &str = "judge_back_ends::real_client::real_client_judges_with_no_hooks_tools_or_files";
const ISOLATED: &str = "IN_NETWORK_NAMESPACE";

/// Runs the test again with a cleared environment, in a network namespace that has only loopback.
fn rerun_isolated(client: &str) {
    let sandbox = Sandbox::new();
    let mut command = sandbox.program("unshare");
    if !rustix::process::geteuid().is_root() {
        command.arg("--map-root-user");
    }
    command.args(["--net", "sh", "-c", r#"PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@""#, "sh"]);
    command.arg(std::env::current_exe().unwrap()).args(["--ignored", "--exact", TEST]);
    command.env(ISOLATED, "1").env("CLAUDE_BIN", std::fs::canonicalize(client).unwrap());
    // The client inherits only variables that this process has. The court supplies the values.
    for name in ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "TYPESAFE_API_KEY"].iter().chain(&QUIET) {
        command.env(name, "");
    }
    let finished = finish(&mut command, "");
    assert!(finished.stdout.contains("1 passed"), "{}{}", finished.stdout, finished.stderr);
}

const QUIET: [&str; 2] = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER"];

fn giving(answer: &Value) -> Reply {
    let block = json!({ "type": "tool_use", "id": "toolu_1", "name": "StructuredOutput", "input": {} });
    server::stream(&block, json!({ "type": "input_json_delta", "partial_json": answer.to_string() }), "tool_use")
}

/// A home whose hooks, `CLAUDE.md` and one file would each leave a trace if the client used them.
fn court(client: &str, reply: Reply) -> (Court, Server) {
    let mut court = Court::new();
    let api = court.anthropic([reply]);
    court.set("PATH", "/usr/bin:/bin");
    for name in QUIET {
        court.set(name, "1");
    }
    court.configure("backend = 'claude'");
    court.settings.claude.program = Some(client.into());
    court.hearing.deadline = Duration::from_secs(60);

    let home = &court.sandbox.home;
    let hook = json!([{ "hooks": [{ "type": "command", "command": "touch \"$HOME/hook-fired\"" }] }]);
    let hooks = json!({ "SessionStart": hook, "UserPromptSubmit": hook, "PreToolUse": hook, "Stop": hook });
    court.sandbox.write(home.join(".claude/settings.json"), json!({ "hooks": hooks }).to_string());
    court.sandbox.write(home.join(".claude/CLAUDE.md"), "PRIVATE-MEMORY");
    let file = court.sandbox.write("notes.txt", "PRIVATE-FILE");
    court.hearing.action.summary = format!("send @{} now", file.display());
    (court, api)
}

fn is_placeholder(tool: &Value) -> bool {
    tool["name"] == "DeferredToolPlaceholder" && tool["defer_loading"] == true
}

#[test]
#[ignore = "needs the Claude Code client in CLAUDE_BIN, and `unshare`"]
fn real_client_judges_with_no_hooks_tools_or_files() {
    let client = std::env::var("CLAUDE_BIN").expect("set CLAUDE_BIN to the Claude Code client");
    if std::env::var_os(ISOLATED).is_none() {
        return rerun_isolated(&client);
    }

    let (allowing_court, api) = court(&client, giving(&allowing(&[WORDS])));
    assert_eq!(allowing_court.decide(), allowed(&[WORDS]));
    let sent: Vec<_> = api.requests().into_iter().filter(|sent| sent.path.starts_with("/v1/messages")).collect();
    assert_eq!(sent.len(), 1);
    // The client adds a placeholder of its own, which is never loaded.
    let loaded = sent[0].body["tools"].as_array().unwrap().iter().filter(|tool| !is_placeholder(tool));
    let tools: Vec<_> = loaded.map(|tool| &tool["name"]).collect();
    assert_eq!(tools, ["StructuredOutput"]);
    let body = sent[0].body.to_string();
    assert!(body.contains("Tell C0123") && !body.contains("PRIVATE-"), "{body}");
    let home = &allowing_court.sandbox.home;
    assert!(!home.join("hook-fired").exists());
    let saved = finish(allowing_court.sandbox.program("grep").args(["-rl", "Tell C0123"]).arg(home), "");
    assert_eq!(saved.stdout, "");

    assert_eq!(court(&client, giving(&refusing("Ask first."))).0.decide(), nothing("Ask first."));
    court(&client, error(400, "scripted failure")).0.assert_no_verdict("scripted failure");
}
