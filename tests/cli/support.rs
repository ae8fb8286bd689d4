//! A throwaway home, project and state folder, and the binary started inside them with a cleared environment.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub struct Sandbox {
    _root: tempfile::TempDir,
    pub home: PathBuf,
    pub project: PathBuf,
    pub state: PathBuf,
    /// First on `PATH`, for stand-in programs.
    pub bin: PathBuf,
}

#[derive(Debug)]
pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// What a folder of the repository holds, by name.
pub fn files_in(folder: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

impl Sandbox {
    pub fn new() -> Self {
        // Not the system's temp folder, which the `safety` pack treats as free to delete.
        let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let [home, project, state, bin] = ["home", "home/project", "state", "bin"].map(|name| {
            std::fs::create_dir_all(root.path().join(name)).unwrap();
            root.path().join(name).canonicalize().unwrap()
        });
        Self { _root: root, home, project, state, bin }
    }

    /// Writes a file, relative to the project unless the path is absolute.
    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.project.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// Puts a shell script on the sandbox's `PATH`.
    pub fn stand_in(&self, name: &str, script: &str) -> PathBuf {
        let path = self.write(self.bin.join(name), format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.project).env_clear();
        command.env("PATH", format!("{}:/usr/bin:/bin", self.bin.display())).env("HOME", &self.home).env("TZ", "UTC");
        command.env("CAPTAIN_HOOK_STATE_DIR", &self.state).env("CLAUDE_PROJECT_DIR", &self.project);
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_capt-hook"));
        command.args(args);
        command
    }

    pub fn cli(&self, args: &[&str]) -> Finished {
        finish(&mut self.command(args), "")
    }
}

pub fn finish(command: &mut Command, stdin: impl AsRef<[u8]>) -> Finished {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A command that does not read its input closes the pipe early.
    let _ = child.stdin.take().unwrap().write_all(stdin.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Finished { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}
