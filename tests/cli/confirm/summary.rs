//! What the log says of confirmed and observed calls.

use super::*;

fn row(agent: &Agent, hook: &str, decision: &str) -> Value {
    let rows = agent.json(&["log", "--summary", "--json"]);
    rows.iter()
        .find(|row| row["hook"] == hook && row["decision"] == decision)
        .unwrap_or_else(|| panic!("{rows:?}"))
        .clone()
}

#[test]
fn blocks_are_counted_with_what_came_of_them() {
    let ticketed = format!(
        "{POLICY}\ntickets = 'data.wipe'\n[[tickets]]\nkind = 'data.wipe'\nreach = 'place'\nplace.what = '/call/args/0'\nrule = {{ name = 'asked', when.user_agreed = {{ matches = 'wipe', names = true }} }}"
    );
    let mut agent = Agent::attended(&ticketed);
    for (command, approver) in [("wipe one", "user_temporary"), ("wipe two", "hook")] {
        assert_eq!([agent.tries(command), agent.tries(command)], [Answer::Denied, Answer::Asked]);
        agent.accept(approver);
    }
    let code = code_in(&agent.attempt("wipe three"));
    agent.host.say(&format!("allow {code}"));
    assert_eq!(agent.tries("wipe three"), Answer::Lifted);
    agent.attempt("wipe four");
    agent.host.say("Wipe four.");
    assert_eq!(agent.tries("wipe four"), Answer::Lifted);

    let expected =
        json!({ "hook": "wipe", "decision": "block", "observed": false, "count": 4, "confirmed": 2, "lifted": 1 });
    assert_eq!(row(&agent, "wipe", "block"), expected);
    assert_eq!([&row(&agent, "wipe", "ask")["count"], &row(&agent, "wipe", "lift")["count"]], [2, 2]);
    let table = agent.host.sandbox.cli(&["log", "--summary"]).stdout;
    assert!(table.contains("2 (50%)") && table.contains("1 (25%)"), "{table}");
}

#[test]
fn an_observed_hook_is_logged_and_does_nothing() {
    let others = r#"
        [[hook]]
        name = "mark"
        on = "PreToolUse"
        run = ["touch", "marked"]
        [[hook]]
        name = "record"
        on = "PreToolUse"
        mint = { kind = "seen", rule = "saw" }
        [[tickets]]
        kind = "seen"
        reach = "place"
        [[override]]
        hook = "*"
        observe = true
    "#;
    let mut agent = Agent::attended(&[POLICY, others].concat());
    assert_eq!([agent.tries(WIPE), agent.tries(WIPE)], [Answer::Silent, Answer::Silent]);
    for (hook, decision) in [("wipe", "block"), ("mark", "run"), ("record", "mint")] {
        let row = row(&agent, hook, decision);
        assert_eq!((&row["observed"], &row["count"]), (&json!(true), &json!(2)));
    }
    assert!(!agent.host.sandbox.project.join("marked").exists() && !agent.host.sandbox.state.join("hooks").exists());
    let explained = agent.host.sandbox.cli(&["explain", "--command", WIPE]).stdout;
    assert!(
        explained.contains("wipe would block") && explained.contains("override at policies/policy.toml:20"),
        "{explained}"
    );
}
