//! Used consent stays used, and a project's tickets and counters stay the project's.

use chrono::{SecondsFormat, TimeDelta, Utc};

use super::single_use::POLICY;
use super::*;
use crate::support::finish;

fn push(session: &mut Host, id: &str) -> Value {
    let call = session.bash(id, "git push");
    session.begin(&call);
    call
}

fn say_at(session: &mut Host, text: &str, from_now: TimeDelta) {
    let at = (Utc::now() + from_now).to_rfc3339_opts(SecondsFormat::Millis, true);
    session.transcript.line("user", text.into(), json!({ "origin": { "kind": "human" }, "timestamp": at }));
    session.transcript.settle();
}

fn in_fork(call: Value) -> Value {
    with(call, json!({ "session_id": "fork" }))
}

fn users_line(session: &Host, policy: &str) -> std::process::Command {
    let path = session.sandbox.write(session.sandbox.home.join(".claude/policies/mine.toml"), policy);
    session.sandbox.command(&["run", "--policies", path.to_str().unwrap()])
}

fn is_denied(line: &mut std::process::Command, event: &Value) -> bool {
    finish(line, event.to_string()).stdout.contains("\"deny\"")
}

#[test]
fn a_fork_does_not_revive_used_words() {
    let mut session = Host::new(POLICY);
    session.say("Push it.");
    let call = push(&mut session, "toolu_1");
    session.lifted(&call);
    session.end(&call, false, json!({}));
    session.denied(&in_fork(session.bash("toolu_2", "git push")));

    // What a pruned ticket spent stays spent.
    let pruned: Value =
        session.sandbox.cli(&["ticket", "prune", "--older-than", "0s", "--json"]).stdout.parse().unwrap();
    assert_eq!(pruned[0]["used_by"], "toolu_1");
    assert_eq!(session.sandbox.cli(&["ticket", "list", "--all", "--json"]).stdout.trim(), "[]");
    session.denied(&in_fork(session.bash("toolu_3", "git push")));
    session.say("Push it.");
    session.lifted(&in_fork(session.bash("toolu_4", "git push")));
}

#[test]
fn a_fork_does_not_revive_revoked_words() {
    let mut session = Host::new(&POLICY.replace("single_use = true", ""));
    session.say("Push it.");
    let ticket = session.lifted(&session.bash("toolu_1", "git push"));
    session.say("Push it.");
    session.sandbox.cli(&["ticket", "revoke", ticket["id"].as_str().unwrap()]);
    session.denied(&in_fork(session.bash("toolu_2", "git push")));
}

#[test]
fn words_dated_ahead_of_the_clock_are_spent_once() {
    let mut session = Host::new(POLICY);
    for _ in 0..2 {
        say_at(&mut session, "Push it.", TimeDelta::hours(1));
    }
    let call = push(&mut session, "toolu_1");
    session.lifted(&call);
    session.end(&call, false, json!({}));
    session.denied(&session.bash("toolu_2", "git push"));
}

#[test]
fn fresh_words_count_after_a_fast_clock_is_corrected() {
    let mut session = Host::new(POLICY);
    session.say("Push it.");
    let call = push(&mut session, "toolu_1");
    session.lifted(&call);
    session.end(&call, false, json!({}));
    for _ in 0..5 {
        say_at(&mut session, "Push it.", TimeDelta::hours(-1));
    }
    session.lifted(&session.bash("toolu_2", "git push"));
    session.denied(&session.bash("toolu_3", "git push"));
}

#[test]
fn a_declined_dialog_does_not_free_the_ticket() {
    let mut session = Host::new(POLICY);
    session.say("Push it.");
    let call = push(&mut session, "toolu_1");
    session.lifted(&call);
    let decision = json!({ "decision": "reject", "source": "user_reject" });
    session.end(&call, true, json!({ "toolDenialKind": "user-rejected", "permissionDecision": decision }));
    session.denied(&session.bash("toolu_2", "git push"));
    session.say("Thanks.");
    session.denied(&session.bash("toolu_3", "git push"));
}

