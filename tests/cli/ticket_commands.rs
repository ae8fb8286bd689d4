//! `capt-hook ticket`, held against recordings of the Python capt-hook.

use std::process::Stdio;

use capt_hook::ticket::Commit::{Conflict, Done};
use capt_hook::ticket::Ticket;
use serde_json::{Value, json};

use crate::store::{at, cutoff, found, install, mint, open, reserve, spend, ticket};
use crate::support::{Sandbox, finish};

fn parsed(sandbox: &Sandbox, args: &[&str]) -> Value {
    serde_json::from_str(&sandbox.cli(args).stdout).unwrap()
}

/// Each line's first word, less our heading: ticket ids, the record's keys and the dates of uses.
fn first_words(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| line.split_whitespace().next()).filter(|word| *word != "ID").collect()
}

fn record_in(text: &str) -> Option<&str> {
    Some(text.split_once("\n{\n")?.1.split_once("\n}\n")?.0)
}

#[test]
fn json_and_exit_codes_agree_with_the_python_program() {
    let rows: Vec<Value> = serde_json::from_str(include_str!("../data/vectors/ticket-cli.json")).unwrap();
    assert_eq!(rows.len(), 48);
    // The Python program takes no prefix.
    for row in rows.iter().filter(|row| row["name"] != "show id prefix") {
        let sandbox = Sandbox::new();
        if row["empty_store"] != true {
            install(&sandbox, "python.db");
        }
        let args: Vec<_> = row["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap()).collect();
        let (finished, expected, name) = (sandbox.cli(&args), row["stdout"].as_str().unwrap(), &row["name"]);
        assert_eq!(json!(finished.code), row["exit"], "{name}: {finished:?}");
        assert_eq!(finished.stderr.is_empty(), row["stderr"] == "", "{name}: {finished:?}");
        if matches!(args[1], "spend" | "release") {
            assert_eq!(finished.stdout, expected, "{name}");
        } else {
            assert_eq!(first_words(&finished.stdout), first_words(expected), "{name}");
            assert_eq!(record_in(&finished.stdout), record_in(expected), "{name}");
        }
        if let Some(expected) = row.get("uses_after") {
            let uses = open(&sandbox).uses(args[2]).unwrap();
            assert_eq!(&uses.iter().map(|used| json!([used.call, used.state])).collect::<Value>(), expected, "{name}");
        }
    }
}

#[test]
fn the_table_gives_each_state() {
    let sandbox = Sandbox::new();
    install(&sandbox, "python.db");
    let expected = "\
ID            KIND         PLACE                                    REACH  RULE      TREE    STATE
f00000000001  slack.reply  channel=C0123, thread=1712345678.000100  once   verbatim  root-a  live until 2125-12-08 09:00:00
a00000000002  slack.reply  channel=C0123, thread=1712345678.000200  place  answered  root-a  live until 2125-12-08 09:07:00
e00000000003  slack.reply  channel=C0123, thread=1712345678.000100  once   verbatim  root-a  expired 2026-01-01 09:16:00
b00000000004  slack.reply  channel=C0123, thread=1712345678.000100  once   verbatim  root-a  revoked 2026-01-01 14:54:00
900000000007  any.action   anywhere                                 place  said      root-a  live
";
    assert_eq!(sandbox.cli(&["ticket", "list", "--all", "--tree", "root-a"]).stdout, expected);
}

#[test]
fn show_and_revoke_take_a_unique_prefix_and_spend_does_not() {
    let sandbox = Sandbox::new();
    assert_eq!(open(&sandbox).commit(&[mint(ticket("ab12", 0)), mint(ticket("ab34", 0))]), Ok(Done));
    let refused = sandbox.cli(&["ticket", "revoke", "ab"]);
    assert_eq!(refused.stderr, "Error: Several tickets start with ab, such as ab12, ab34.\n");
    assert_eq!(sandbox.cli(&["ticket", "revoke", "%"]).stderr, "Error: No ticket % exists.\n");
    assert_eq!(sandbox.cli(&["ticket", "revoke", ""]).code, Some(2));
    assert_eq!(sandbox.cli(&spend("ab1", "one")).stderr, "Error: No ticket ab1 exists.\n");
    assert_eq!(parsed(&sandbox, &["ticket", "revoke", "ab3", "--json"])["state"], "revoked");
    assert_eq!(parsed(&sandbox, &["ticket", "show", "ab1", "--json"])["state"], "live");
    assert_eq!(found(&open(&sandbox), 1).unwrap(), "ab12");
    assert_eq!(cutoff(&open(&sandbox)), open(&sandbox).get("ab34").unwrap().unwrap().ticket.revoked);
}

#[test]
fn each_refusal_has_its_own_reason() {
    let good = || ticket("a", 0);
    for (ticket, reason) in [
        (Ticket { tree: "other".into(), ..good() }, "belongs to session tree other, not root"),
        (
            Ticket { place: [("repo", "\x1b")].into_iter().collect(), ..good() },
            "covers the place (repo=\\u{1b}), not (repo=api, branch=main)",
        ),
        (Ticket { fingerprint: Some("g".into()), ..good() }, "covers one action, and f is not its fingerprint"),
        (Ticket { revoked: Some(at(1)), ..good() }, "was revoked at 2026-01-01 00:00:01"),
        (Ticket { expires: Some(at(2)), ..good() }, "expired at 2026-01-01 00:00:02"),
    ] {
        let sandbox = Sandbox::new();
        assert_eq!(open(&sandbox).commit(&[mint(ticket)]), Ok(Done));
        assert_eq!(sandbox.cli(&spend("a", "one")).stderr, format!("Error: Ticket a {reason}.\n"));
        assert_eq!(open(&sandbox).uses("a"), Ok(Vec::new()));
    }
}

#[test]
fn a_single_use_ticket_serves_one_call_even_after_a_release() {
    for reserving_call in ["one", ""] {
        let sandbox = Sandbox::new();
        assert_eq!(open(&sandbox).commit(&[mint(ticket("a", 0)), reserve("a", reserving_call, 1)]), Ok(Done));
        assert_eq!(sandbox.cli(&spend("a", "one")).code, Some(0));
        assert_eq!(parsed(&sandbox, &["ticket", "release", "a", "--call", "one"])["released"], 1);
        let refused = sandbox.cli(&spend("a", "two"));
        assert_eq!(refused.stderr, "Error: Ticket a is for a single use, and call one has it.\n");
        assert_eq!(open(&sandbox).commit(&[reserve("a", "two", 2)]), Ok(Conflict));
        assert!(sandbox.cli(&["ticket", "list"]).stdout.ends_with("used 2026-01-01 00:00:01\n"));
        let shown = parsed(&sandbox, &["ticket", "show", "a", "--json"]);
        assert_eq!((&shown["used_by"], &shown["uses"][0]["state"]), (&json!(reserving_call), &json!("released")));
    }
}

#[test]
fn prune_deletes_only_what_ended_long_ago() {
    let sandbox = Sandbox::new();
    install(&sandbox, "python.db");
    let kept = || parsed(&sandbox, &["ticket", "list", "--all", "--json"]).as_array().unwrap().len();
    assert_eq!(sandbox.cli(&["ticket", "prune"]).code, Some(2));
    assert_eq!(sandbox.cli(&["ticket", "prune", "--older-than", "36500d"]).stdout, "Deleted 0 tickets.\n");
    let planned = sandbox.cli(&["ticket", "prune", "--older-than", "1d", "--dry-run"]).stdout;
    assert_eq!((first_words(&planned), kept()), (vec!["e00000000003", "b00000000004", "Would"], 7));
    assert_eq!(sandbox.cli(&["ticket", "prune", "--older-than", "1d"]).stdout, "Deleted 2 tickets.\n");
    assert_eq!((kept(), open(&sandbox).uses("b00000000004")), (5, Ok(Vec::new())));
    let neighbour = open(&sandbox).get("f00000000001").unwrap().unwrap().ticket;
    assert_eq!(
        open(&sandbox).commit(&[mint(Ticket { id: "new".into(), fingerprint: None, ..neighbour })]),
        Ok(Conflict)
    );
}

#[test]
fn a_pruned_use_still_rules_out_older_evidence() {
    let sandbox = Sandbox::new();
    assert_eq!(open(&sandbox).commit(&[mint(ticket("a", 0)), reserve("a", "one", 7)]), Ok(Done));
    assert_eq!(sandbox.cli(&["ticket", "prune", "--older-than", "1d"]).stdout, "Deleted 1 ticket.\n");
    assert_eq!((found(&open(&sandbox), 8), cutoff(&open(&sandbox))), (None, Some(at(7))));
}

#[test]
fn the_state_folder_defaults_to_the_home_folder() {
    let mut sandbox = Sandbox::new();
    sandbox.state = sandbox.home.join(".claude/state");
    install(&sandbox, "python.db");
    for setting in ["", "~/.claude/state"] {
        let listed = finish(sandbox.command(&["ticket", "list"]).env("CAPTAIN_HOOK_STATE_DIR", setting), "");
        assert_eq!(first_words(&listed.stdout).len(), 5);
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let sandbox = Sandbox::new();
    install(&sandbox, "python.db");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox.command(&["ticket", "list"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
