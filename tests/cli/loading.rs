//! Which policies load: for which project, with what they use, and while they are being saved.

mod projects;
mod saving;
mod sharing;

use crate::failures::guarded_by;
use crate::support::Sandbox;

const STARTER: &str = include_str!("../../src/cli/init/starter.toml");

fn forbids(program: &str) -> String {
    format!("[[hook]]\nname = 'no-{program}'\non = 'PreToolUse'\nonly_if.runs = '{program}'\nblock = 'No {program}.'\n")
}

#[track_caller]
fn git(sandbox: &Sandbox, words: &str) {
    let mut git = sandbox.program("git");
    let output =
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(words.split(' ')).output();
    assert!(output.as_ref().unwrap().status.success(), "{output:?}");
}

/// A repository with one commit of whatever the project holds.
fn commit_all(sandbox: &Sandbox) {
    for words in ["init -q -b main", "add -A", "commit -q --allow-empty -m start"] {
        git(sandbox, words);
    }
}

#[test]
fn the_starter_is_sound_and_leaves_publishing_to_approvals() {
    let sandbox = guarded_by(STARTER);
    assert_eq!(sandbox.cli(&["test"]).code, Some(0));
    assert!(!sandbox.cli(&["check"]).stdout.contains("warning"));
    let asked = "use = 'approvals'\n[[test]]\nname = 'asked'\nsaid = 'publish it'\ncommand = 'npm publish'\nexpect = 'warn'\nrule = 'current-package'";
    sandbox.write("policies/approvals.toml", asked);
    let tested = sandbox.cli(&["test"]);
    assert_eq!(tested.code, Some(0), "{tested:?}");
}

/// The first release repeats only the first few unknown keys in its denial.
#[test]
fn the_starters_first_key_tells_the_first_release_to_upgrade() {
    let first_key = STARTER.lines().find(|line| !line.is_empty() && !line.starts_with('#'));
    assert!(first_key.unwrap().starts_with("\"upgrade capt-hook"));
}
