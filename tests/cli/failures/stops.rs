//! A stop gate that can never pass.

use serde_json::{Value, json};

use super::{bash, event, guarded_by, hook, reply_to, with};
use crate::support::Sandbox;

const NEVER_DONE: &str = "hook = { name = 'gate', on = ['Stop', 'SubagentStop'], block = 'Go on.' }";

fn blocked_stops(sandbox: &Sandbox, stop: &Value) -> Vec<bool> {
    let stop_once = |number: usize| {
        let reply = hook(sandbox, &with(stop.clone(), json!({ "stop_hook_active": number > 0 })));
        hook(sandbox, &bash("ls")).assert_silent();
        if reply.decision() != "block" {
            reply.assert_only_tells("gate: letting the agent stop, because it has been blocked 3 times");
        }
        reply.decision() == "block"
    };
    (0..12).map(stop_once).collect()
}

#[test]
fn a_stop_is_blocked_three_times_for_each_turn_and_agent() {
    let sandbox = guarded_by(NEVER_DONE);
    let stops = [
        json!({ "prompt_id": "one" }),
        json!({ "prompt_id": "two" }),
        json!({ "prompt_id": "two", "hook_event_name": "SubagentStop", "agent_id": "a1" }),
        // Older clients name no turn.
        json!({}),
        json!({}),
    ];
    for fields in stops {
        assert_eq!(blocked_stops(&sandbox, &with(event("Stop"), fields)), [&[true; 3][..], &[false; 9]].concat());
    }
}

#[test]
fn a_check_that_always_fails_is_bounded_too() {
    let sandbox = guarded_by("hook = { name = 'gate', on = 'Stop', run = ['false'] }");
    assert_eq!(blocked_stops(&sandbox, &event("Stop")), [&[true; 3][..], &[false; 9]].concat());
}

#[test]
fn a_stop_that_cannot_be_counted_goes_through() {
    let sandbox = guarded_by(NEVER_DONE);
    let state = sandbox.write("a file", "").join("state");
    reply_to(sandbox.command(&["run"]).env("CAPTAIN_HOOK_STATE_DIR", state), &event("Stop"))
        .assert_only_tells("cannot be counted");
}
