//! `explain`, and what every command for people has in common.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::host::Host;
use crate::support::finish;

const POLICY: &str = r#"[[hook]]
name = "push"
on = "PreToolUse"
only_if.runs = "git push"
skip_if.field."/env/TOKEN".exists = false
block = "Ask first."
tickets = "push"

[[hook]]
name = "mark"
on = "PreToolUse"
run = ["touch", "marked"]

[[tickets]]
kind = "push"
reach = "place"
place.remote = "/call/args/1"
rule = { name = "said", when.user_agreed.names = true }

[[test]]
command = "ls"
expect = "pass"
"#;

fn session() -> Host {
    let mut session = Host::new(POLICY);
    session.variables.push(("TOKEN", "made-up-token".to_owned()));
    session
}

fn explain(session: &Host, args: &[&str], stdin: &str) -> String {
    let finished = finish(session.sandbox.command(&["explain"]).args(args).envs(session.variables.clone()), stdin);
    assert_eq!(finished.code, Some(0), "{finished:?}");
    finished.stdout
}

#[test]
fn a_command_an_event_and_a_logged_decision_are_explained_alike() {
    let session = session();
    let event = session.bash("toolu_1", "git push origin");
    let of_command = explain(&session, &["--command", "git push origin"], "");
    insta::assert_snapshot!("blocked", of_command);
    assert_eq!(explain(&session, &[], &event.to_string()), of_command);
    session.denied(&event);
    assert_eq!(explain(&session, &["last"], ""), of_command);
}

#[test]
fn it_mints_runs_and_writes_nothing() {
    let mut session = session();
    session.say("Push to origin.");
    let args = ["--command", "git push origin", "--transcript", session.transcript.path.to_str().unwrap()];
    assert!(explain(&session, &args, "").ends_with("would run: touch marked\nwould mint: push at remote=origin\n"));
    let report: Value = serde_json::from_str(&explain(&session, &[&args[..], &["--json"]].concat(), "")).unwrap();
    assert_eq!([&report["decision"], &report["hooks"]], [&json!("lift"), &json!(["push", "mark"])]);
    assert!(!session.sandbox.project.join("marked").exists());
    assert_eq!(std::fs::read_dir(&session.sandbox.state).unwrap().count(), 0);
}

#[test]
fn input_that_cannot_be_explained_gets_a_plain_error() {
    let session = session();
    for (args, stdin, error) in [
        (&["explain"][..], "git push", "not a JSON event"),
        (&["explain"], r#"{"hook_event_name":"PostCompact"}"#, "not an event that policies can name"),
        (&["explain", "last"], "", "the log is empty"),
        (&["explain", "--command", "ls", "--transcript", "absent.jsonl"], "", "absent.jsonl"),
    ] {
        let finished = finish(&mut session.sandbox.command(args), stdin);
        assert!(finished.code == Some(1) && finished.stderr.contains(error), "{finished:?}");
    }
}

#[test]
fn every_command_has_help_with_an_example_and_a_completion() {
    let sandbox = session().sandbox;
    let scripts = ["bash", "zsh", "fish"].map(|shell| sandbox.cli(&["completions", shell]).stdout);
    for command in "init doctor check test explain replay log ticket run schema completions".split(' ') {
        let help = sandbox.cli(&[command, "--help"]);
        assert!(help.code == Some(0) && help.stdout.contains(&format!("  capt-hook {command}")), "{help:?}");
        assert!(scripts.iter().all(|script| script.contains(command)), "{command}");
    }
    assert_eq!(finish(sandbox.program("bash").arg("-n"), &scripts[0]).code, Some(0));
}

#[test]
fn a_reader_that_has_gone_is_no_error() {
    let sandbox = session().sandbox;
    for line in ["check", "test -v", "explain --command ls", "schema", "completions zsh", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.command(&line.split(' ').collect::<Vec<_>>());
        let output = command.stdin(Stdio::null()).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""), "{line}");
    }
}

#[test]
fn a_users_and_a_projects_line_are_both_explained() {
    let sandbox = crate::support::Sandbox::new();
    sandbox.write("policies/a.toml", "hook = { name = 'note', on = 'PreToolUse', warn = 'Noted.' }");
    sandbox.write("../.claude/policies/b.toml", "hook = { name = 'mine', on = 'PreToolUse', block = 'Mine.' }");
    for args in [&["init"][..], &["init", "--user"]] {
        assert_eq!(sandbox.cli(args).code, Some(0));
    }
    let printed = sandbox.cli(&["explain", "--command", "ls"]).stdout;
    assert!(printed.contains("message: Noted.") && printed.contains("message: Mine."), "{printed}");
    let report: serde_json::Value = sandbox.cli(&["explain", "--json", "--command", "ls"]).stdout.parse().unwrap();
    assert_eq!(report["decision"], "block");
}
