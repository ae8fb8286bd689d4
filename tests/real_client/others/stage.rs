//! A throwaway home and git project for one of the other clients, in namespaces that have only loopback and that end
//! the client's daemons with the test.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use capt_hook::event::Client;
use regex::Regex;
use serde_json::json;

use super::model::{Model, Step};

const ISOLATED: &str = "IN_NETWORK_NAMESPACE";
const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin";
const KEY: &str = "made-up-key";
const LONGEST_SESSION: Duration = Duration::from_secs(300);

/// Starts the calling test again in its own namespaces with a cleared environment, and runs `test` there.
pub fn isolated(client: Client, test: impl FnOnce(&Stage)) {
    let folder = std::env::var_os("CLIENTS_BIN").expect("set CLIENTS_BIN to what .ci/clients prints");
    let folder = fs::canonicalize(folder).expect("CLIENTS_BIN names no folder");
    if std::env::var_os(ISOLATED).is_some() {
        return test(&Stage::new(client, folder.join(client.name())));
    }
    let node = which::which("node").expect("the clients need Node.js");
    let mut command = Command::new("unshare");
    command.env_clear().env(ISOLATED, "1").env("CLIENTS_BIN", folder);
    command.env("PATH", format!("{SYSTEM_PATH}:{}", node.parent().unwrap().display()));
    if !rustix::process::geteuid().is_root() {
        command.arg("--map-root-user");
    }
    // The shell stays as the first process, which reaps orphans.
    command.args([
        "--net",
        "--pid",
        "--kill-child",
        "--mount-proc",
        "sh",
        "-c",
        r#"ip link set lo up && "$@"; exit"#,
        "sh",
    ]);
    // The test harness names each thread after its test.
    command.arg(std::env::current_exe().unwrap()).args(["--exact", std::thread::current().name().unwrap()]);
    let report = succeed(&mut command);
    assert!(report.contains(" 1 passed"), "{report}");
}

/// Returns stdout and then stderr.
fn succeed(command: &mut Command) -> String {
    let output = command.stdin(Stdio::null()).output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}: {}\n{printed}", output.status);
    printed
}

pub struct Stage {
    pub client: Client,
    program: PathBuf,
    root: PathBuf,
    project: PathBuf,
    _cleanup: tempfile::TempDir,
}

/// What came of a headless session.
#[derive(Debug)]
pub struct Session {
    /// The conversation as the model last saw it.
    pub heard: String,
    /// What the user saw.
    pub printed: String,
}

