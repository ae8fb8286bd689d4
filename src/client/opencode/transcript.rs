//! Reading a session from OpenCode's database. Text counts as the user's only where our plugin signed it so.

use std::io;
use std::path::{Path, PathBuf};

use chrono::DateTime;
use rusqlite::{Connection, OpenFlags};
use serde_json::Value;

use super::reply::BLOCKED;
use super::tools;
use crate::client::folders;
use crate::client::timeline::{self, Caller, Question, Time, Timeline};
use crate::client::tools::Stage;
use crate::client::wire::{self, at, items, plain_text, text};
use crate::event::Event;
use crate::event::tool::ToolCall;
use crate::history::{BRIEF, Delivery, Outcome};

/// Every part of a session and of its subagents, oldest first. What the user undid is deleted at their next prompt.
const PARTS: &str = "
    WITH RECURSIVE tree(id) AS (SELECT ?1 UNION SELECT session.id FROM session JOIN tree ON parent_id = tree.id)
    SELECT message.session_id, message.id, message.data, part.data, part.time_created
    FROM message JOIN part ON part.message_id = message.id
    WHERE message.session_id IN tree
    ORDER BY message.time_created, message.id, part.id";

struct Part {
    session: String,
    message_id: String,
    message: Value,
    data: Value,
    time: Time,
}

fn database() -> PathBuf {
    let name = std::env::var_os("OPENCODE_DB").unwrap_or_else(|| "opencode.db".into());
    folders::named_or("XDG_DATA_HOME", ".local/share").join("opencode").join(name)
}

pub fn of_event(event: &Event) -> io::Result<Timeline> {
    let path = database();
    if path.exists() { read(&path, event).map_err(io::Error::other) } else { Ok(Timeline::default()) }
}

fn read(path: &Path, event: &Event) -> rusqlite::Result<Timeline> {
    let root = event.session().unwrap_or_default();
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let mut query = connection.prepare(PARTS)?;
    let mut rows = query.query([root])?;
    let mut timeline = Timeline::default();
    while let Some(row) = rows.next()? {
        let json = |column| row.get::<_, String>(column).map(|text| serde_json::from_str(&text).unwrap_or(Value::Null));
        let time = DateTime::from_timestamp_millis(row.get(4)?);
        let part = Part { session: row.get(0)?, message_id: row.get(1)?, message: json(2)?, data: json(3)?, time };
        timeline.started = timeline.started.or(time);
        let agent = (part.session != root).then_some(part.session.as_str());
        let words = text(&part.data, "/text");
        match (text(&part.data, "/type"), text(&part.message, "/role")) {
            ("text", "user") if agent.is_some() => timeline.look_alike(time, words, BRIEF),
            ("text", "user") => user_text(&part, &mut timeline),
            ("text", _) if agent.is_none() && at(&part.message, "/summary") != true => timeline.agent(time, words),
            ("tool", _) => call(&part, agent, event, &mut timeline),
            _ => {}
        }
    }
    Ok(timeline)
}

fn user_text(part: &Part, timeline: &mut Timeline) {
    let words = text(&part.data, "/text");
    let signature = at(&part.data, "/metadata/captHook");
    let is_original = text(signature, "/message") == part.message_id;
    match text(signature, "/author") {
        "user" if is_original => timeline.words(part.time, words, Delivery::Prompt),
        "headless" if is_original => timeline.words(part.time, &unquoted(words), Delivery::Headless),
        _ => timeline.look_alike(part.time, words, "text that OpenCode does not record as typed"),
    }
}

/// `opencode run` puts quotes around an argument that has a space in it.
fn unquoted(prompt: &str) -> String {
    match prompt.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.replace("\\\"", "").contains('"') => inner.replace("\\\"", "\""),
        _ => prompt.to_owned(),
    }
}

fn call(part: &Part, agent: Option<&str>, event: &Event, timeline: &mut Timeline) {
    let (id, name, state) = (text(&part.data, "/callID"), text(&part.data, "/tool"), at(&part.data, "/state"));
    let tool = tools::mcp_name(name, event.raw()).unwrap_or_else(|| name.to_owned());
    let cwd = wire::folder_from(text(&part.message, "/path/cwd"), text(state, "/input/workdir"));
    let translation = tools::translate(&ToolCall { tool, input: at(state, "/input").clone() }, Stage::After);
    timeline.start_call(part.time, id, translation, Caller { cwd: &cwd, agent });

    let end = at(state, "/time/end").as_i64().and_then(DateTime::from_timestamp_millis);
    let error = text(state, "/error");
    let outcome = match (text(state, "/status"), state.pointer("/metadata/exit").map(Value::as_i64)) {
        ("completed", None) => Outcome::Succeeded,
        ("completed", Some(Some(code))) => Outcome::of_exit(code),
        ("error", _) if error.starts_with(BLOCKED) => Outcome::NeverRan,
        ("error", _) if error.starts_with("The user rejected permission") => Outcome::Rejected,
        ("error", _) if !error.to_lowercase().contains("abort") => Outcome::Failed,
        ("completed" | "error", _) => Outcome::Inconclusive,
        _ => Outcome::Pending,
    };
    timeline.finish_call(end, id, outcome, at(state, "/output").as_str().unwrap_or(error));
    if name == "question" && outcome == Outcome::Succeeded {
        let answered = items(state, "/input/questions").iter().zip(items(state, "/metadata/answers"));
        for (number, (asked, picks)) in answered.enumerate() {
            let options = timeline::choices(items(asked, "/options"));
            let question = Question { id: format!("{id}#{number}"), text: text(asked, "/question"), options };
            timeline.answer(end, question, &plain_text(picks).replace('\n', ", "), "");
        }
    }
}
