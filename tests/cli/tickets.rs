//! Tickets from end to end: the binary, a transcript on disk and the real store.

mod judge;
mod services;
mod single_use;
mod spent;

use serde_json::{Value, json};

use crate::host::{Host, recorded};
use crate::support::{files_in, repository};
use crate::transcript_writer::with;

const ASKED: &str = "Reply \"Deploy finished.\" in that thread.";
const NOTHING: &str =
    "slack_replies: verbatim: nothing found; answered: nothing found; ruled: nothing found; judged: nothing found";

/// The shipped example, with no judge to be had.
fn slack() -> Host {
    let mut session = Host::new(&std::fs::read_to_string(repository("policies/slack_replies.toml")).unwrap());
    session.variables.push(("CAPT_HOOK_JUDGE", "off".to_owned()));
    session
}

fn reply(session: &Host) -> Value {
    session.event("PreToolUse.mcp")
}

/// A recorded payload whose session is the first `lines` of a recorded transcript.
fn replayed(session: &Host, payload: &str, folder: &str, lines: usize) -> Value {
    let files = files_in(&format!("tests/data/transcripts/{folder}"));
    let file = files.iter().find(|path| path.is_file()).unwrap();
    let text: String = std::fs::read_to_string(file).unwrap().split_inclusive('\n').take(lines).collect();
    with(recorded(payload), json!({ "transcript_path": session.sandbox.write("recorded.jsonl", text) }))
}

#[test]
fn with_no_permission_the_agent_gets_the_sentence_and_the_user_the_detail() {
    let session = slack();
    let headline = r#"capt-hook: slack_replies (policies/policy.toml:4) blocked mcp__slack__slack_reply `{"channel":"C0123","thread":"1712345678.000100","text":"Deploy finished."}`. No code lifts it: ask the agent for it in plain words."#;
    let expected = json!({
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": "Ask the user to approve this reply, its thread, and its text.",
        },
        "systemMessage": format!("{headline}\n{NOTHING}"),
    });
    assert_eq!(session.send(&reply(&session)), expected);
    assert_eq!(session.denied(&with(reply(&session), json!({ "transcript_path": "/absent.jsonl" }))), NOTHING);
}

#[test]
fn recorded_words_mint_a_ticket_that_a_retry_finds() {
    let session = slack();
    session.denied(&replayed(&session, "PreToolUse.mcp", "prompts", 31));
    let event = replayed(&session, "PreToolUse.mcp", "prompts", 32);
    let ticket = session.lifted(&event);
    let tree = event["session_id"].as_str().unwrap();
    let expected = json!({
        "kind": "slack.reply", "tree": tree, "place": { "channel": "C0123", "thread": "1712345678.000100" },
        "reach": "once", "rule": "verbatim", "author": format!("hook:slack_replies@{tree}/main"), "revoked": null,
    });
    assert_eq!(with(ticket.clone(), expected), ticket);
    let evidence = &ticket["evidence"][0];
    assert_eq!(evidence["quote"], "Yes, reply \"Deploy finished.\" in C0123 thread 1712345678.000100.");
    assert_eq!(evidence["source"], "prompt");
    let time = |key: &str| chrono::DateTime::parse_from_rfc3339(ticket[key].as_str().unwrap()).unwrap();
    assert_eq!((time("expires") - time("created")).num_days(), 7);

    let note = format!("slack_replies: allowed by ticket `{}` (verbatim).", ticket["id"].as_str().unwrap());
    let lift = json!({ "hookSpecificOutput": { "hookEventName": "PreToolUse", "additionalContext": note } });
    assert_eq!(session.send(&with(event, json!({ "transcript_path": "/absent.jsonl" }))), lift);
}

#[test]
fn rewound_words_mint_nothing() {
    let session = Host::new(single_use::POLICY);
    let push = |lines| {
        let input = json!({ "tool_input": { "command": "git push origin main" }, "session_id": format!("at-{lines}") });
        with(replayed(&session, "PreToolUse.bash", "rewind-compact-clear", lines), input)
    };
    assert_eq!(session.lifted(&push(32))["evidence"][0]["quote"], "You may git push origin main.");
    session.denied(&push(62));
}

