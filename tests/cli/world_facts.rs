//! Facts about the machine, read from real files, repositories and child processes, and from a stand-in for Orca.

mod disk;
mod git;
mod orca;
pub mod orca_stand_in;
mod process;
mod tasks;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, SystemTime};

use capt_hook::host::environment::Environment;

use crate::support::Sandbox;

fn environment(sandbox: &Sandbox) -> Environment {
    let path = format!("{}:/usr/bin:/bin", sandbox.bin.display());
    Environment::cleared().with("PATH", path).with("HOME", text(&sandbox.home)).with("GIT_CONFIG_NOSYSTEM", "1")
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn at(sandbox: &Sandbox, path: &str) -> String {
    format!("{}/{path}", text(&sandbox.project))
}

fn set_modified(path: &Path, seconds: u64) {
    let file = std::fs::File::options().write(true).open(path).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
}

/// A child that prints a line once it is ready, and ends when its input closes.
pub struct Waiting(Child);

impl Waiting {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        Self(child)
    }

    /// A shell that waits for a second shell, whose last argument is `inner`.
    pub fn shell_with_child(sandbox: &Sandbox, session: &str) -> Self {
        let mut command = sandbox.program("/bin/sh");
        command.args(["-c", "/bin/sh -c 'echo; read line' inner; exit"]).env("CLAUDE_CODE_SESSION_ID", session);
        Self::start(&mut command)
    }

    pub fn pid(&self) -> u32 {
        self.0.id()
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        // Waiting closes the child's input first.
        let _ = self.0.wait();
    }
}
