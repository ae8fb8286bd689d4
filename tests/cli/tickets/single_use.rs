//! One permission, one call.

use super::*;

pub const POLICY: &str = r#"
    [[hook]]
    name = "push"
    on = ["PreToolUse", "PermissionRequest"]
    only_if.runs = "git push"
    block = "Ask first."
    tickets = "push"

    [[tickets]]
    kind = "push"
    reach = "place"
    single_use = true
    rule = { name = "said", when.user_said = "push" }
"#;

/// The policy, and a hook that turns a line that runs this command into this text.
fn with_rewrite(command: &str, text: &str) -> String {
    format!(
        r#"{POLICY}
        [[hook]]
        name = "rewrite"
        on = "PreToolUse"
        only_if.runs = "{command}"
        rewrite."/call/text" = "{text}"
        "#
    )
}

/// A session in which the user's permission has just lifted this command.
fn lifted(policy: &str, command: &str) -> (Host, Value) {
    let mut session = Host::new(policy);
    session.say("Push it.");
    let call = session.bash("toolu_1", command);
    session.begin(&call);
    session.lifted(&call);
    (session, call)
}

fn dialog_is_denied(session: &Host, command: &str) -> bool {
    let event = with(session.event("PermissionRequest.bash"), json!({ "tool_input": { "command": command } }));
    session.send(&event)["hookSpecificOutput"]["decision"]["behavior"] == "deny"
}

fn fail(session: &mut Host, call: &Value) {
    let failure = json!({ "hook_event_name": "PostToolUseFailure", "error": "Exit code 1", "is_interrupt": false });
    assert_eq!(session.send(&with(call.clone(), failure)), Value::Null);
    session.end(call, true, json!({ "toolUseResult": "Error: Exit code 1" }));
}

#[test]
fn the_call_passes_both_gates_and_uses_the_words_up() {
    let (mut session, call) = lifted(POLICY, "git push");
    session.lifted(&call);
    assert!(!dialog_is_denied(&session, "git push"));
    assert!(dialog_is_denied(&session, "git push --tags"));
    session.denied(&session.bash("toolu_2", "git push"));

    session.end(&call, false, json!({}));
    assert!(dialog_is_denied(&session, "git push"));
    assert!(session.denied(&session.bash("toolu_3", "git push")).contains("was for one call"));
    session.say("Push once more.");
    session.lifted(&session.bash("toolu_4", "git push"));
}

#[test]
fn a_rewritten_call_is_recognised_at_its_dialog() {
    let (session, _) = lifted(&with_rewrite("git push", "{/call/text} -q"), "git push");
    assert!(!dialog_is_denied(&session, "git push -q"));
}

#[test]
fn a_call_that_failed_hands_the_ticket_to_one_more() {
    let (mut session, call) = lifted(POLICY, "git push");
    fail(&mut session, &call);
    session.lifted(&session.bash("toolu_2", "git push"));
    session.denied(&session.bash("toolu_3", "git push"));
}

#[test]
fn a_call_that_was_interrupted_keeps_its_ticket_from_a_later_dialog() {
    let (mut session, call) = lifted(POLICY, "git push");
    session.end(&call, false, json!({ "toolUseResult": { "interrupted": true } }));
    assert!(dialog_is_denied(&session, "git push"));
    session.denied(&session.bash("toolu_2", "git push"));
}

#[test]
fn a_line_that_may_have_failed_after_the_push_does_not() {
    for line in ["git push; false", "git push && false", "git push | false"] {
        let (mut session, call) = lifted(POLICY, line);
        fail(&mut session, &call);
        session.denied(&session.bash("toolu_2", "git push"));
    }
}

#[test]
fn a_call_that_another_hook_denied_never_ran() {
    let (mut session, call) = lifted(POLICY, "git push; false");
    let denial = json!({ "decision": "reject", "source": "hook" });
    session.end(&call, true, json!({ "toolDenialKind": "permission-rule", "permissionDecision": denial }));
    session.lifted(&session.bash("toolu_2", "git push"));
}

#[test]
fn a_rewrite_does_not_stretch_one_permission_over_more_calls() {
    let mut session = Host::new(&with_rewrite("ship", "git push"));
    session.say("Push it.");
    assert!(session.denied(&session.bash("toolu_1", "git push; ship")).contains("this line makes two"));
    session.lifted(&session.bash("toolu_2", "ship"));
}

#[test]
fn a_line_that_a_rewrite_lengthened_frees_no_ticket_by_failing() {
    let (mut session, call) = lifted(&with_rewrite("git push", "{/call/text} && make notify"), "git push");
    fail(&mut session, &call);
    session.denied(&session.bash("toolu_2", "git push"));
}

#[test]
fn two_calls_in_a_line_are_denied_and_use_nothing_up() {
    let mut session = Host::new(POLICY);
    session.say("Push it.");
    assert!(session.denied(&session.bash("toolu_1", "git push; git push")).contains("this line makes two"));
    session.lifted(&session.bash("toolu_2", "git push"));
}
