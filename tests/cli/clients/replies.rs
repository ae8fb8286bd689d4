//! Replies in the shape that each client honours, and on the safe side of what it lacks.

use serde_json::{Value, json};

use super::{NO_ECHO, answer, denial, guarded_by, recorded};
use crate::support::{Sandbox, finish};

const CLIENTS: [&str; 4] = ["codex", "gemini", "copilot", "opencode"];

fn shell_call(client: &str) -> Value {
    match client {
        "opencode" => {
            json!({ "hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "bash", "tool_input": { "command": "echo" } })
        }
        _ => recorded(client, "pre-shell"),
    }
}

fn reply_to(client: &str, sandbox: &Sandbox, stdin: impl ToString) -> Value {
    answer(sandbox, &["run", "PreToolUse", "--client", client], stdin)
}

fn on_every_call(effect: &str) -> Sandbox {
    guarded_by(&format!("[[hook]]\nname = 'a'\non = 'PreToolUse'\nonly_if = {{ tool = '*' }}\n{effect}"))
}

#[test]
fn a_block_denies() {
    let sandbox = guarded_by(NO_ECHO);
    for client in CLIENTS {
        assert!(denial(client, &reply_to(client, &sandbox, shell_call(client))).contains("Keep quiet."));
    }
    let dialog = |client, name| answer(&sandbox, &["run", "--client", client], recorded(client, name));
    assert_eq!(dialog("codex", "permission-request")["hookSpecificOutput"]["decision"]["behavior"], "deny");
    assert_eq!(dialog("copilot", "permission-request-shell")["behavior"], "deny");
}

#[test]
fn codex_gets_no_key_that_would_void_its_reply() {
    let reply = reply_to("codex", &guarded_by(NO_ECHO), shell_call("codex"));
    let is_known = |key: &String| ["hookSpecificOutput", "systemMessage"].contains(&key.as_str());
    assert!(reply.as_object().unwrap().keys().all(is_known), "{reply}");
}

#[test]
fn an_ask_becomes_a_block_with_a_code_where_the_user_sees_it() {
    let sandbox = on_every_call("ask = 'Sure?'");
    let code = regex::Regex::new("allow [0-9a-f]{6}").unwrap();
    for client in CLIENTS {
        let reply = reply_to(client, &sandbox, shell_call(client));
        let reason = denial(client, &reply);
        let shown = if client == "gemini" { reply["systemMessage"].as_str().unwrap() } else { reason };
        assert!(reason.contains("Sure?") && code.is_match(shown), "{client}: {reply}");
    }
}

#[test]
fn an_allow_is_silence_where_it_would_fail_or_do_nothing() {
    let sandbox = on_every_call("allow = true");
    for client in ["codex", "gemini", "opencode"] {
        assert_eq!(reply_to(client, &sandbox, shell_call(client)), Value::Null);
    }
    assert_eq!(
        reply_to("copilot", &sandbox, shell_call("copilot"))["hookSpecificOutput"]["permissionDecision"],
        "allow"
    );
}

#[test]
fn a_rewrite_goes_back_under_the_clients_own_keys() {
    let sandbox = on_every_call("rewrite = { '/tool_input/new_string' = 'four' }");
    let input = &reply_to("copilot", &sandbox, recorded("copilot", "pre-edit"))["hookSpecificOutput"]["updatedInput"];
    assert_eq!(input, &json!({ "path": "/home/dev/project/notes.txt", "old_str": "two", "new_str": "four" }));
    let reply = reply_to("gemini", &sandbox, recorded("gemini", "pre-edit"));
    assert_eq!(reply["hookSpecificOutput"]["tool_input"]["new_string"], "four");
    let reply = reply_to("codex", &sandbox, recorded("codex", "pre-patch"));
    assert!(denial("codex", &reply).contains("A policy changes this call"));
}

#[test]
fn a_stop_is_blocked_where_it_can_be() {
    let sandbox = guarded_by("[[hook]]\nname = 'a'\non = 'Stop'\nblock = 'Run the tests.'");
    for client in ["codex", "gemini"] {
        assert_eq!(answer(&sandbox, &["run", "--client", client], recorded(client, "stop"))["decision"], "block");
    }
    let reply = answer(&sandbox, &["run", "Stop", "--client", "opencode"], json!({ "session_id": "s" }));
    assert!(reply.get("block").is_none() && reply["notice"].as_str().unwrap().contains("Run the tests."), "{reply}");
}

#[test]
fn what_cannot_be_read_denies() {
    let sandbox = guarded_by(NO_ECHO);
    for client in CLIENTS {
        for stdin in ["", "{\"tool_na", "{}"] {
            assert!(denial(client, &reply_to(client, &sandbox, stdin)).contains("could not judge"));
        }
    }
    let mut empty_patch = recorded("codex", "pre-patch");
    empty_patch["tool_input"] = json!({ "input": "*** Delete File: a" });
    assert!(denial("codex", &reply_to("codex", &sandbox, empty_patch)).contains("names no file"));
}

#[test]
fn a_crash_and_the_watchdog_deny() {
    let sandbox = on_every_call("run = ['end-hook']");
    for (signal, cause) in [("SEGV", "it crashed"), ("ALRM", "did not finish in time")] {
        sandbox.stand_in("end-hook", &format!("kill -{signal} $PPID; sleep 30"));
        for client in CLIENTS {
            let finished = finish(&mut sandbox.command(&["run", "--client", client]), shell_call(client).to_string());
            assert_eq!(finished.code, Some(0), "{finished:?}");
            assert!(denial(client, &finished.stdout.parse().unwrap()).contains(cause), "{finished:?}");
        }
    }
}

/// What three clients send after a command that printed `output` and exited with `code`.
fn after_a_command(output: &str, code: i64) -> [(&'static str, Value); 3] {
    let event = |name: &str, tool: &str, result_key: &str, result: Value| json!({ "hook_event_name": name, "session_id": "s", "tool_name": tool, "tool_input": { "command": "env" }, result_key: result });
    let of_gemini = json!({ "llmContent": format!("Output: {output}\nExit Code: {code}") });
    let of_copilot =
        json!({ "text_result_for_llm": format!("{output}\n<shellId: 0 completed with exit code {code}>") });
    let of_opencode = json!({ "output": output, "metadata": { "exit": code } });
    [
        ("gemini", event("AfterTool", "run_shell_command", "tool_response", of_gemini)),
        ("copilot", event("PostToolUse", "bash", "tool_result", of_copilot)),
        ("opencode", event("PostToolUse", "bash", "tool_response", of_opencode)),
    ]
}

#[test]
fn a_failed_commands_output_is_masked_too() {
    let sandbox = guarded_by("[[hook]]\nname = 'mask'\non = 'PostToolUse'\nredact = true");
    let token = format!("ghp_{}", "a1B2c3D4e".repeat(4));
    for (client, payload) in [0, 1, 137].into_iter().flat_map(|code| after_a_command(&token, code)) {
        let reply = answer(&sandbox, &["run", "--client", client], &payload).to_string();
        assert!(reply.contains("were masked") && !reply.contains(&token), "{client}, {payload}: {reply}");
    }
}

#[test]
fn a_killed_command_is_an_interrupted_one() {
    let sandbox = guarded_by(
        "[[hook]]\nname = 'tell'\non = 'PostToolUseFailure'\nwarn = 'Failed, interrupted: {/is_interrupt}.'",
    );
    for (code, told) in [(0, None), (1, Some("interrupted: false")), (137, Some("interrupted: true"))] {
        for (client, payload) in after_a_command("done", code) {
            let reply = answer(&sandbox, &["run", "--client", client], &payload).to_string();
            assert!(told.map_or(!reply.contains("Failed"), |told| reply.contains(told)), "{client}, {code}: {reply}");
        }
    }
}
