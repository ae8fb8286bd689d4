//! Which policies load: for which project, with what they use, and while they are being saved.

mod projects;
mod saving;
mod sharing;

use crate::support::Sandbox;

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
