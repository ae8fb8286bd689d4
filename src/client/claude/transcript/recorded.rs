//! Every tool call of a transcript, oldest first.

use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use chrono::{DateTime, Utc};
use memchr::memmem::Finder;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::lines::forward;
use crate::client::claude::record::{Line, is_bookkeeping};

#[derive(Debug, Clone, PartialEq)]
pub struct RecordedCall {
    pub id: String,
    pub tool: String,
    pub input: Value,
    pub cwd: String,
    /// The branch that was checked out in `cwd`.
    pub branch: Option<String>,
    pub session_id: String,
    pub agent: Option<String>,
    /// Whether this is a subagent's call that the client copied into a `progress` line of its parent.
    pub is_copy: bool,
    pub at: Option<DateTime<Utc>>,
    /// Where the call's line starts.
    pub offset: u64,
    /// Where the next line starts.
    pub end_of_line: u64,
}

/// The fields of a line that only a replay reads.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Surroundings<'a> {
    git_branch: Option<String>,
    #[serde(borrow)]
    data: Option<Progress<'a>>,
}

/// What some versions of the client write in a parent's file for each line of a subagent's.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Progress<'a> {
    agent_id: Option<String>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
}

pub fn calls(path: &Path, visit: &mut dyn FnMut(RecordedCall) -> ControlFlow<()>) -> io::Result<()> {
    // Inside a string these quotes would be escaped, so tool output rarely gets a line parsed.
    let marker = Finder::new("\"tool_use\"");
    forward(path, 0..u64::MAX, |range, bytes| {
        if is_bookkeeping(bytes) || marker.find(bytes).is_none() {
            return ControlFlow::Continue(());
        }
        let calls = Line::with(bytes, |line| calls_on(line, bytes, &range));
        for call in calls.unwrap_or_default() {
            visit(call)?;
        }
        ControlFlow::Continue(())
    })?;
    Ok(())
}

fn calls_on(line: &Line, bytes: &[u8], range: &std::ops::Range<u64>) -> Vec<RecordedCall> {
    let text = String::from_utf8_lossy(bytes);
    let surroundings: Surroundings = serde_json::from_str(&text).unwrap_or_default();
    // The client records `HEAD` when no branch is checked out.
    let branch = surroundings.git_branch.filter(|branch| !branch.is_empty() && branch != "HEAD");
    let progress = surroundings.data.unwrap_or_default();
    let calls_in = |message: &Line| {
        let calls = message.calls().map(|call| RecordedCall {
            id: call.id.name().to_owned(),
            tool: call.name.name().to_owned(),
            input: call.input.value(),
            cwd: line.cwd.text().unwrap_or_default().into_owned(),
            branch: branch.clone(),
            session_id: line.session_id.name().to_owned(),
            agent: progress.agent_id.clone().or_else(|| line.agent_id.text().map(Into::into)),
            is_copy: progress.message.is_some(),
            at: line.at(),
            offset: range.start,
            end_of_line: range.end,
        });
        calls.collect()
    };
    match progress.message {
        Some(copied) => Line::with(copied.get().as_bytes(), calls_in).unwrap_or_default(),
        None => calls_in(line),
    }
}
