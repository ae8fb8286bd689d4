//! Reading Copilot CLI's `session-state/ROOT_SESSION/events.jsonl`, which subagents write to as well.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::Value;

use super::payload::home;
use super::tools;
use crate::client::folders::children;
use crate::client::installation::file::{Settings, Syntax};
use crate::client::installation::places::json_files_in;
use crate::client::timeline::{self, Caller, Question, Time, Timeline, first_line, json_lines, time_of};
use crate::client::tools::Stage;
use crate::client::wire::{self, at, items, text};
use crate::event::Event;
use crate::event::tool::ToolCall;
use crate::history::{BRIEF, Delivery, HOOK_TEXT, Outcome};
use crate::value::json::as_text;

const MARKS: [&str; 7] = [
    "\"session.start\"",
    "\"user.message\"",
    "\"assistant.message\"",
    "\"tool.execution_",
    "\"hook.end\"",
    "\"human_response.recorded\"",
    "\"permission.completed\"",
];
const LONGEST_WAIT: Duration = Duration::from_millis(500);
const POLL: Duration = Duration::from_millis(10);

pub fn of_event(event: &Event) -> io::Result<Timeline> {
    let Some(session) = event.session().filter(|id| !id.contains(['/', '.'])) else { return Ok(Timeline::default()) };
    let path = home().join("session-state").join(session).join("events.jsonl");
    if let Some(sent) = time_of(event.raw()) {
        wait_for_write(&path, sent);
    }
    read(&path)
}

/// The file lags the hook, and the words that it lacks may take an earlier permission back.
fn wait_for_write(path: &Path, sent: DateTime<Utc>) {
    let deadline = Instant::now() + LONGEST_WAIT;
    let is_written = || path.metadata().and_then(|file| file.modified()).is_ok_and(|at| at >= SystemTime::from(sent));
    while Utc::now() - sent < TimeDelta::seconds(2) && Instant::now() < deadline && !is_written() {
        std::thread::sleep(POLL);
    }
}

pub fn of_project(project: &Path) -> Vec<PathBuf> {
    let is_ours = |path: &PathBuf| {
        first_line(path).is_some_and(|start| Path::new(text(&start, "/data/context/cwd")).starts_with(project))
    };
    children(&home().join("session-state")).map(|session| session.join("events.jsonl")).filter(is_ours).collect()
}

pub fn read(path: &Path) -> io::Result<Timeline> {
    let mut reader = Reader::default();
    for line in json_lines(path, u64::MAX, &MARKS)? {
        reader.line(&line?)?;
    }
    Ok(reader.timeline)
}

#[derive(Default)]
struct Reader {
    timeline: Timeline,
    cwd: String,
    /// What hooks have had sent as the user's message. It is recorded exactly as if typed.
    from_hooks: Vec<String>,
}

impl Reader {
    fn line(&mut self, line: &Value) -> io::Result<()> {
        let (time, data, agent) = (time_of(line), at(line, "/data"), at(line, "/agentId").as_str());
        match text(line, "/type") {
            "session.start" => {
                text(data, "/sessionId").clone_into(&mut self.timeline.session);
                text(data, "/context/cwd").clone_into(&mut self.cwd);
                self.timeline.started = time;
                self.from_hooks = start_prompts(Path::new(at(data, "/context/gitRoot").as_str().unwrap_or(&self.cwd)))?;
            }
            "hook.end" => {
                let texts = ["/output/reason", "/output/modifiedPrompt"].map(|pointer| text(data, pointer).trim());
                self.from_hooks.extend(texts.into_iter().filter(|text| !text.is_empty()).map(str::to_owned));
            }
            "user.message" if agent.is_some() => self.timeline.look_alike(time, text(data, "/content"), BRIEF),
            "user.message" => self.user_message(time, data),
            "assistant.message" if agent.is_none() => self.timeline.agent(time, text(data, "/content")),
            "human_response.recorded" if text(data, "/actor") == "human_response" => self.answers(time, data),
            "permission.completed" if text(data, "/decisionSource") == "human_response" => {
                self.timeline.words(time, text(data, "/result/feedback"), Delivery::Rejection);
            }
            "tool.execution_start" => {
                let tool = match text(data, "/mcpServerName") {
                    "" => text(data, "/toolName").to_owned(),
                    server => wire::mcp_name(server, text(data, "/mcpToolName")),
                };
                let call = tools::translate(&ToolCall { tool, input: at(data, "/arguments").clone() }, Stage::After);
                self.timeline.start_call(time, text(data, "/toolCallId"), call, Caller { cwd: &self.cwd, agent });
            }
            "tool.execution_complete" => {
                let result = at(data, "/result/content").as_str().unwrap_or(text(data, "/error/message"));
                self.timeline.finish_call(time, text(data, "/toolCallId"), outcome_of(data), result);
            }
            _ => {}
        }
        Ok(())
    }

