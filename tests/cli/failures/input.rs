//! Stdin that is no event, and events, flags and values that this version does not know.

use std::io::Write;
use std::process::Stdio;

use capt_hook::event::EventKind;
use serde_json::json;

use super::{NO_FORCE, Reply, bash, call, event, guarded_by, hook, reply_to, with};
use crate::support::{Finished, finish};

const NAMELESS: [&[u8]; 9] = [
    b"",
    b"\n",
    b"\xff\xfe\x00",
    b"[]",
    b"null",
    br#"{"session_id":"s","hook_eve"#,
    br#"{"hook_event_name":7,"cwd":"/"#,
    br#"{"hook_event_name":"","cwd":"/"#,
    br#"{"hook_event_name":"PreTo"#,
];

#[track_caller]
fn assert_fails_safe(kind: EventKind, finished: &Finished) {
    let reply = Reply::of(finished);
    if kind.is_gate() {
        reply.assert_denies("could not judge this event");
        assert_eq!(reply.0["hookSpecificOutput"]["hookEventName"], kind.name());
    } else if kind == EventKind::ConfigChange {
        assert!(reply.decision() == "block" && reply.reason().contains("could not judge this event"), "{reply:?}");
    } else {
        reply.assert_only_tells("could not judge this event");
    }
}

#[test]
fn stdin_that_is_no_event_denies_on_the_gates_and_blocks_nothing_else() {
    let sandbox = guarded_by(NO_FORCE);
    for (kind, stdin) in EventKind::ALL.into_iter().flat_map(|kind| NAMELESS.map(|stdin| (kind, stdin))) {
        assert_fails_safe(kind, &finish(&mut sandbox.command(&["run", kind.name()]), stdin));
    }
}

#[test]
fn stdin_that_cannot_be_read_denies() {
    let sandbox = guarded_by(NO_FORCE);
    let folder = std::fs::File::open(&sandbox.project).unwrap();
    let output = sandbox.command(&["run", "PreToolUse"]).stdin(folder).output().unwrap();
    Reply(serde_json::from_slice(&output.stdout).unwrap()).assert_denies("the event cannot be read");
}

#[test]
fn with_no_way_to_know_the_event_it_exits_2() {
    let sandbox = guarded_by(NO_FORCE);
    for stdin in NAMELESS.into_iter().chain([&b"{}"[..]]) {
        let finished = finish(&mut sandbox.command(&["run"]), stdin);
        assert_eq!((finished.code, finished.stdout.as_str()), (Some(2), ""), "{}", stdin.escape_ascii());
        assert!(finished.stderr.contains("could not judge this event"));
    }
}

#[test]
fn a_cut_or_deep_payload_still_names_its_event() {
    let sandbox = guarded_by(NO_FORCE);
    let deep = format!("{}{}}}", "[".repeat(100_000), "]".repeat(100_000));
    for kind in EventKind::ALL {
        for rest in [r#"{"command":"git pu"#, &deep, "{}} trailing"] {
            let stdin = format!(r#"{{"hook_event_name" : "{kind}","tool_name":"Bash","tool_input":{rest}"#);
            assert_fails_safe(kind, &finish(&mut sandbox.command(&["run"]), stdin));
        }
    }
}

#[test]
fn an_oversized_event_is_refused_and_read_to_its_end() {
    let sandbox = guarded_by(NO_FORCE);
    for (name, decision) in [("PreToolUse", "deny"), ("Stop", "")] {
        let mut child = sandbox.command(&["run"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let stdin = format!(r#"{{"hook_event_name":"{name}","text":"{}"}}"#, "a".repeat(65 << 20));
        // A client whose write fails may count the hook as failed, whatever it printed.
        child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
        let reply = Reply(serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap());
        assert!(reply.decision() == decision && reply.notice().contains("limit of 64 MB"), "{reply:?}");
    }
}

#[test]
fn events_that_no_hook_can_be_on_get_silence() {
    let sandbox = guarded_by("not a policy");
    hook(&sandbox, &with(bash("git push -f"), event("BrandNewEvent"))).assert_silent();
    Reply::of(&finish(&mut sandbox.command(&["run", "BrandNewEvent"]), "")).assert_silent();
    Reply::of(&finish(&mut sandbox.command(&["run"]), r#"{"hook_event_name":"BrandNewEvent","#)).assert_silent();
}

#[test]
fn the_payload_names_the_event_and_the_argument_stands_in() {
    let sandbox = guarded_by(NO_FORCE);
    reply_to(&mut sandbox.command(&["run", "Stop"]), &bash("git push -f")).assert_denies("No force.");
    let nameless = json!({ "tool_name": "Bash", "tool_input": { "command": "git push -f" } });
    reply_to(&mut sandbox.command(&["run", "PermissionRequest"]), &nameless).assert_denies("No force.");
}

#[test]
fn new_fields_and_values_do_not_weaken_a_guard() {
    let sandbox = guarded_by(NO_FORCE);
    let new = json!({ "permission_mode": "brandNew", "extra": { "a": [1e300] }, "cwd": 7, "session_id": null, "agent_id": [] });
    hook(&sandbox, &with(bash("git push -f"), new.clone())).assert_denies("No force.");
    hook(&sandbox, &with(bash("git push"), new)).assert_silent();
    hook(&sandbox, &call("Bash", json!({ "command": ["git", "push", "-f"] }))).assert_denies("No force.");
    let cut_emoji = bash("git push -f # HALF").to_string().replace("HALF", "\\ud83d");
    Reply::of(&finish(&mut sandbox.command(&["run"]), cut_emoji)).assert_denies("No force.");
}

#[test]
fn an_unknown_flag_locks_nothing_and_is_reported() {
    let sandbox = guarded_by(NO_FORCE);
    for args in [&["run", "--mode", "fast"][..], &["run", "-x", "PreToolUse", "more"], &["run", "--policies"]] {
        reply_to(&mut sandbox.command(args), &bash("ls")).assert_silent();
        reply_to(&mut sandbox.command(args), &bash("git push -f")).assert_denies("No force.");
        reply_to(&mut sandbox.command(args), &event("SessionStart")).assert_only_tells(args[1]);
    }
}

#[test]
fn cursors_payload_is_judged_like_any_other() {
    let sandbox = guarded_by(NO_FORCE);
    let cursor = |command: &str| {
        let payload = json!({
            "conversation_id": "c", "hook_event_name": "preToolUse", "cwd": "", "workspace_roots": [sandbox.project],
            "tool_name": "Shell", "tool_input": { "command": command },
        });
        let mut run = sandbox.command(&["run"]);
        Reply::of(&finish(
            run.env_remove("CLAUDE_PROJECT_DIR").current_dir(&sandbox.home),
            format!("\u{feff}{payload}"),
        ))
    };
    cursor("ls").assert_silent();
    cursor("git push -f").assert_denies("No force.");
}
