//! `init`, `doctor`, and what follows from the hook lines.

mod changes;
mod clients;
mod commands;
mod doctor;
mod init;

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Finished, Sandbox, finish};

const BINARY: &str = env!("CARGO_BIN_EXE_capt-hook");
const SETTINGS: &str = ".claude/settings.json";
const USER_SETTINGS: &str = "../.claude/settings.json";
const POLICY: &str = "[[hook]]\nname = 'no-make'\non = 'PreToolUse'\nonly_if = { runs = 'make' }\nblock = 'No.'\n";

/// A sandbox with the binary on its `PATH`.
fn installed() -> Sandbox {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink(BINARY, sandbox.bin.join("capt-hook")).unwrap();
    sandbox
}

#[track_caller]
fn succeeded(finished: Finished) -> String {
    assert_eq!(finished.code, Some(0), "{finished:?}");
    finished.stdout
}

fn text(sandbox: &Sandbox, path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(sandbox.project.join(path)).unwrap()
}

fn json(sandbox: &Sandbox, path: &str) -> Value {
    text(sandbox, path).parse().unwrap()
}

fn edit(sandbox: &Sandbox, path: &str, change: impl FnOnce(&mut Value)) {
    let mut settings = json(sandbox, path);
    change(&mut settings);
    sandbox.write(path, format!("{settings:#}\n"));
}

fn gate(settings: &mut Value) -> &mut Value {
    &mut settings["hooks"]["PreToolUse"][0]["hooks"][0]
}

/// Managed settings are read from `managed` in the project, so that the machine's own play no part.
fn doctor(sandbox: &Sandbox, args: &[&str]) -> Finished {
    finish(sandbox.command(&["doctor", "--managed-settings", "managed"]).args(args), "")
}
