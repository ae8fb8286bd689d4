//! `test`, and the language as its own cases describe it.

use serde_json::{Value, json};

use crate::support::{Sandbox, files_in};

const FAILING: &str = r#"[[hook]]
name = "push"
on = "PreToolUse"
only_if.runs = "git push"
block = "Ask first."
tickets = "push"
examples.match = ["git push", "git pull"]

[[hook]]
name = "greeting"
on = "SessionStart"
warn = "Hello."

[[tickets]]
kind = "push"
reach = "place"
rule = { name = "said", when.user_said = "push" }

[[test]]
name = "a refusal lifts the block"
command = "git push"
said = "Do not push."
expect = "warn"

[[test]]
command = "git push"
expect = "block"

[[test.then]]
message = "Ask twice"
"#;

#[test]
fn the_language_does_what_its_cases_say() {
    for path in files_in("tests/data/language") {
        let finished = Sandbox::new().cli(&["test", path.to_str().unwrap()]);
        assert_eq!(finished.code, Some(0), "{}{}", finished.stdout, finished.stderr);
    }
}

#[test]
fn a_failure_shows_where_what_and_why() {
    let sandbox = Sandbox::new();
    sandbox.write("policies/push.toml", FAILING);
    let finished = sandbox.cli(&["test", "--verbose"]);
    assert_eq!(finished.code, Some(1));
    insta::assert_snapshot!("failures", finished.stdout);

    let report: Value = serde_json::from_str(&sandbox.cli(&["test", "--format", "json"]).stdout).unwrap();
    assert_eq!([&report["passed"], &report["failed"]], [1, 3]);
    assert_eq!(report["unreached"][0], json!({ "at": "policies/push.toml:9", "what": "hook `greeting`" }));
}

#[test]
fn every_kind_of_expectation_can_fail() {
    let wrong =
        ["rule = 'said'", "kind = 'push'", "minted = true", "judged = true", "started = 'ls'", "rewritten.a = 1"];
    let cases = wrong.map(|line| format!("[[test]]\ncommand = 'ls'\nexpect = 'pass'\n{line}\n"));
    let sandbox = Sandbox::new();
    sandbox.write("policies/a.toml", cases.concat());
    assert!(sandbox.cli(&["test"]).stdout.ends_with("0 passed, 6 failed\n"));
}

#[test]
fn an_empty_run_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("policies/a.toml", "hook = { name = 'a', on = 'Stop', warn = 'Hello.' }");
    let finished = sandbox.cli(&["test"]);
    assert!(finished.code == Some(1) && finished.stderr.contains("no test ran"), "{finished:?}");
}

#[test]
fn a_case_sees_its_own_files_hooks_and_touches_nothing_real() {
    let sandbox = Sandbox::new();
    sandbox.stand_in("mark", "touch marked");
    sandbox.write("policies/a.toml", "hook = { name = 'all', on = 'PreToolUse', block = 'No.' }");
    let policy = r#"
        lookup = { name = "mark", run = "mark" }
        hook = { name = "mark", on = "PreToolUse", skip_if.field."/lookup/mark/status" = 0, run = "mark", max_fires = 1 }
        test = { command = "ls", expect = "pass", started = "mark" }
    "#;
    sandbox.write("policies/b.toml", policy);
    assert_eq!(sandbox.cli(&["test"]).code, Some(0));
    assert!(!sandbox.project.join("marked").exists());
    assert_eq!(std::fs::read_dir(&sandbox.state).unwrap().count(), 0);
}

#[test]
fn a_seeded_ticket_that_could_cover_nothing_is_pointed_out() {
    let sandbox = Sandbox::new();
    let seeded = "tickets = [{ kind = 'psuh' }, { kind = 'push', place.branch = 'main' }]";
    sandbox.write("policies/push.toml", format!("{FAILING}{seeded}"));
    let finished = sandbox.cli(&["check"]);
    let told = finished.stdout + &finished.stderr;
    assert!(told.contains("did you mean `push`?") && told.contains("does not declare place key `branch`"), "{told}");
}
