//! `allow CODE`.

use super::Answer::{Denied, Lifted};
use super::*;

fn denied(command: &str) -> (Agent, String) {
    let mut agent = Agent::unattended(POLICY);
    let code = code_in(&agent.attempt(command));
    (agent, code)
}

#[test]
fn the_line_lets_that_one_call_run_once() {
    let command = "for name in $(ls); do wipe \"$name\"; done";
    let (mut agent, code) = denied(command);
    agent.host.say(&format!("Sí, claro.\nAllow `{}`.", code.to_uppercase()));
    assert_eq!(agent.tries(WIPE), Denied);
    let elsewhere = with(agent.host.bash("toolu_x", command), json!({ "cwd": agent.host.sandbox.home }));
    agent.host.denied(&elsewhere);

    assert_eq!(agent.tries(command), Lifted);
    assert_eq!(agent.host.lifted(&agent.call)["rule"], "confirmed");
    // A failed call may have done its damage.
    agent.host.end(&agent.call, true, json!({}));
    assert_eq!(agent.tries(command), Denied);
    agent.host.say(&format!("allow {code}"));
    assert_eq!(agent.tries(command), Lifted);
}

#[test]
fn the_prompt_tells_the_agent_which_call_to_repeat_and_mints_nothing() {
    let (mut agent, code) = denied(WIPE);
    let prompt = |text: String| with(agent.host.event("UserPromptSubmit.typed"), json!({ "prompt": text }));
    let told = agent.host.send(&prompt(format!("allow {code}")));
    assert!(crate::host::context(&told).contains("`wipe data`"), "{told}");
    let told = agent.host.send(&prompt("allow 000000".to_owned()));
    assert!(told["systemMessage"].as_str().unwrap().contains("no call"), "{told}");
    assert_eq!(agent.tries(WIPE), Denied);
}

#[test]
fn a_line_from_before_the_denial_counts_for_nothing() {
    let (mut agent, code) = denied(WIPE);
    std::fs::remove_dir_all(&agent.host.sandbox.state).unwrap();
    agent.host.say(&format!("allow {code}"));
    assert_eq!([agent.tries(WIPE), agent.tries(WIPE)], [Denied, Denied]);
}

#[test]
fn a_typed_answer_counts_and_a_picked_option_does_not() {
    for (is_offered, expected) in [(true, Denied), (false, Lifted)] {
        let (mut agent, code) = denied(WIPE);
        let line = format!("allow {code}");
        let options = json!([{ "label": if is_offered { line.as_str() } else { "Yes" } }, { "label": "No" }]);
        let questions = json!([{ "question": "Go on?", "options": options }]);
        let ask = json!({ "tool_use_id": "toolu_ask", "tool_name": "AskUserQuestion", "tool_input": { "questions": questions } });
        agent.host.begin(&ask);
        let result = json!({ "questions": questions, "answers": { "Go on?": line } });
        agent.host.end(
            &ask,
            false,
            json!({ "toolUseResult": result, "permissionDecision": { "source": "user_temporary" } }),
        );
        assert_eq!(agent.tries(WIPE), expected);
    }
}

#[test]
fn a_later_no_takes_the_line_back() {
    let (mut agent, code) = denied(WIPE);
    agent.host.say(&format!("allow {code}"));
    agent.host.say("No, wait.");
    agent.host.say("Thanks.");
    assert_eq!(agent.tries(WIPE), Denied);
}

#[test]
fn one_line_and_one_ticket_serve_both_hook_lines() {
    let (mut agent, code) = denied(WIPE);
    agent.host.say(&format!("allow {code}"));
    assert_eq!(agent.tries(WIPE), Lifted);
    assert_eq!(answer(&agent.on_users_line(POLICY, &agent.call)), Lifted);
    assert_eq!(agent.json(&["ticket", "list", "--all", "--json"])[0].as_array().unwrap().len(), 1);
}

#[test]
fn a_revoked_ticket_ends_the_line() {
    let (mut agent, code) = denied(WIPE);
    agent.host.say(&format!("allow {code}"));
    let call = agent.begin("msg_a", json!({ "command": WIPE }));
    let ticket = agent.host.lifted(&call);
    // Another program's hook denies the call, which hands the ticket back.
    agent.deny(&call);
    assert_eq!(agent.tries(WIPE), Lifted);
    agent.deny(&agent.call.clone());
    assert_eq!(agent.host.sandbox.cli(&["ticket", "revoke", ticket["id"].as_str().unwrap()]).code, Some(0));
    assert_eq!(agent.tries(WIPE), Denied);
}

#[test]
fn the_users_line_in_the_root_session_lifts_a_subagents_call() {
    let mut agent = Agent::unattended(POLICY);
    let in_subagent =
        |agent: &Agent, id| with(agent.host.bash(id, WIPE), json!({ "agent_id": "a1", "agent_type": "worker" }));
    let code = code_in(&agent.host.send(&in_subagent(&agent, "toolu_a")));
    agent.host.say(&format!("allow {code}"));
    agent.host.lifted(&in_subagent(&agent, "toolu_b"));
    agent.host.denied(&in_subagent(&agent, "toolu_c"));
}

#[test]
fn a_request_and_the_code_in_one_message_are_one_run() {
    let kind = "kind = 'data.wipe'\nreach = 'once'\nsingle_use = true\nrule = { name = 'asked', when.user_said = { matches = 'wipe', approved = false } }";
    let mut agent = Agent::unattended(&format!("{POLICY}\ntickets = 'data.wipe'\n[[tickets]]\n{kind}"));
    let code = code_in(&agent.attempt(WIPE));
    agent.host.say(&format!("wipe it\nallow {code}"));
    assert_eq!(agent.tries(WIPE), Lifted);
    agent.accept("config");
    assert_eq!(agent.tries(WIPE), Denied);
}
