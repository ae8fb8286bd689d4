//! Reading Gemini CLI's transcripts. No field there marks the human, so a prompt counts when `logs.json`, the list of
//! what was typed, has it too. A headless run has no such list, and only the message that starts it counts.

use std::collections::{HashMap, HashSet};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::tools::{self, exit_code};
use crate::client::folders::{self, children};
use crate::client::outgoing::REDACTED;
use crate::client::timeline::{self, Caller, Question, Time, Timeline, json_lines, time_of};
use crate::client::tools::Stage;
use crate::client::wire::{self, at, items, plain_text, text};
use crate::event::Event;
use crate::event::tool::ToolCall;
use crate::history::{BRIEF, Delivery, Outcome};
use crate::host::disk;

const SESSION_CONTEXT: &str = "<session_context>";
const STEERING: &str = "User steering update:\n<user_input>\n";
/// How the client's own messages start.
const CLIENT_WORDING: [&str; 3] = ["I ran the following shell command:", "System:", "<state_snapshot>"];

pub fn of_event(event: &Event) -> io::Result<Timeline> {
    match event.text("transcript_path") {
        Some(path) => read_in(Path::new(path), text(event.raw(), "/cwd")),
        None => Ok(Timeline::default()),
    }
}

pub fn read(path: &Path) -> io::Result<Timeline> {
    read_in(path, &path.ancestors().nth(2).map(project_of).unwrap_or_default())
}

pub fn of_project(project: &Path) -> Vec<PathBuf> {
    let folders = children(&folders::named_or("GEMINI_CLI_HOME", "").join(".gemini/tmp"));
    let ours = folders.filter(|folder| Path::new(&project_of(folder)).starts_with(project));
    ours.flat_map(|folder| children(&folder.join("chats"))).filter(|path| path.is_file()).collect()
}

fn project_of(folder: &Path) -> String {
    std::fs::read_to_string(folder.join(".project_root")).unwrap_or_default().trim().to_owned()
}

fn read_in(path: &Path, cwd: &str) -> io::Result<Timeline> {
    let mut lines = json_lines(path, u64::MAX, &[])?;
    let Some(header) = lines.next().transpose()? else { return Ok(Timeline::default()) };
    let session = text(&header, "/sessionId");
    let is_subagent = text(&header, "/kind") == "subagent";
    let mut reader = Reader { cwd, is_subagent, typed: typed_in(session, path)?, ..Reader::default() };
    session.clone_into(&mut reader.timeline.session);
    reader.timeline.started = text(&header, "/startTime").parse().ok();
    for line in lines {
        reader.line(&line?);
    }
    Ok(reader.timeline)
}

struct Typed {
    at: Time,
    words: String,
    is_matched: bool,
}

/// A log that cannot be read is an error: without it, words that take a permission back would not count.
fn typed_in(session: &str, transcript: &Path) -> io::Result<Vec<Typed>> {
    let Some(folder) = transcript.ancestors().nth(2) else { return Ok(Vec::new()) };
    let log = disk::json_file(&folder.join("logs.json")).map_err(io::Error::other)?.unwrap_or_default();
    let ours = items(&log, "").iter().filter(|entry| text(entry, "/sessionId") == session);
    let typed = |entry: &Value| Typed {
        at: time_of(entry),
        words: text(entry, "/message").trim().to_owned(),
        is_matched: false,
    };
    Ok(ours.map(typed).collect())
}

#[derive(Default, Clone, Copy, PartialEq)]
enum Phase {
    /// The run has not had its first message.
    #[default]
    Starting,
    Running,
    /// The chat was opened again, by a resume or by a compression.
    Reopened,
    /// The summary, and copies of the messages that are kept, are being written.
    Compressing,
}

#[derive(Default)]
struct Reader<'r> {
    timeline: Timeline,
    cwd: &'r str,
    is_subagent: bool,
    typed: Vec<Typed>,
    phase: Phase,
    /// Where each message is among the timeline's entries. A copy is where its original is.
    spans: HashMap<String, Range<usize>>,
    spans_by_content: HashMap<String, Range<usize>>,
    /// The agent's messages whose text is in the timeline, since each is written again and again.
    recorded: HashSet<String>,
}

