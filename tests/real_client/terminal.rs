//! The interactive client on a private tmux server, with a model that plays a script.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::server::{Reply, Server, stream};
use crate::stage::Stage;

const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// One message of the model's.
pub enum Step {
    Runs(&'static str),
    Says(&'static str),
}

pub struct Terminal<'s> {
    stage: &'s Stage,
    script: Arc<Mutex<VecDeque<Step>>>,
    _model: Server,
}

impl<'s> Terminal<'s> {
    pub fn start(stage: &'s Stage) -> Self {
        let script = Arc::new(Mutex::new(VecDeque::new()));
        let model = scripted_model(Arc::clone(&script));
        let client = stage.client(&model.url);
        let terminal = Self { stage, script, _model: model };
        let mut tmux = terminal.tmux(&["new-session", "-d", "-x", "130", "-y", "70", "env"]);
        for (name, value) in client.get_envs() {
            tmux.arg(format!("{}={}", name.display(), value.unwrap().display()));
        }
        assert!(tmux.arg(client.get_program()).args(client.get_args()).status().unwrap().success());
        terminal.wait_for("❯");
        terminal
    }

    /// The user types a message, and the model answers with these steps.
    pub fn say(&self, text: &str, steps: impl IntoIterator<Item = Step>) {
        *self.script.lock().unwrap() = steps.into_iter().collect();
        self.type_text(text);
        self.press("Enter");
    }

    pub fn type_text(&self, text: &str) {
        assert!(self.tmux(&["send-keys", "-l", "--", text]).status().unwrap().success());
        self.wait_for(text);
    }

    pub fn press(&self, key: &str) {
        // The client takes keys that follow text at once for a paste, and ignores them in a dialog that has just opened.
        std::thread::sleep(Duration::from_millis(1000));
        assert!(self.tmux(&["send-keys", key]).status().unwrap().success());
    }

    /// The screen once it shows this text, with its line breaks taken out.
    #[track_caller]
    pub fn wait_for(&self, text: &str) -> String {
        let started = Instant::now();
        loop {
            let screen = String::from_utf8(self.tmux(&["capture-pane", "-p"]).output().unwrap().stdout).unwrap();
            let flowed = screen.split_whitespace().filter(|word| *word != "│").collect::<Vec<_>>().join(" ");
            if flowed.contains(text) {
                println!("{}", screen.trim_end());
                return flowed;
            }
            assert!(started.elapsed() < LONGEST_WAIT, "the screen never showed `{text}`:\n{screen}");
            std::thread::sleep(Duration::from_millis(200));
        }
    }

    fn tmux(&self, args: &[&str]) -> std::process::Command {
        let mut tmux = self.stage.command("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S", "../tmux.socket"]).args(args);
        tmux
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        let _ = self.tmux(&["kill-server"]).status();
    }
}

fn scripted_model(script: Arc<Mutex<VecDeque<Step>>>) -> Server {
    Server::answering(move |request, number| {
        if request.path.split('?').next() != Some("/v1/messages") {
            return Reply::text(404, "");
        }
        // The client's own errands, such as naming the session, come without tools.
        let has_tools = request.body["tools"].as_array().is_some_and(|tools| !tools.is_empty());
        let step = if has_tools { script.lock().unwrap().pop_front() } else { None };
        let reply = match step.unwrap_or(Step::Says("Nothing more.")) {
            Step::Runs(command) => {
                let call =
                    json!({ "type": "tool_use", "id": format!("toolu_{number:03}"), "name": "Bash", "input": {} });
                let input = json!({ "command": command }).to_string();
                stream(&call, json!({ "type": "input_json_delta", "partial_json": input }), "tool_use")
            }
            Step::Says(text) => stream(
                &json!({ "type": "text", "text": "" }),
                json!({ "type": "text_delta", "text": text }),
                "end_turn",
            ),
        };
        // Each message has an id of its own, which is how a repeat is told from a twin.
        let Reply::Http(status, headers, body) = reply else { return reply };
        Reply::Http(status, headers, body.replace("\"msg_", &format!("\"msg_{number}_")))
    })
}
