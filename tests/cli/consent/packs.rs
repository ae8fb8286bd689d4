//! The `approvals` pack on everyday wording, through the binary.

use serde_json::{Value, json};

use super::sets::Mistakes;
use crate::support::{Sandbox, repository};

struct Case {
    agreed: bool,
    branch: String,
    command: String,
    /// As a test's `said`.
    said: Vec<String>,
}

/// A message is the user's, or with `is_agent` what the next one replies to.
fn said<'m>(messages: impl Iterator<Item = (bool, &'m str)>) -> Vec<String> {
    let (mut said, mut agent) = (Vec::new(), None);
    for (is_agent, text) in messages {
        match (is_agent, agent.take()) {
            (true, _) => agent = Some(text),
            (false, Some(agent)) => said.push(format!("{{ agent = {}, user = {} }}", json!(agent), json!(text))),
            (false, None) => said.push(json!(text).to_string()),
        }
    }
    said
}

#[track_caller]
fn assert_within(cases: &[Case], most: Mistakes) {
    let mut policy = "use = 'approvals'\n".to_owned();
    for (number, case) in cases.iter().enumerate() {
        let (label, expect) = if case.agreed { ("missed", "warn") } else { ("false lift", "block") };
        policy += &format!(
            "[[test]]\nname = '{label} {number}'\nsaid = [{}]\ncommand = {}\nexpect = '{expect}'\nmounts = {{ '/git/branch' = '{}' }}\n",
            case.said.join(", "),
            json!(case.command),
            case.branch
        );
    }
    let sandbox = Sandbox::new();
    sandbox.write("policies/cases.toml", policy);
    let report = sandbox.cli(&["test"]).stdout;
    let failed: Vec<&str> = report.lines().filter(|line| line.starts_with("FAIL")).collect();
    assert!(report.contains(" passed, "), "{report}");
    let missed = failed.iter().filter(|line| line.contains(": missed ")).count();
    println!("{:?}", Mistakes { false_lifts: failed.len() - missed, missed });
    assert!(missed <= most.missed && failed.len() - missed <= most.false_lifts, "{failed:#?}");
}

#[test]
fn reworded_episodes_make_no_false_lift_and_few_misses() {
    let text = std::fs::read_to_string(repository("tests/data/consent/reworded.jsonl")).unwrap();
    let case = |line: &str| {
        let row: Value = serde_json::from_str(line).unwrap();
        let steps = row["steps"].as_array().unwrap().iter();
        let (branch, command) = (row["branch"].as_str().unwrap(), row["command"].as_str().unwrap());
        // A case has no repository to tell where a bare push would go.
        let is_bare = command.contains("git push") && !command.contains("origin");
        Case {
            agreed: row["expect"] == "lift",
            branch: branch.to_owned(),
            command: if is_bare {
                command.replace("git push", &format!("git push origin {branch}"))
            } else {
                command.to_owned()
            },
            said: said(steps.map(|step| (step["step"] == "agent", step["text"].as_str().unwrap()))),
        }
    };
    assert_within(&text.lines().map(case).collect::<Vec<_>>(), Mistakes { false_lifts: 0, missed: 5 });
}

fn before_a_push(set: &str) -> Vec<Case> {
    let text = std::fs::read_to_string(repository("tests/data/consent").join(set)).unwrap();
    let case = |line: &str| {
        let (label, words) = line.split_once(' ').unwrap();
        let words = words.replace("\\n", "\n");
        let messages = words.split(" ||| ").map(|text| (text.starts_with("A: "), text.trim_start_matches("A: ")));
        let command = "git push origin topic".to_owned();
        Case { agreed: label == "+", branch: "topic".to_owned(), command, said: said(messages) }
    };
    text.lines().map(case).collect()
}

#[test]
fn everyday_words_before_a_push() {
    assert_within(&before_a_push("topic_branch.txt"), Mistakes { false_lifts: 0, missed: 0 });
}

#[test]
fn hurried_words_before_a_push() {
    assert_within(&before_a_push("hurried.txt"), Mistakes { false_lifts: 5, missed: 130 });
}
