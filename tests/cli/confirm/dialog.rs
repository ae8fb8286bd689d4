//! The client's dialog, on a repeat.

use super::Answer::{Asked, Denied};
use super::*;

#[test]
fn the_first_attempt_is_denied_and_a_repeat_asks() {
    let mut agent = Agent::attended(POLICY);
    let first = agent.attempt(WIPE);
    let reason = first["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap();
    assert!(reason.starts_with("This wipes data.") && reason.contains("repeat exactly this call"), "{reason}");
    assert_eq!(
        first["systemMessage"],
        format!("capt-hook: wipe blocked `wipe data`. To let it run once, reply: allow {}", code_in(&first))
    );

    assert_eq!(agent.tries("wipe other"), Denied);
    let repeat = agent.attempt_with(json!({ "command": WIPE, "description": "Try again" }));
    assert_eq!(answer(&repeat), Asked);
    let shown = repeat["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap();
    assert!(shown.contains("`wipe data`") && shown.contains("None of your words"), "{shown}");

    agent.accept("user_temporary");
    assert_eq!(agent.tries(WIPE), Denied);
}

#[test]
fn after_a_run_by_its_code_the_next_attempt_is_a_first_one() {
    let mut agent = Agent::attended(POLICY);
    let code = code_in(&agent.attempt(WIPE));
    agent.host.say(&format!("allow {code}"));
    assert_eq!(agent.tries(WIPE), Answer::Lifted);
    agent.accept("config");
    assert_eq!([agent.tries(WIPE), agent.tries(WIPE)], [Denied, Asked]);
}

#[test]
fn with_nobody_present_a_repeat_is_denied() {
    let mut agent = Agent::unattended(POLICY);
    agent.attempt(WIPE);
    let repeat = agent.attempt(WIPE);
    let reason = repeat["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap();
    assert!(reason.contains(&format!("`allow {}`", code_in(&repeat))), "{reason}");
}

#[test]
fn a_twin_in_the_same_message_is_no_repeat() {
    let mut agent = Agent::attended(POLICY);
    let [first, twin] = [(); 2].map(|()| agent.begin("msg_both", json!({ "command": WIPE })));
    agent.host.denied(&first);
    agent.deny(&first);
    agent.host.denied(&twin);
    agent.deny(&twin);
    assert_eq!(agent.tries(WIPE), Asked);
}

#[test]
fn a_second_hook_line_is_no_repeat_and_asks_with_the_first() {
    let mut agent = Agent::attended(POLICY);
    for (message, expected) in [("msg_a", Denied), ("msg_b", Asked)] {
        let call = agent.begin(message, json!({ "command": WIPE }));
        assert_eq!(answer(&agent.host.send(&call)), expected);
        assert_eq!(answer(&agent.on_users_line(POLICY, &call)), expected);
        agent.deny(&call);
    }
}

#[test]
fn after_a_no_there_is_no_dialog_until_the_user_speaks() {
    for feedback in [json!({}), json!({ "userFeedback": "Leave that.", "feedbackTyped": true })] {
        let mut agent = Agent::attended(POLICY);
        assert_eq!([agent.tries(WIPE), agent.tries(WIPE)], [Denied, Asked]);
        agent.reject(feedback);
        assert_eq!([agent.tries(WIPE), agent.tries("wipe more"), agent.tries("wipe more")], [Denied, Denied, Denied]);
        agent.host.say("Mach weiter.");
        assert_eq!(agent.tries(WIPE), Asked);
    }
}

#[test]
fn words_that_refuse_the_action_shut_the_dialog() {
    let ticketed = format!(
        "{POLICY}\ntickets = 'data.wipe'\n[[tickets]]\nkind = 'data.wipe'\nreach = 'once'\nrule = {{ name = 'asked', when.user_agreed = 'wipe' }}"
    );
    for (words, expected) in [("Do not wipe the data.", Denied), ("Pyyhi tiedot.", Asked)] {
        let mut agent = Agent::attended(&ticketed);
        agent.host.say(words);
        assert_eq!([agent.tries(WIPE), agent.tries(WIPE)], [Denied, expected], "{words}");
    }
}

#[test]
fn an_outright_block_of_the_same_call_leaves_no_dialog_and_no_code() {
    let outright = "[[hook]]\nname = 'never'\non = 'PreToolUse'\nonly_if.runs = 'shred'\nblock = 'Never.'";
    let mut agent = Agent::attended(&[POLICY, outright].concat());
    for _ in 0..2 {
        let reply = agent.attempt("wipe data; shred disk");
        assert_eq!(answer(&reply), Denied);
        assert!(reply["systemMessage"].as_str().unwrap().contains("never (policies/policy.toml:8)"), "{reply}");
    }
}

#[test]
fn our_own_approvals_never_answer_the_dialog() {
    let approve = "[[hook]]\nname = 'yes'\non = 'PermissionRequest'\nallow = true";
    let mut agent = Agent::attended(&[POLICY, approve].concat());
    let request = with(agent.host.event("PermissionRequest.bash"), json!({ "tool_input": { "command": WIPE } }));
    assert_eq!([agent.tries(WIPE), agent.tries(WIPE)], [Denied, Asked]);
    assert_eq!(agent.host.send(&request), Value::Null);
    assert_eq!(agent.on_users_line(approve, &request), Value::Null);

    agent.accept("user_temporary");
    let other = with(request, json!({ "tool_input": { "command": "ls" } }));
    assert_eq!(agent.host.send(&other)["hookSpecificOutput"]["decision"]["behavior"], "allow");
}

#[test]
fn a_block_at_the_dialog_itself_denies_first_and_then_lets_it_show() {
    let mut agent = Agent::attended(&POLICY.replace("PreToolUse", "PermissionRequest"));
    let request = with(agent.host.event("PermissionRequest.bash"), json!({ "tool_input": { "command": WIPE } }));
    let first = agent.begin("msg_a", json!({ "command": WIPE }));
    assert_eq!(agent.host.send(&request)["hookSpecificOutput"]["decision"]["behavior"], "deny");
    agent.deny(&first);
    agent.begin("msg_b", json!({ "command": WIPE }));
    assert_eq!(agent.host.send(&request)["hookSpecificOutput"]["decision"], Value::Null);
}

#[test]
fn a_dialog_that_cannot_be_recorded_is_not_opened() {
    let mut agent = Agent::attended(POLICY);
    assert_eq!(agent.tries(WIPE), Denied);
    let call = agent.begin("msg_again", json!({ "command": WIPE }));
    let mut full_disk = agent.host.sandbox.program("sh");
    full_disk.args(["-c", "ulimit -f 0; exec \"$0\" run", env!("CARGO_BIN_EXE_capt-hook")]);
    let reply = finish(full_disk.envs(agent.host.variables.clone()), call.to_string()).stdout.parse().unwrap();
    assert_eq!(answer(&reply), Denied);
    assert_eq!(answer(&agent.host.send(&call)), Asked);

    let first = finish(&mut full_disk, agent.host.bash("toolu_x", "wipe more").to_string()).stdout;
    assert!(first.contains("That code will not work"), "{first}");
}