    fn user_message(&mut self, time: Time, data: &Value) {
        let words = text(data, "/content");
        if !at(data, "/source").is_null() {
            self.timeline.look_alike(time, words, "a message from Copilot CLI or another agent");
        } else if self.from_hooks.iter().any(|text| text == words.trim()) {
            self.timeline.look_alike(time, words, HOOK_TEXT);
        } else if matches!(text(data, "/delivery"), "steering" | "queued") {
            self.timeline.words(time, words, Delivery::Steering);
        } else {
            // Nothing tells a typed prompt from `--prompt`.
            self.timeline.words(time, words, Delivery::Headless);
        }
    }

    /// A question is a form: one message, and a schema with a property for each field.
    fn answers(&mut self, time: Time, data: &Value) {
        let response = at(data, "/response");
        let Some(fields) = at(response, "/content").as_object() else { return };
        for (number, (name, value)) in fields.iter().enumerate() {
            let field = at(response, "/requestedSchema/properties").get(name).unwrap_or(&Value::Null);
            let mut question = text(response, "/message").to_owned();
            if fields.len() > 1 {
                question = format!("{question}\n{}", at(field, "/title").as_str().unwrap_or(name));
            }
            let answer = match value {
                Value::Bool(true) => "Yes".to_owned(),
                Value::Bool(false) => "No".to_owned(),
                Value::Array(picks) => picks.iter().map(as_text).collect::<Vec<_>>().join(", "),
                other => as_text(other).into_owned(),
            };
            // The agent also wrote a field's default, and the value behind each title.
            let list = field.get("items").unwrap_or(field);
            let titled = items(list, "/oneOf").iter().chain(items(list, "/anyOf")).map(|option| at(option, "/const"));
            let offered: Vec<Value> = items(list, "/enum")
                .iter()
                .chain(titled)
                .chain(field.get("default"))
                .filter(|option| option.is_string())
                .cloned()
                .collect();
            let id = format!("{}#{number}", text(data, "/toolCallId"));
            let question = Question { id, text: &question, options: timeline::choices(&offered) };
            self.timeline.answer(time, question, &answer, "");
        }
    }
}

fn outcome_of(completion: &Value) -> Outcome {
    match (at(completion, "/success").as_bool(), text(completion, "/error/code")) {
        (Some(true), _) => match at(completion, "/shellExecution/exitCode").as_i64() {
            // Only a command has this property, and with no code it is still running.
            None if completion.pointer("/toolTelemetry/properties/executionMode").is_some() => Outcome::Inconclusive,
            None => Outcome::Succeeded,
            Some(code) => Outcome::of_exit(code),
        },
        (_, "denied" | "rejected") => Outcome::NeverRan,
        (_, "failure") => Outcome::Failed,
        _ => Outcome::Inconclusive,
    }
}

/// The text of every hook of type `prompt`, which leaves no trace of itself in the transcript. A file that cannot be
/// read may hold one, so it is an error.
fn start_prompts(project: &Path) -> io::Result<Vec<String>> {
    let in_folders = [project.join(".github/hooks"), home().join("hooks")].map(|folder| json_files_in(&folder));
    let settings = [".github/copilot", ".claude"]
        .into_iter()
        .flat_map(|folder| ["settings.json", "settings.local.json"].map(|name| project.join(folder).join(name)));
    let mut prompts = Vec::new();
    for file in in_folders.into_iter().flatten().chain(settings).chain([home().join("settings.json")]) {
        let read = Settings::read(&file, Syntax::JsonWithComments);
        let config = Value::from(read.map_err(|error| io::Error::other(format!("{} {error}", file.display())))?.keys);
        for entry in items(&config, "/hooks/sessionStart").iter().chain(items(&config, "/hooks/SessionStart")) {
            let hooks = items(entry, "/hooks").iter().chain([entry]);
            prompts.extend(hooks.filter_map(|hook| Some(hook.get("prompt")?.as_str()?.trim().to_owned())));
        }
    }
    Ok(prompts)
}