#[test]
fn a_subagent_reads_the_roots_words_and_shares_its_tickets_with_that_tree_alone() {
    let mut session = slack();
    let lane = with(session.event("PreToolUse.mcp-in-subagent"), json!({ "agent_id": "a1" }));
    let brief = json!({ "type": "user", "isSidechain": true, "uuid": "brief", "message": { "content": ASKED } });
    session.sandbox.write(session.sandbox.home.join("root/subagents/agent-a1.jsonl"), format!("{brief}\n"));
    session.denied(&lane);

    session.say(ASKED);
    let ticket = session.lifted(&lane);
    assert_eq!([&ticket["tree"], &ticket["author"]], ["root", "hook:slack_replies@root/a1"]);
    assert_eq!(session.lifted(&reply(&session))["id"], ticket["id"]);
    session.denied(&with(reply(&session), json!({ "session_id": "other", "transcript_path": "/absent.jsonl" })));
}

#[test]
fn an_empty_place_value_is_a_value_and_a_missing_one_denies_by_name() {
    let mut session = slack();
    session.say(ASKED);
    let sent = |input: Value| with(reply(&session), json!({ "tool_input": input }));
    let top = session.lifted(&sent(json!({ "channel": "C0123", "thread": "", "text": "Deploy finished." })));
    assert_eq!(top["place"], json!({ "channel": "C0123", "thread": "" }));
    assert_ne!(session.lifted(&reply(&session))["id"], top["id"]);
    assert_eq!(
        session.denied(&sent(json!({ "channel": "C0123", "text": "Deploy finished." }))),
        "slack_replies: The ticket check failed (/tool_input/thread is missing)."
    );
}

#[test]
fn a_revocation_sticks_until_there_are_new_words() {
    let mut session = slack();
    session.say(ASKED);
    let first = session.lifted(&reply(&session));
    assert_eq!(session.sandbox.cli(&["ticket", "revoke", first["id"].as_str().unwrap()]).code, Some(0));
    assert!(session.denied(&reply(&session)).contains("no newer than the last use or revocation"));
    session.say("Go ahead and reply \"Deploy finished.\" there.");
    assert_ne!(session.lifted(&reply(&session))["id"], first["id"]);
}

#[test]
fn words_that_are_written_while_the_hook_waits_still_count() {
    let mut session = slack();
    let words = session.transcript.prompt_line(ASKED);
    session.sandbox.write("late.jsonl", words);
    // The `ruled` rule runs after the words were first looked for, so this write always comes late.
    let transcript = session.transcript.path.display();
    session.sandbox.stand_in("ccn", &format!("[ -s '{transcript}' ] || cat late.jsonl >> '{transcript}'"));
    assert_eq!(session.lifted(&reply(&session))["rule"], "verbatim");
}

#[test]
fn a_recorded_pick_mints_and_one_that_a_hook_gave_does_not() {
    let session = Host::new(
        r#"
        hook = { name = "reply", on = "PreToolUse", block = "No.", tickets = "reply" }
        tickets = { kind = "reply", reach = "place", rule = { name = "answered", when.user_answered = true } }
        "#,
    );
    session.denied(&replayed(&session, "PreToolUse.mcp", "answered-by-hook", usize::MAX));
    session.denied(&replayed(&session, "PreToolUse.mcp", "questions", 35));
    let ticket = session.lifted(&replayed(&session, "PreToolUse.mcp", "questions", 36));
    assert_eq!(ticket["evidence"][0]["source"], "ask");
}

#[test]
fn only_a_lane_reads_mentions_of_the_place_beyond_the_window() {
    let mut session = slack();
    session.say("Reply \"Deploy finished.\" in C0123 thread 1712345678.000100.");
    (0..60).for_each(|step| session.say(&format!("Look at step {step}.")));
    session.denied(&reply(&session));
    assert_eq!(session.lifted(&session.event("PreToolUse.mcp-in-subagent"))["rule"], "verbatim");
}
