//! Reading Codex's transcripts. `role: user` proves nothing there: it also carries AGENTS.md and hooks' text.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use chrono::DateTime;
use serde_json::{Value, json};

use super::{files, tools};
use crate::client::patch;
use crate::client::timeline::{self, Caller, Question, Time, Timeline, json_lines, time_of};
use crate::client::tools::{Stage, Translation};
use crate::client::wire::{self, at, items, plain_text, text};
use crate::event::Event;
use crate::event::tool::ToolCall;
use crate::history::{BRIEF, Choice, Delivery, HOOK_TEXT, Outcome};

const MARKS: [&str; 7] = [
    "\"session_meta\"",
    "\"task_started\"",
    "\"item_completed\"",
    "\"verified_answer\"",
    "\"call_id\"",
    "\"turn_context\"",
    "\"thread_rolled_back\"",
];
const ASYNC_REPLY: &str = "<send_user_message_question_reply>";
/// Each rewind or fork adds one.
const MOST_BASES: usize = 200;

pub fn of_event(event: &Event) -> io::Result<Timeline> {
    let Some(own) = event.text("transcript_path").map(Path::new) else { return Ok(Timeline::default()) };
    let mut reader = Reader::default();
    if event.subagent().is_some()
        && let Some(root) = files::newest_of(event.session().unwrap_or_default(), own).filter(|root| root != own)
    {
        reader.file(&root, u64::MAX, MOST_BASES)?;
    }
    reader.agent = event.subagent().map(str::to_owned);
    reader.file(own, u64::MAX, MOST_BASES)?;
    Ok(reader.timeline)
}

/// One file alone, so that a replay meets no call twice.
pub fn read(path: &Path) -> io::Result<Timeline> {
    let mut reader = Reader::default();
    reader.file(path, u64::MAX, 0)?;
    Ok(reader.timeline)
}

/// Whose the next `UserMessage` is.
#[derive(Default, Clone, Copy)]
enum Next {
    Users(Delivery),
    /// `codex queue` writes one from any shell.
    Queued,
    /// The turn has some other cause, or names none.
    #[default]
    Unproved,
}

#[derive(Default)]
struct Reader {
    timeline: Timeline,
    cwd: String,
    /// Set from the first line of a subagent's file on.
    agent: Option<String>,
    next: Next,
    /// The questions of all `request_user_input_async` calls so far.
    asked: Vec<Value>,
    shell_calls: HashSet<String>,
}