impl Stage {
    fn new(client: Client, program: PathBuf) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let stage = Self { client, program, project: root.join("home/project"), root, _cleanup: folder };
        for name in ["home/project", "bin", "tmp"] {
            fs::create_dir_all(stage.root.join(name)).unwrap();
        }
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_capt-hook"), stage.root.join("bin/capt-hook")).unwrap();
        stage.write("../.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n");
        stage.succeed(&["git", "init", "--quiet", "--initial-branch=main"]);
        stage.succeed(&["git", "commit", "--quiet", "--allow-empty", "--message=Start"]);
        stage.succeed(&["git", "init", "--quiet", "--bare", "../origin.git"]);
        stage.succeed(&["git", "remote", "add", "origin", stage.root.join("home/origin.git").to_str().unwrap()]);
        stage
    }

    /// The path is relative to the project, whose parent is the home.
    pub fn write(&self, path: &str, text: &str) {
        let path = self.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.project.join(path)
    }

    pub fn has_pushed(&self) -> bool {
        self.path("../origin.git/refs/heads/main").exists()
    }

    /// Runs a command in the project, and returns what it printed.
    pub fn succeed(&self, argv: &[&str]) -> String {
        succeed(self.command(argv[0]).args(&argv[1..]))
    }

    pub fn shell(&self, command: &str) -> Step {
        match self.client {
            Client::Codex => {
                Step::Call("exec", format!("text(await tools.exec_command({}))", json!({ "cmd": command })).into())
            }
            Client::Gemini => Step::Call("run_shell_command", json!({ "command": command })),
            _ => Step::Call("bash", json!({ "command": command, "description": "Run it" })),
        }
    }

    /// Changes the line `old` of a file to `new`.
    pub fn edit(&self, name: &str) -> Step {
        let path = self.path(name);
        match self.client {
            Client::Codex => {
                let patch = format!(
                    "*** Begin Patch\n*** Add File: a\n+a\n*** Update File: {name}\n@@\n-old\n+new\n*** End Patch"
                );
                Step::Call("exec", format!("text(await tools.apply_patch({}))", json!(patch)).into())
            }
            Client::Gemini => Step::Call(
                "replace",
                json!({ "file_path": name, "instruction": "Edit", "old_string": "old", "new_string": "new" }),
            ),
            Client::Copilot => Step::Call("edit", json!({ "path": path, "old_str": "old", "new_str": "new" })),
            _ => Step::Call("edit", json!({ "filePath": path, "oldString": "old", "newString": "new" })),
        }
    }

    /// One headless session, in which the user says `prompt` and the model takes these steps.
    pub fn converse(&self, prompt: &str, steps: Vec<Step>) -> Session {
        let model = Model::playing(steps);
        let mut command = self.command("timeout");
        let flags = self.configure(&mut command, &model);
        command.args(["--signal=KILL", &LONGEST_SESSION.as_secs().to_string()]).arg(&self.program);
        match self.client {
            Client::Codex => command.arg("exec").args(flags).arg(prompt),
            Client::OpenCode => command.args(["run", prompt]),
            _ => command.args(flags).args(["--prompt", prompt]),
        };
        let printed = succeed(&mut command);
        Session { heard: model.heard(), printed }
    }

    /// The interactive client, once it is ready for a prompt.
    pub fn open(&self, steps: Vec<Step>) -> Terminal<'_> {
        let terminal = Terminal { stage: self, model: Model::playing(steps) };
        let mut tmux = terminal.tmux();
        let flags = self.configure(&mut tmux, &terminal.model);
        succeed(tmux.args(["new-session", "-d", "-x", "200", "-y", "80", "env"]).arg(&self.program).args(flags));
        terminal.wait_for(match self.client {
            Client::Codex => "(?i)gpt-6.3-astra",
            Client::Gemini => "Type your message",
            Client::Copilot => "(?i)claude.sonnet",
            _ => "Ask anything",
        });
        terminal
    }

    /// Points the client at the model and trusts the project. Returns the flags that pre-approve every call.
    fn configure(&self, command: &mut Command, model: &Model) -> &'static [&'static str] {
        let (url, project) = (model.url(), self.project.to_str().unwrap());
        match self.client {
            Client::Codex => {
                let config = format!(
                    "model = 'gpt-6.3-astra'\nmodel_provider = 'mock'\ncheck_for_update_on_startup = false\n\
                     model_providers.mock = {{ name = 'mock', base_url = '{url}/v1', env_key = 'MOCK_API_KEY' }}\n\
                     projects.'{project}'.trust_level = 'trusted'\n"
                );
                self.write("../.codex/config.toml", &config);
                command.env("MOCK_API_KEY", KEY);
                &["--dangerously-bypass-hook-trust", "--dangerously-bypass-approvals-and-sandbox"]
            }
            Client::Gemini => {
                let settings = json!({
                    "security": { "auth": { "selectedType": "gemini-api-key" } },
                    "privacy": { "usageStatisticsEnabled": false },
                    "general": { "enableAutoUpdate": false, "enableAutoUpdateNotification": false },
                });
                self.write("../.gemini/settings.json", &settings.to_string());
                self.write("../.gemini/trustedFolders.json", &json!({ project: "TRUST_FOLDER" }).to_string());
                command.env("GEMINI_API_KEY", KEY).env("GOOGLE_GEMINI_BASE_URL", url);
                &["--model", "gemini-2.5-pro", "--approval-mode=yolo"]
            }
            Client::Copilot => {
                self.write("../.copilot/config.json", &json!({ "trustedFolders": [project] }).to_string());
                command.env("COPILOT_OFFLINE", "true").env("COPILOT_MODEL", "claude-sonnet-4.5");
                command.env("COPILOT_PROVIDER_BASE_URL", format!("{url}/v1")).env("COPILOT_PROVIDER_API_KEY", KEY);
                &["--allow-all-tools"]
            }
            _ => {
                let options = json!({ "baseURL": format!("{url}/v1"), "apiKey": KEY });
                let mock = json!({ "npm": "@ai-sdk/openai-compatible", "models": { "model": {} }, "options": options });
                let config = json!({ "model": "mock/model", "autoupdate": false, "permission": "allow", "provider": { "mock": mock } });
                self.write("../.config/opencode/opencode.json", &config.to_string());
                for name in ["OPENCODE_DISABLE_MODELS_FETCH", "OPENCODE_DISABLE_DEFAULT_PLUGINS", "npm_config_offline"]
                {
                    command.env(name, "true");
                }
                &[]
            }
        }
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.project).env_clear();
        command.env("PATH", format!("{}:{}", self.root.join("bin").display(), std::env::var("PATH").unwrap()));
        command.env("HOME", self.root.join("home")).env("TMPDIR", self.root.join("tmp"));
        command.env("SHELL", "/bin/bash").env("LANG", "C.UTF-8").env("CAPT_HOOK_JUDGE", "off");
        command
    }
}

/// A client in a tmux server of its own, which ends with the namespace.
pub struct Terminal<'s> {
    stage: &'s Stage,
    model: Model,
}

impl Terminal<'_> {
    fn tmux(&self) -> Command {
        let mut tmux = self.stage.command("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S"]).arg(self.stage.root.join("tmux"));
        tmux
    }

    /// Returns the first match on the screen.
    pub fn wait_for(&self, pattern: &str) -> String {
        let (pattern, started) = (Regex::new(pattern).unwrap(), Instant::now());
        loop {
            let screen = succeed(self.tmux().args(["capture-pane", "-p"]));
            if let Some(found) = pattern.find(&screen) {
                return found.as_str().to_owned();
            }
            assert!(started.elapsed() < LONGEST_SESSION / 2, "never saw `{pattern}` in:\n{screen}");
            std::thread::sleep(Duration::from_millis(500));
        }
    }

    pub fn say(&self, words: &str) {
        // A client that has only just drawn its prompt drops keys, and an Enter that comes at once is part of a paste.
        let pause = Duration::from_secs(2);
        std::thread::sleep(pause);
        succeed(self.tmux().args(["send-keys", "-l", "--", words]));
        self.wait_for(&regex::escape(words));
        std::thread::sleep(pause);
        succeed(self.tmux().args(["send-keys", "Enter"]));
    }
}
