//! Ways in which a guard can be dead, or fire on the wrong thing, with nothing broken.

use serde_json::json;

use super::{NO_FORCE, bash, call, guarded_by, hook};

#[test]
fn a_call_that_no_rule_matches_gets_no_opinion() {
    let stop = "[[hook]]\nname = 'stop'\non = 'Stop'\nblock = 'Go on.'";
    let sandbox = guarded_by(&[NO_FORCE, stop].concat());
    hook(&sandbox, &call("Write", json!({ "file_path": "notes.txt", "content": "git push -f" }))).assert_silent();
    hook(&sandbox, &call("mcp__new__tool", json!({ "content": "git push -f" }))).assert_silent();
}

#[test]
fn a_deny_always_gives_a_reason() {
    let sandbox = guarded_by("hook = { name = 'quiet', on = 'PreToolUse', block = '{/tool_input/absent}' }");
    hook(&sandbox, &bash("ls")).assert_denies("quiet");
}

#[test]
fn a_misnamed_file_and_a_field_that_the_event_lacks_are_reported() {
    let sandbox =
        guarded_by("[[hook]]\nname = 'stop'\non = 'Stop'\nonly_if.field.'/tool_input/command' = 'ls'\nblock = 'No.'");
    sandbox.write("policies/policy.tml", NO_FORCE);
    let finished = sandbox.cli(&["check"]);
    let report = finished.stdout + &finished.stderr;
    assert!(report.contains("policy.tml") && report.contains("main.toml:4"), "{report}");
}
