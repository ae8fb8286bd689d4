use capt_hook::client::claude::transcript::calls;
use capt_hook::history::Outcome::{Failed, Inconclusive, Rejected, Succeeded};

use super::*;
use crate::support::repository;

/// The recording whose path starts like `prefix`.
fn recording(prefix: &str) -> Session {
    let (folder, start) = prefix.split_once('/').unwrap_or((prefix, ""));
    let entries = std::fs::read_dir(repository("tests/data/transcripts").join(folder)).unwrap().map(Result::unwrap);
    let mut files = entries.filter(|entry| entry.path().is_file());
    let file = files.find(|entry| entry.file_name().to_string_lossy().starts_with(start)).unwrap();
    Session { transcript: file.path(), ..Session::default() }
}

#[test]
fn every_recording_gives_exactly_the_users_turns() {
    // A line is compared by its start, so that long quotes can be cut short.
    for (name, expected) in [
        (
            "prompts",
            "prompt: Check the|prompt: Yes, reply|prompt: What does|prompt: /announce Deploy finished.|prompt: Wait for|queued: When it is done|prompt: Summarise|queued: Then git push|prompt: Look at @notes",
        ),
        ("questions", "prompt: Finish|ask: Send it|ask: not yet, wait|ask: C|ask: Do not send|ask: Push"),
        ("parallel-calls", "prompt: go|ask: Send it|ask: Push"),
        ("answered-by-hook", "prompt: Finish"),
        (
            "rejections",
            "prompt: Plan|plan: Skip the push|rejection: Do not push main|approval: and then git push|prompt: Wait for",
        ),
        ("hook-text", "prompt: Reply|prompt: CI printed|prompt: Explain|prompt: Never mind."),
        ("background", "prompt: Have a|prompt: Start the|prompt: Check again|prompt: Remind me"),
        ("subagent-message", "prompt: Have a|rejection: Wrong thread"),
        ("rewind-compact-clear/9057", "prompt: Check the|prompt: Do not push|prompt: /compact keep the|prompt: Go on."),
        ("rewind-compact-clear/fa98", "prompt: /clear|prompt: Start over."),
        ("resume-fork/1111", "prompt: You may|prompt: Also reply"),
        ("resume-fork/27f0", "prompt: You may|prompt: Also reply|prompt: Try it"),
        ("headless", "prompt: "),
        ("sdk-input", "prompt: Here is the dashboard.\nReply|prompt: You may"),
    ] {
        let turns = heard(&recording(name), EVERYTHING);
        assert_eq!(turns.len(), expected.split('|').count(), "{name}: {turns:#?}");
        assert!(
            turns.iter().zip(expected.split('|')).all(|(turn, start)| turn.starts_with(start)),
            "{name}: {turns:#?}"
        );
    }
}

#[test]
fn headless_prompts_can_be_turned_off() {
    for name in ["headless", "sdk-input"] {
        assert_eq!(heard(&recording(name), Query { headless_is_user: false, ..EVERYTHING }), [""; 0]);
    }
}

#[test]
fn what_was_nearly_enough_is_named() {
    let subagent = Session { agent: Some("a776026e3cd44784a".into()), ..recording("subagent-message") };
    for (session, text, why) in [
        (recording("rewind-compact-clear/9057"), "You may git push", "words that were rewound"),
        (recording("answered-by-hook"), "Run git push", "an answer that a hook gave"),
        (recording("background"), "Yes, git push", "a prompt that the agent scheduled"),
        (recording("rejections"), "Think it over", "a prompt that was withdrawn"),
        (subagent, "Post the reply", "a brief that another agent wrote"),
    ] {
        let passed = ClaudeHistory::new(session).conversation(&EVERYTHING).unwrap().passed_over;
        assert!(passed.iter().any(|item| item.text.contains(text) && item.why == why), "{why}: {passed:#?}");
    }
}

#[test]
fn calls_have_their_outcomes_newest_first() {
    let session = recording("rejections");
    let found = touches(&session, Window::Session, false);
    let outcomes: Vec<_> = found.iter().map(|touch| touch.outcome).collect();
    assert_eq!(outcomes, [Inconclusive, Rejected, Succeeded, Rejected, Succeeded, Rejected, Succeeded]);
    let files = ClaudeHistory::new(session.clone());
    assert!(found.iter().all(|touch| files.outcome(&touch.id) == Ok(touch.outcome)));
    assert_eq!(touches(&session, Window::Turn, false), []);
    assert_eq!(touches(&recording("answered-by-hook"), Window::Turn, false)[0].outcome, Failed);
}

#[test]
fn a_tree_merges_its_calls_by_time() {
    let session = recording("subagent-message");
    let tools = |session: &Session, own| -> Vec<String> {
        touches(session, Window::default(), own).into_iter().map(|touch| touch.tool).collect()
    };
    assert_eq!(tools(&session, false), ["mcp__slack__slack_reply", "SendMessage", "Agent"]);
    assert_eq!(tools(&session, true), ["Agent"]);
    let reply = touches(&session, Window::Session, false).remove(0);
    assert_eq!(ClaudeHistory::new(session.clone()).outcome(&reply.id), Ok(Rejected));
    assert_eq!(tools(&Session { agent: reply.agent, pending_call: Some(reply.id), ..session }, true), ["SendMessage"]);
}

#[test]
fn a_replay_sees_only_what_came_before_the_call() {
    for (name, turns, earlier_calls) in [("prompts", 2, 0), ("subagent-message", 1, 0)] {
        let session = recording(name);
        let mut end = None;
        calls(&session.transcript, &mut |call| {
            end = Some(call.offset);
            ControlFlow::Break(())
        })
        .unwrap();
        let session = Session { end, ..session };
        assert_eq!(heard(&session, EVERYTHING).len(), turns, "{name}");
        assert_eq!(touches(&session, Window::Session, false).len(), earlier_calls, "{name}");
    }
}

#[test]
fn a_prompt_knows_the_message_that_it_answers_even_at_the_windows_edge() {
    let session = recording("prompts");
    let conversation = ClaudeHistory::new(session.clone()).conversation(&EVERYTHING).unwrap();
    assert!(conversation.said().nth(1).unwrap().after_agent.as_ref().unwrap().starts_with("Shall I reply"));
    assert!(conversation.said().all(|said| said.evidence.source != "queued" || said.after_agent.is_none()));
    let files = ClaudeHistory::new(session);
    let last = files.conversation(&Query { window: Window::Turn, ..EVERYTHING }).unwrap();
    assert_eq!(last.said().map(|said| said.after_agent.as_deref()).collect::<Vec<_>>(), [Some("R8")]);
    let recent = files.recent(capt_hook::history::Member::Root, 2, false).unwrap();
    assert_eq!(
        recent.iter().map(|it| (it.from_user, &*it.text)).collect::<Vec<_>>(),
        [(true, "Look at @notes.txt please"), (false, "R9")]
    );
}
