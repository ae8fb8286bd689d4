//! The decision log and `capt-hook log`.

use capt_hook::store::log::{self, Entry};
use chrono::TimeDelta;
use serde_json::{Value, json};

use crate::support::Sandbox;

fn entry(id: &str, decision: &str, hook: &str, session: &str, hours_ago: i64) -> Entry {
    let new = Entry::new("PreToolUse", decision);
    let at = new.at - TimeDelta::hours(hours_ago);
    Entry { id: id.into(), at, hooks: vec![hook.into()], session: session.into(), ..new }
}

#[test]
fn filters_combine_and_the_newest_comes_last() {
    let sandbox = Sandbox::new();
    log::append(&sandbox.state, entry("a1", "block", "push", "first", 5));
    log::append(&sandbox.state, entry("a2", "lift", "push", "second", 3));
    log::append(&sandbox.state, entry("b1", "block", "reset", "second", 0));
    for (filters, expected) in [
        ("", "a1 a2 b1"),
        ("-n 2", "a2 b1"),
        ("-n 0 --decision lift --decision ask", "a2"),
        ("--hook push -n 1", "a2"),
        ("--session sec --decision block", "b1"),
        ("--since 4h", "a2 b1"),
    ] {
        let args: Vec<_> = ["log", "--json"].into_iter().chain(filters.split_whitespace()).collect();
        let shown = sandbox.cli(&args).stdout;
        let ids: Vec<_> = shown.lines().map(|line| serde_json::from_str::<Entry>(line).unwrap().id).collect();
        assert_eq!(ids.join(" "), expected, "{filters}");
    }
    assert_eq!(sandbox.cli(&["log", "--decision", "deny"]).code, Some(2));
    assert_eq!(log::find(&sandbox.state, "b").unwrap().id, "b1");
    assert!(log::find(&sandbox.state, "a").unwrap_err().starts_with("2 logged decisions"));
    assert!(log::find(&sandbox.state, "c").unwrap_err().starts_with("no logged decision"));
}

#[test]
fn secrets_and_bulk_never_reach_the_file() {
    let sandbox = Sandbox::new();
    let (command, new) = ("TOKEN=hunter2 make", || Entry::new("PreToolUse", "block"));
    let payload = Some(json!({"tool_input": {"command": command}}));
    log::append(&sandbox.state, Entry { subject: command.into(), message: command.into(), payload, ..new() });
    let bulk = "x".repeat(1_000_000);
    log::append(&sandbox.state, Entry { payload: Some(Value::from(bulk.as_str())), subject: bulk, ..new() });
    let written = std::fs::read_to_string(log::path(&sandbox.state)).unwrap();
    assert!(!written.contains("hunter2") && written.len() < 4000, "{written}");
    let payloads: Vec<_> = log::read(&sandbox.state).unwrap().into_iter().map(|entry| entry.payload).collect();
    assert_eq!(payloads, [Some(json!({"tool_input": {"command": "TOKEN=MASKED make"}})), None]);
}

#[test]
fn control_characters_are_spelled_out() {
    let sandbox = Sandbox::new();
    let subject = "a\x1b[2J\u{9b}\r\u{202e}".to_owned();
    log::append(&sandbox.state, Entry { subject, ..entry("a", "block", "x\x07", "s", 0) });
    for args in [&["log"][..], &["log", "--json"]] {
        let shown = sandbox.cli(args).stdout;
        assert!(
            shown.contains("[2J") && shown.chars().all(|character| matches!(character, ' '..='~' | '\n')),
            "{shown}"
        );
    }
}

#[test]
fn a_torn_line_costs_only_itself() {
    let sandbox = Sandbox::new();
    sandbox.write(log::path(&sandbox.state), "{\"id\":\"cut sho");
    log::append(&sandbox.state, entry("a", "block", "push", "s", 0));
    assert_eq!(log::read(&sandbox.state).unwrap().len(), 1);
}

#[test]
fn the_log_keeps_the_newest_two_files() {
    let sandbox = Sandbox::new();
    for id in ["dropped", "older"] {
        sandbox.write(log::path(&sandbox.state), "\n".repeat(1000) + &" ".repeat(log::ROTATE_AT as usize));
        log::append(&sandbox.state, entry(id, "block", "push", "s", 0));
    }
    log::append(&sandbox.state, entry("newer", "block", "push", "s", 0));
    let ids: Vec<_> = log::read(&sandbox.state).unwrap().into_iter().map(|entry| entry.id).collect();
    assert_eq!(ids, ["older", "newer"]);
}

#[test]
fn a_log_that_cannot_be_written_fails_only_its_reader() {
    let sandbox = Sandbox::new();
    std::fs::create_dir_all(log::path(&sandbox.state)).unwrap();
    log::append(&sandbox.state, Entry::new("Stop", "block"));
    let finished = sandbox.cli(&["log"]);
    assert!(finished.code == Some(1) && finished.stderr.contains("log.jsonl cannot be read"), "{finished:?}");
}