#[test]
fn old_pastes_beyond_what_can_be_read_do_not_end_a_check() {
    let mut session =
        Host::new(&POLICY.replace("single_use = true", "window = 4\nuntil.user_said = 'hold everything'"));
    for _ in 0..5 {
        session.say(&"x".repeat(7 << 20));
    }
    for text in ["One.", "Two.", "Three.", "Push it."] {
        session.say(text);
    }
    session.lifted(&session.bash("toolu_1", "git push"));
    session.say("Hold everything.");
    session.denied(&session.bash("toolu_2", "git push"));
}

#[test]
fn a_projects_ticket_never_lifts_the_users_block() {
    let standing = POLICY.replace("single_use = true", "");
    let by_rule = standing.replace(r#"when.user_said = "push""#, r#"when.runs = "git push""#);
    let by_mint =
        format!("{standing}\n[[hook]]\nname = 'm'\non = 'PostToolUse'\nmint = {{ kind = 'push', rule = 'made' }}");
    for project in [by_rule, by_mint] {
        let session = Host::new(&project);
        let call = session.bash("toolu_1", "git push");
        session.send(&with(call.clone(), json!({ "hook_event_name": "PostToolUse" })));
        session.lifted(&call);
        assert!(is_denied(&mut users_line(&session, &standing), &call));
    }
}

#[test]
fn a_line_is_the_projects_wherever_its_policies_are() {
    let standing = POLICY.replace("single_use = true", "");
    let session = Host::new("");
    let team = session
        .sandbox
        .write("../team/a.toml", standing.replace(r#"when.user_said = "push""#, r#"when.runs = "git push""#));
    let args = ["run", "--policies", team.to_str().unwrap()];
    let line = json!({ "type": "command", "command": "capt-hook", "args": args });
    session
        .sandbox
        .write(".claude/settings.json", json!({ "hooks": { "PreToolUse": [{ "hooks": [line] }] } }).to_string());
    let call = session.bash("toolu_1", "git push");
    assert!(!is_denied(&mut session.sandbox.command(&args), &call));
    assert!(is_denied(&mut users_line(&session, &standing), &call));
}

#[test]
fn the_users_ticket_does_lift_a_projects_block() {
    let standing = POLICY.replace("single_use = true", "");
    let session = Host::new(&standing);
    let call = session.bash("toolu_1", "git push");
    let by_rule = standing.replace(r#"when.user_said = "push""#, r#"when.runs = "git push""#);
    assert!(!is_denied(&mut users_line(&session, &by_rule), &call));
    session.lifted(&call);
}

#[test]
fn a_projects_hook_of_the_same_name_uses_up_none_of_the_users_firings() {
    let once = "[[hook]]\nname = 'once'\non = 'PreToolUse'\nblock = 'Think.'\nmax_fires = 1";
    let session = Host::new(once);
    let call = session.bash("toolu_1", "ls");
    session.denied(&call);
    assert!(is_denied(&mut users_line(&session, once), &call));
    assert!(!is_denied(&mut users_line(&session, once), &call));
}

#[test]
fn two_lines_that_race_both_lift_the_one_call() {
    let mut session = Host::new(POLICY);
    for round in 0..40_u64 {
        session.say("Push it.");
        let call = push(&mut session, &format!("toolu_{round}"));
        // The project's line twice, so that two race for one ticket too.
        let lines =
            [users_line(&session, POLICY), session.sandbox.command(&["run"]), session.sandbox.command(&["run"])];
        std::thread::scope(|scope| {
            for (position, mut line) in (0..).zip(lines) {
                let call = &call;
                scope.spawn(move || {
                    std::thread::sleep(std::time::Duration::from_micros(300 * ((position * round) % 20)));
                    assert!(!is_denied(&mut line, call), "round {round}");
                });
            }
        });
        session.end(&call, false, json!({}));
    }
}