impl Reader<'_> {
    fn line(&mut self, line: &Value) {
        if let Some(id) = line.get("$rewindTo").and_then(Value::as_str) {
            let first = self.spans.get(id).map_or(0, |span| span.start);
            self.timeline.withdraw_words(first..usize::MAX);
        } else if line.pointer("/$set/sessionId").is_some() {
            self.phase = Phase::Reopened;
        } else if let Some(patch) = line.get("$patch") {
            self.patch(patch);
        } else if matches!(text(line, "/type"), "user" | "gemini") {
            self.message(line);
        }
    }

    /// What a resume or a compression removes was still said.
    fn patch(&mut self, patch: &Value) {
        match self.phase {
            Phase::Reopened => self.phase = Phase::Starting,
            Phase::Compressing => self.phase = Phase::Running,
            Phase::Starting | Phase::Running => {
                for span in items(patch, "/removeIds").iter().filter_map(|id| self.spans.get(id.as_str()?)) {
                    self.timeline.withdraw_words(span.clone());
                }
            }
        }
    }

    fn message(&mut self, line: &Value) {
        let (id, time, content) = (text(line, "/id"), time_of(line), plain_text(at(line, "/content")));
        let from_user = text(line, "/type") == "user";
        if from_user && content.starts_with(SESSION_CONTEXT) {
            if self.phase == Phase::Reopened {
                self.phase = Phase::Compressing;
            }
            return;
        }
        let is_new = !self.spans.contains_key(id);
        let here = self.timeline.entries.len();
        if self.phase == Phase::Compressing {
            self.spans.insert(id.to_owned(), self.spans_by_content.get(&content).cloned().unwrap_or_default());
            return;
        }
        if !from_user {
            self.agent_message(time, id, &content, items(line, "/toolCalls"));
        } else if is_new {
            self.user_message(time, line, &content);
        }
        if is_new {
            let span = here..self.timeline.entries.len();
            self.spans.insert(id.to_owned(), span.clone());
            self.spans_by_content.insert(content, span);
        }
    }

    fn user_message(&mut self, time: Time, line: &Value, content: &str) {
        let shown = line.get("displayContent").map(plain_text);
        let words = without_hook_context(shown.as_deref().unwrap_or(content));
        let parts = items(line, "/content");
        if self.is_subagent {
            return self.timeline.look_alike(time, content, BRIEF);
        }
        if parts.iter().any(|part| part.get("functionResponse").is_some()) {
            // A tool's own text comes after its response, never before.
            let steering = text(line, "/content/0/text").strip_prefix(STEERING);
            if let Some((words, _)) = steering.and_then(|rest| rest.split_once("\n</user_input>")) {
                self.timeline.words(time, words, Delivery::Steering);
            }
            return;
        }
        if without_hook_context(content).is_empty() {
            return;
        }
        let is_from_client = CLIENT_WORDING.iter().any(|start| words.starts_with(start));
        let starts_run = self.phase == Phase::Starting && !is_from_client;
        self.phase = Phase::Running;
        // Only the newest entry can be this message's, and only once: a stop hook's reason shows the last prompt again.
        match self.typed.iter_mut().rfind(|typed| typed.at <= time).filter(|typed| !typed.is_matched) {
            Some(typed) if typed.words == words => {
                typed.is_matched = true;
                self.timeline.words(time, words, Delivery::Prompt);
            }
            None if starts_run => self.timeline.words(time, words, Delivery::Headless),
            _ => self.timeline.look_alike(time, content, "a message that Gemini CLI does not record as typed"),
        }
    }

    fn agent_message(&mut self, time: Time, id: &str, content: &str, calls: &[Value]) {
        self.phase = Phase::Running;
        if !content.is_empty() && self.recorded.insert(id.to_owned()) {
            self.timeline.agent(time, content);
        }
        for call in calls {
            self.call(time, call);
        }
    }

    fn call(&mut self, started: Time, call: &Value) {
        let (id, name, input) = (text(call, "/id"), text(call, "/name"), at(call, "/args"));
        // A server's name has no underscore.
        let mcp = name.strip_prefix("mcp_").and_then(|rest| rest.split_once('_'));
        let tool = mcp.map_or_else(|| name.to_owned(), |(server, tool)| wire::mcp_name(server, tool));
        let is_shell = name == "run_shell_command";
        let cwd = wire::folder_from(self.cwd, if is_shell { text(input, "/dir_path") } else { "" });
        let translation = tools::translate(&ToolCall { tool, input: input.clone() }, Stage::After);
        self.timeline.start_call(started, id, translation, Caller { cwd: &cwd, agent: None });

        let response = at(call, "/result/0/functionResponse/response");
        let (output, error) = (text(response, "/output"), text(response, "/error"));
        let exit = if is_shell { exit_code(output) } else { 0 };
        let outcome = match text(call, "/status") {
            "success" if exit != 0 && printed_a_status(call) => Outcome::Inconclusive,
            "success" if exit != 0 => Outcome::of_exit(exit),
            "success" if is_shell && !has_exited(input, output) => Outcome::Inconclusive,
            "success" => Outcome::Succeeded,
            "error" if error.starts_with("Tool execution blocked") => Outcome::NeverRan,
            // Our note follows a masked output, so the exit code is no longer its last line.
            "error" if error.starts_with(REDACTED) && error.contains("\nExit Code: ") => Outcome::Inconclusive,
            "error" if error.starts_with(REDACTED) => Outcome::Succeeded,
            "error" => Outcome::Failed,
            "cancelled" => Outcome::Inconclusive,
            _ => return,
        };
        self.timeline.finish_call(time_of(call), id, outcome, if output.is_empty() { error } else { output });
        if name == "ask_user" && outcome == Outcome::Succeeded {
            let result: Value = serde_json::from_str(output).unwrap_or_default();
            for (number, asked) in items(input, "/questions").iter().enumerate() {
                let options = timeline::choices(items(asked, "/options"));
                let question = Question { id: format!("{id}#{number}"), text: text(asked, "/question"), options };
                self.timeline.answer(time_of(call), question, text(&result, &format!("/answers/{number}")), "");
            }
        }
    }
}

/// Gemini writes no status for 0, so a command that prints one itself would seem to have failed, and free its ticket.
/// What the user was shown holds the command's output alone.
fn printed_a_status(call: &Value) -> bool {
    let shown = at(call, "/resultDisplay");
    let pieces = items(shown, "").iter().flat_map(|line| items(line, "")).map(|piece| text(piece, "/text"));
    pieces.chain(shown.as_str()).collect::<String>().contains("Exit Code:")
}

/// A command that was killed, timed out or is in the background is a `success` with no exit code too.
fn has_exited(input: &Value, output: &str) -> bool {
    let was_cut_off = |line: &str| line.starts_with("Signal: ") || line.starts_with("Command was ");
    at(input, "/is_background") != true && !output.lines().any(was_cut_off)
}

/// Gemini escapes angle brackets inside the tags, so a hook cannot close them.
fn without_hook_context(mut text: &str) -> &str {
    while let Some((_, rest)) = text.strip_prefix("<hook_context>").and_then(|rest| rest.split_once("</hook_context>"))
    {
        text = rest.trim_start();
    }
    text.split_once("<hook_context>").map_or(text, |(words, _)| words).trim()
}
