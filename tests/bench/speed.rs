//! Whole-process time and peak memory of the hook, interleaved with `/bin/cat` and, when `RIPPY_BIN` names it, rippy.
//!
//! `cargo bench --bench speed [FILTER]` measures the release build; `CAPT_HOOK_BIN` names another binary, such as the
//! static one of `.ci/release`.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::panic)]

mod fixtures;
mod measure;

use serde_json::{Value, json};

use fixtures::{Project, bash};
use measure::{Case, Trial};

const MB: u64 = 1 << 20;
const LIFTED: &str = "allowed by ticket";
const DENIED: &str = "\"deny\"";
const ORDINARY: &str = "cargo test --workspace 2>&1 | tail -n 20";
const SLACK_REPLIES: &str = include_str!("../../policies/slack_replies.toml");

fn main() {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let groups: [(&str, fn()); 6] = [
        ("events", events),
        ("tickets", tickets),
        ("growth", growth),
        ("history", history),
        ("replay", replay),
        ("costs", costs),
    ];
    measure::heading();
    for (name, group) in groups {
        if name.contains(&filter) {
            group();
        }
    }
}

fn edit() -> Value {
    json!({"tool_name": "Edit", "tool_input": {"file_path": "src/lib.rs", "old_string": "a", "new_string": "b"}})
}

fn events() {
    let project = Project::new("");
    let (ordinary, edit) = (bash(ORDINARY), edit());
    Case::new("No opinion, Bash", &project, "").with_rippy().run(|_| ordinary.clone());
    Case::new("No opinion, Edit", &project, "").run(|_| edit.clone());
    Case::new("No opinion, 1,000 hooks", &Project::new(&fixtures::hooks(1000)), "").run(|_| ordinary.clone());
    Case::new("Blocked, `rm -rf ~`", &project, DENIED).with_rippy().run(|_| bash("rm -rf ~"));
    // Each is a first attempt, for which the user's words are searched and a code is made.
    let transcript = project.transcript(MB);
    Case::new("Blocked, `git push --force`, with a way through", &project, DENIED).with_rippy().run(|round| {
        let mut push = bash(&format!("git push --force origin topic-{round}"));
        push["transcript_path"] = json!(transcript);
        push
    });
}

/// What a pack or an effect adds to an event.
fn costs() {
    measure::comparison_heading();
    let (recommended, two_packs) = (Project::new(""), Project::with_packs(&["safety", "protect"], ""));
    for (name, call) in [("Bash", bash(ORDINARY)), ("Edit", edit())] {
        measure::compare(
            &format!("`recommended` over `safety` and `protect`, {name}"),
            &Trial { project: &two_packs, call: &call, expected: "" },
            &Trial { project: &recommended, call: &call, expected: "" },
        );
    }
    let short = fixtures::output(0, "Done.");
    let made_up_token = ["GITHUB_TOKEN=ghp", "x7Kq2LmZ9vRt4NcW8yHb3JdF6sPa1UeG5oTi"].join("_");
    for (name, last_line, expected) in [("no secret", "Done.", ""), ("a secret", &made_up_token, "updatedToolOutput")] {
        measure::compare(
            &format!("100 KB of output with {name}, over one line"),
            &Trial { project: &recommended, call: &short, expected: "" },
            &Trial { project: &recommended, call: &fixtures::output(100 << 10, last_line), expected },
        );
    }
}

fn reply(thread: usize, transcript: &std::path::Path) -> Value {
    json!({
        "tool_name": "mcp__slack__slack_reply",
        "tool_input": {"channel": "C0123", "thread": format!("1712345678.{thread:06}"), "text": "Deploy finished."},
        "transcript_path": transcript,
    })
}

fn tickets() {
    let project = Project::new(SLACK_REPLIES);
    let transcript = project.transcript(MB);
    project.judge(&reply(0, &transcript));
    project.multiply_tickets(100_000);
    Case::new("Ticket found among 100,000", &project, LIFTED).run(|_| reply(0, "/nonexistent".as_ref()));
    for (size, name) in [(MB, "1 MB"), (1024 * MB, "1 GB")] {
        let project = Project::new(SLACK_REPLIES);
        let transcript = project.transcript(size);
        Case::new(&format!("Ticket minted, {name} transcript"), &project, "minted ticket")
            .run(|round| reply(round, &transcript));
    }
}

fn growth() {
    for count in [100, 1000, 10_000] {
        Case::new(&format!("{count} hooks"), &Project::new(&fixtures::hooks(count)), "").run(|_| bash("cargo test"));
    }
    let project = Project::new("");
    for count in [10, 100, 1000] {
        let line = (0..count).map(|number| format!("grep -n item{number} src/lib.rs")).collect::<Vec<_>>().join(" && ");
        Case::new(&format!("A line of {count} calls"), &project, "").run(|_| bash(&line));
    }
}

/// A condition that has to read every call of the session.
fn history() {
    let project =
        Project::new("[[hook]]\nname = 'h'\non = 'PreToolUse'\nonly_if.ran = 'make deploy'\nwarn = 'Deployed.'");
    for size in [1, 10, 100] {
        let mut event = bash("cargo test");
        event["transcript_path"] = json!(project.transcript(size * MB));
        Case::new(&format!("`ran` over {size} MB of history"), &project, "").rounds(15).run(|_| event.clone());
    }
}

fn replay() {
    let project = Project::new("");
    measure::replay(&project, &project.transcript(1024 * MB));
}