impl Reader {
    fn file(&mut self, path: &Path, length: u64, bases_left: usize) -> io::Result<()> {
        for (number, line) in json_lines(path, length, &MARKS)?.enumerate() {
            let line = line?;
            let (time, payload) = (time_of(&line), at(&line, "/payload"));
            match (text(&line, "/type"), text(payload, "/type")) {
                ("session_meta", _) if number == 0 => self.start(time, payload, path, bases_left)?,
                ("turn_context", _) => text(payload, "/cwd").clone_into(&mut self.cwd),
                ("event_msg", "task_started") => {
                    self.next = match text(payload, "/turn_attribution/turn_trigger") {
                        "user" => Next::Users(Delivery::Prompt),
                        "exec" => Next::Users(Delivery::Headless),
                        "queue" => Next::Queued,
                        _ => Next::Unproved,
                    }
                }
                ("event_msg", "item_completed") => {
                    // A copy of the line has a new `timestamp`, which would make used words look fresh.
                    let completed = at(payload, "/completed_at_ms").as_i64().and_then(DateTime::from_timestamp_millis);
                    self.item(completed.or(time), at(payload, "/item"));
                }
                // Older versions rewind in place, by a count of turns that no line lets us check.
                ("event_msg", "thread_rolled_back") => self.timeline.withdraw_words(0..usize::MAX),
                ("retained_context", "verified_answer") if self.agent.is_none() => self.verified_answers(time, payload),
                ("response_item", "function_call" | "custom_tool_call") => self.call(time, payload),
                ("response_item", "function_call_output" | "custom_tool_call_output") => {
                    let output = plain_text(at(payload, "/output"));
                    let id = text(payload, "/call_id");
                    let without_status =
                        if self.shell_calls.contains(id) { Outcome::Inconclusive } else { Outcome::Succeeded };
                    self.timeline.finish_call(time, id, outcome_in(&output).unwrap_or(without_status), &output);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn start(&mut self, time: Time, meta: &Value, path: &Path, bases_left: usize) -> io::Result<()> {
        if text(meta, "/thread_source") == "subagent" {
            self.agent = Some(text(meta, "/id").to_owned());
        } else if bases_left > 0
            && let Some(length) = at(meta, "/history_base/end_byte_offset").as_u64()
            && let Some(base) = files::base(text(meta, "/history_base/thread_id"), path)
        {
            self.file(&base, length, bases_left - 1)?;
        }
        let session = meta.get("session_id").or(meta.get("id")).and_then(Value::as_str);
        session.unwrap_or_default().clone_into(&mut self.timeline.session);
        self.timeline.started = self.timeline.started.or(time);
        text(meta, "/cwd").clone_into(&mut self.cwd);
        Ok(())
    }

    /// Whatever caused a turn, a message that arrives once it is under way can only be the user's steering: `codex
    /// queue` waits for the next turn, and a hook's text is an item of another type.
    fn trust_later_messages_as_steering(&mut self) {
        self.next = Next::Users(Delivery::Steering);
    }

    fn item(&mut self, time: Time, item: &Value) {
        let id = text(item, "/id");
        let (translation, output) = match text(item, "/type") {
            "UserMessage" => return self.user_message(time, id, &plain_text(at(item, "/content"))),
            "HookPrompt" => return self.timeline.look_alike(time, &plain_text(at(item, "/fragments")), HOOK_TEXT),
            "AgentMessage" if self.agent.is_none() => {
                self.trust_later_messages_as_steering();
                return self.timeline.agent(time, &plain_text(at(item, "/content")));
            }
            "CommandExecution" if text(item, "/source") != "user_shell" => {
                (bash(at(item, "/command")), text(item, "/aggregated_output").to_owned())
            }
            "FileChange" => {
                (patch::translate(&as_patch(at(item, "/changes")), Stage::After), text(item, "/stdout").to_owned())
            }
            "McpToolCall" => {
                let tool = wire::mcp_name(text(item, "/server"), text(item, "/tool"));
                let call = ToolCall { tool, input: at(item, "/arguments").clone() };
                (Translation::Renamed(call), plain_text(at(item, "/result/content")))
            }
            _ => return,
        };
        let own_folder = url::Url::parse(text(item, "/cwd")).ok().and_then(|url| url.to_file_path().ok());
        let cwd = own_folder.map_or_else(|| self.cwd.clone(), |folder| folder.to_string_lossy().into_owned());
        self.timeline.start_call(time, id, translation, Caller { cwd: &cwd, agent: self.agent.as_deref() });
        let outcome = match (text(item, "/status"), at(item, "/exit_code").as_i64().map(Outcome::of_exit)) {
            ("declined", _) => Outcome::Rejected,
            ("completed", None | Some(Outcome::Succeeded)) => Outcome::Succeeded,
            ("completed" | "failed", None | Some(Outcome::Failed)) => Outcome::Failed,
            // It was killed, and may have taken effect.
            _ => Outcome::Inconclusive,
        };
        self.timeline.finish_call(time, id, outcome, &output);
    }

    fn user_message(&mut self, time: Time, id: &str, words: &str) {
        match self.next {
            _ if self.agent.is_some() => self.timeline.look_alike(time, words, BRIEF),
            Next::Queued => self.timeline.look_alike(time, words, "a message from `codex queue`"),
            Next::Unproved => self.timeline.look_alike(time, words, "a message that Codex does not record as typed"),
            Next::Users(_) if words.contains(ASYNC_REPLY) => self.async_answers(time, id, words),
            Next::Users(delivery) => self.timeline.words(time, words, delivery),
        }
        // A turn's cause is that of its first message. What the user queued with Tab may follow in the same turn.
        self.trust_later_messages_as_steering();
    }

    /// The wrapped JSON repeats the agent's question, so it must not be read as words.
    fn async_answers(&mut self, time: Time, id: &str, message: &str) {
        let wrapped = message.split_once(ASYNC_REPLY).unwrap_or_default().1;
        let Some(Ok(replies)) = serde_json::Deserializer::from_str(wrapped).into_iter::<Value>().next() else { return };
        for (number, reply) in items(&replies, "").iter().enumerate() {
            let question = text(reply, "/question");
            let asked = self.asked.iter().rfind(|asked| text(asked, "/title") == question);
            let answer = text(reply, "/answer");
            let options = match asked {
                Some(asked) => timeline::choices(items(asked, "/options")),
                // Its options are lost, so the answer may be one of them.
                None => timeline::choices(&[answer.into()]),
            };
            self.timeline.answer(time, Question { id: format!("{id}#{number}"), text: question, options }, answer, "");
        }
    }

    /// Each question is followed by `LABEL: DESCRIPTION` for what was picked, and each answer by its note.
    fn verified_answers(&mut self, time: Time, payload: &Value) {
        for (number, entry) in items(payload, "/questions").iter().enumerate() {
            let whole = format!("\n{}", text(entry, "/answer"));
            let (answer, note) = whole.split_once("\nuser_note: ").unwrap_or((&whole, ""));
            let (answer, shown) = (answer.trim(), text(entry, "/question"));
            let (question, options) = match shown.rsplit_once(&format!("\n{answer}: ")) {
                Some((question, about)) => (question, vec![Choice { label: answer.into(), description: about.into() }]),
                // Whatever was picked, it was not typed.
                None => (shown, timeline::choices(&[answer.into()])),
            };
            let id = format!("{}#{number}", text(payload, "/call_id"));
            self.timeline.answer(time, Question { id, text: question, options }, answer, note);
        }
    }

    fn call(&mut self, time: Time, call: &Value) {
        self.trust_later_messages_as_steering();
        let input: Value = serde_json::from_str(text(call, "/arguments")).unwrap_or_default();
        let name = text(call, "/name");
        if name == "request_user_input_async" {
            self.asked.extend_from_slice(items(&input, "/questions"));
        }
        if matches!(name, "exec_command" | "shell" | "shell_command") {
            self.shell_calls.insert(text(call, "/call_id").to_owned());
        }
        let cwd = wire::folder_from(&self.cwd, text(&input, "/workdir"));
        let translation = match name {
            // A script is not a call. Each call that it makes is an item.
            "exec" => return,
            "exec_command" => bash(at(&input, "/cmd")),
            "shell" | "shell_command" => bash(at(&input, "/command")),
            "apply_patch" => patch::translate(
                call.get("input").or(input.get("input")).and_then(Value::as_str).unwrap_or_default(),
                Stage::After,
            ),
            _ => {
                let server = text(call, "/namespace").strip_prefix("mcp__");
                let tool =
                    server.map_or_else(|| name.to_owned(), |server| wire::mcp_name(server.trim_end_matches('_'), name));
                tools::translate(&ToolCall { tool, input }, Stage::After)
            }
        };
        let caller = Caller { cwd: &cwd, agent: self.agent.as_deref() };
        self.timeline.start_call(time, text(call, "/call_id"), translation, caller);
    }
}

/// From a command line, or from the words that were started, which are mostly `bash -lc LINE`.
fn bash(command: &Value) -> Translation {
    let words: Vec<&str> = items(command, "").iter().filter_map(Value::as_str).collect();
    let line = match (command.as_str(), words.as_slice()) {
        (Some(line), _) | (None, &[_, "-lc" | "-c", line]) => line.to_owned(),
        (None, words) => patch::quoted(words),
    };
    Translation::Renamed(ToolCall::new("Bash", json!({ "command": line })))
}

/// A script's patch is recorded only as its changes, by path.
fn as_patch(changes: &Value) -> String {
    let mut patch = String::new();
    for (path, change) in changes.as_object().into_iter().flatten() {
        patch += &match text(change, "/type") {
            "add" => {
                format!("*** Add File: {path}\n+{}\n", text(change, "/content").lines().collect::<Vec<_>>().join("\n+"))
            }
            "delete" => format!("*** Delete File: {path}\n"),
            _ => match text(change, "/move_path") {
                "" => format!("*** Update File: {path}\n{}", text(change, "/unified_diff")),
                moved => format!("*** Update File: {path}\n*** Move to: {moved}\n{}", text(change, "/unified_diff")),
            },
        };
    }
    patch
}

/// For a call that has no item. Only the client's own lines, above the output, are believed.
fn outcome_in(output: &str) -> Option<Outcome> {
    let header = output.split_once("Output:").map_or(output, |(header, _)| header);
    if header.starts_with("Command blocked by ") || header.starts_with("Tool call blocked by ") {
        return Some(Outcome::NeverRan);
    }
    if header.starts_with("aborted") {
        return Some(Outcome::Inconclusive);
    }
    let status = header
        .lines()
        .find_map(|line| line.strip_prefix("Process exited with code ").or(line.strip_prefix("Exit code: ")))?;
    Some(status.parse().map_or(Outcome::Inconclusive, Outcome::of_exit))
}
