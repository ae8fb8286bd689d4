//! A throwaway home and git project, in a network namespace that has only loopback. The client starts nowhere else.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::model::{Model, Outcome};

const ISOLATED: &str = "IN_NETWORK_NAMESPACE";
const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin";
const API_KEY: &str = "made-up-key";
const SECONDS_FOR_A_SESSION: &str = "180";

/// Starts the calling test again in its own namespace with a cleared environment, and runs `test` there.
pub fn isolated(test: impl FnOnce(Stage)) {
    let client = std::env::var_os("CLAUDE_BIN").expect("set CLAUDE_BIN to the Claude Code client");
    let client = fs::canonicalize(client).expect("CLAUDE_BIN names no file");
    if std::env::var_os(ISOLATED).is_some() {
        return test(Stage::new(client));
    }
    let mut command = Command::new("unshare");
    command.env_clear().env("PATH", SYSTEM_PATH).env(ISOLATED, "1").env("CLAUDE_BIN", client);
    if !rustix::process::geteuid().is_root() {
        command.arg("--map-root-user");
    }
    command.args(["--net", "sh", "-c", r#"ip link set lo up && exec "$@""#, "sh"]);
    // The test harness names each thread after its test.
    command.arg(std::env::current_exe().unwrap()).args(["--exact", std::thread::current().name().unwrap()]);
    let report = succeed(&mut command);
    assert!(report.contains(" 1 passed"), "{report}");
}

fn succeed(command: &mut Command) -> String {
    let output = command.stdin(Stdio::null()).output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{command:?}: {}\n{stdout}\n{stderr}", output.status);
    stdout.into_owned()
}

pub struct Stage {
    client: PathBuf,
    root: PathBuf,
    project: PathBuf,
    _cleanup: tempfile::TempDir,
}

impl Stage {
    fn new(client: PathBuf) -> Self {
        // Outside the checkout, because the client reads CLAUDE.md in every folder above the project.
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let stage = Self { client, project: root.join("home/project"), root, _cleanup: folder };
        for name in ["home/project", "bin", "tmp"] {
            fs::create_dir_all(stage.root.join(name)).unwrap();
        }
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_capt-hook"), stage.root.join("bin/capt-hook")).unwrap();
        let projects = json!({ stage.project.to_str().unwrap(): { "hasTrustDialogAccepted": true } });
        stage.write("../.claude.json", &json!({ "hasCompletedOnboarding": true, "customApiKeyResponses": { "approved": [API_KEY] }, "projects": projects }).to_string());
        stage.succeed(&["git", "init", "--quiet"]);
        stage
    }

    /// The path is relative to the project, whose parent is the home.
    pub fn write(&self, path: &str, text: &str) {
        let path = self.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.project.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Copies the binary to a folder that is not on `PATH`.
    pub fn install_in(&self, folder: &str) -> PathBuf {
        let binary = self.root.join(folder).join("capt-hook");
        fs::create_dir(self.root.join(folder)).unwrap();
        fs::copy(env!("CARGO_BIN_EXE_capt-hook"), &binary).unwrap();
        binary
    }

    /// Runs a command in the project, and returns what it printed.
    pub fn succeed(&self, argv: &[&str]) -> String {
        succeed(self.command(argv[0]).args(&argv[1..]))
    }

    /// One headless session, in which the user says `prompt` and the model calls `tool`.
    pub fn converse(&self, prompt: &str, tool: &str, input: Value) -> Outcome {
        let model = Model::calling(tool, input);
        let printed = succeed(self.client(model.url()).args(["--print", prompt]));
        model.outcome().unwrap_or_else(|| panic!("the model never got a tool result; the client printed: {printed}"))
    }

    /// The client, which ends by itself if the test does not end it.
    pub fn client(&self, model: &str) -> Command {
        let mut client = self.command("timeout");
        client
            .args(["--foreground", "--signal=KILL", SECONDS_FOR_A_SESSION])
            .arg(&self.client)
            .args(["--permission-mode", "manual"]);
        client.env("ANTHROPIC_BASE_URL", model).env("ANTHROPIC_API_KEY", API_KEY).env("LANG", "C.UTF-8");
        client.env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1").env("DISABLE_AUTOUPDATER", "1");
        client.env("CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION", "false").env("CLAUDE_CODE_TMPDIR", self.root.join("tmp"));
        client
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.project).env_clear();
        command.env("PATH", format!("{}:{SYSTEM_PATH}", self.root.join("bin").display()));
        command.env("HOME", self.root.join("home")).env("TMPDIR", self.root.join("tmp")).env("SHELL", "/bin/bash");
        // The judge would otherwise put its question to the scripted model.
        command.env("CAPT_HOOK_JUDGE", "off");
        command
    }
}
