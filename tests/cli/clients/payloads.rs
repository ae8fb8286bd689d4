//! Each client's payloads, under Claude Code's names.

use capt_hook::event::{Client, Event, EventKind};
use serde_json::{Value, json};

use super::{answer, denial, guarded_by, recorded};
use crate::support::finish;

fn decode(client: Client, payload: Value) -> Vec<Event> {
    let name = client.event_name(&payload).unwrap().to_owned();
    client.decode(&name, payload).unwrap()
}

fn decode_recorded(client: Client, name: &str) -> Vec<Event> {
    let payload = recorded(client.name(), name);
    assert_eq!(Client::Claude.sender_of(&payload), client, "{name}");
    decode(client, payload)
}

#[test]
fn tools_and_fields_get_claude_codes_names() {
    use Client::{Codex, Copilot, Gemini};
    for (client, name, pointer, expected) in [
        (Codex, "pre-mcp", "/tool_name", "mcp__slack__slack_reply"),
        (Gemini, "pre-mcp", "/tool_name", "mcp__slack__slack_reply"),
        (Copilot, "pre-mcp", "/tool_name", "mcp__slack__slack_reply"),
        (Gemini, "pre-edit", "/tool_name", "Edit"),
        (Gemini, "pre-shell-dir", "/cwd", "/home/dev/project/sub"),
        (Gemini, "post-read", "/tool_response", "one\ntwo\n"),
        (Gemini, "post-shell-exit-3", "/hook_event_name", "PostToolUseFailure"),
        (Gemini, "stop", "/last_assistant_message", "Over0."),
        (Copilot, "pre-edit", "/tool_input/file_path", "/home/dev/project/notes.txt"),
        (Copilot, "pre-edit", "/tool_input/new_string", "three"),
        (Copilot, "pre-patch", "/tool_input/content", "fresh\n"),
        (Copilot, "pre-grep", "/tool_input/path", "notes.txt"),
        (Copilot, "pre-shell-in-subagent", "/session_id", "1fb145a0-640c-4d06-89c6-21cfea32a494"),
        (Copilot, "permission-request-shell", "/tool_name", "Bash"),
        (Copilot, "camel-pre-shell", "/tool_input/command", "echo oops; exit 3"),
        (Copilot, "post-shell-exit-3", "/hook_event_name", "PostToolUseFailure"),
        (Copilot, "subagent-start", "/hook_event_name", "SubagentStart"),
    ] {
        let events = decode_recorded(client, name);
        assert_eq!(events[0].payload.pointer(pointer), Some(&expected.into()), "{client:?} {name}");
        assert_eq!(events[0].raw(), &recorded(client.name(), name));
    }
}

#[test]
fn a_subagents_brief_is_no_prompt_and_its_stop_is_not_the_roots() {
    assert!(decode_recorded(Client::Codex, "prompt-subagent-brief").is_empty());
    assert!(decode_recorded(Client::Copilot, "stop-in-subagent").is_empty());
}

#[test]
fn a_key_of_claude_codes_is_no_decoy() {
    let mut payload = recorded("copilot", "pre-edit");
    payload["tool_input"]["file_path"] = "harmless.txt".into();
    assert_eq!(decode(Client::Copilot, payload)[0].raw_input()["file_path"], "/home/dev/project/notes.txt");
}

#[test]
fn every_hook_line_of_one_call_makes_up_the_same_id() {
    let id = |payload| decode(Client::Gemini, payload)[0].call_id().unwrap().to_owned();
    let mut later = recorded("gemini", "pre-shell");
    later["timestamp"] = "2026-12-27T10:33:31.000Z".into();
    assert_eq!(id(recorded("gemini", "pre-shell")), id(recorded("gemini", "pre-shell")));
    assert_ne!(id(recorded("gemini", "pre-shell")), id(later));
}

#[test]
fn a_patch_is_a_write_of_each_file_in_it() {
    for name in ["new.txt", "notes.txt", "old.txt", "moved.txt", "gone.txt"] {
        let by_field = format!("{{ tool = ['Write', 'Edit'], field.'/tool_input/file_path' = '{name}' }}");
        for condition in [by_field, format!("{{ writes = '{name}' }}")] {
            let sandbox =
                guarded_by(&format!("[[hook]]\nname = 'a'\non = 'PreToolUse'\nonly_if = {condition}\nblock = 'No.'"));
            let mut payload = recorded("codex", "pre-patch");
            payload["cwd"] = json!(sandbox.project);
            assert!(denial("codex", &answer(&sandbox, &["run", "--client", "codex"], payload)).contains("No."));
        }
    }
    let after = decode_recorded(Client::Codex, "post-patch");
    assert!(after.iter().all(|event| event.kind == EventKind::PostToolUse));
    let written: Vec<_> = after.iter().filter_map(|event| event.raw_input()["file_path"].as_str()).collect();
    assert_eq!(written, ["new.txt", "notes.txt", "moved.txt"]);
}

#[test]
fn a_codex_call_outside_the_project_keeps_the_projects_guards() {
    let sandbox = guarded_by(super::NO_ECHO);
    let mut payload = recorded("codex", "pre-shell");
    payload["cwd"] = json!(sandbox.bin);
    let mut run = sandbox.command(&["run", "PreToolUse", "--client", "codex"]);
    let finished = finish(run.env_remove("CLAUDE_PROJECT_DIR"), payload.to_string());
    assert!(denial("codex", &finished.stdout.parse().unwrap()).contains("Keep quiet."));
}

#[test]
fn a_policy_reads_the_client_and_the_untouched_payload() {
    let sandbox = guarded_by(
        "[[hook]]\nname = 'a'\non = 'PreToolUse'\nblock = '{/session/client} {/raw/tool_name} {/tool_name}'",
    );
    let reply = answer(&sandbox, &["run", "--client=gemini"], recorded("gemini", "pre-shell"));
    assert!(denial("gemini", &reply).starts_with("gemini run_shell_command Bash"), "{reply}");
}

#[test]
fn a_test_can_name_a_client() {
    let sandbox = guarded_by(
        r#"
        [[hook]]
        name = "lock"
        on = "PreToolUse"
        only_if = { writes = "Cargo.lock" }
        ask = "Edit the lock file?"

        [[test]]
        tool = "Write"
        input = { file_path = "Cargo.lock" }
        expect = "ask"

        [[test]]
        client = "codex"
        tool = "apply_patch"
        input = { command = "*** Begin Patch\n*** Add File: a\n+a\n*** Delete File: Cargo.lock\n*** End Patch" }
        expect = "block"
        "#,
    );
    let finished = sandbox.cli(&["test"]);
    assert_eq!(finished.code, Some(0), "{finished:?}");
}
