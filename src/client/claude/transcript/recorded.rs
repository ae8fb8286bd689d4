//! Every tool call of a transcript, oldest first.

use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use chrono::{DateTime, Utc};
use memchr::memmem::Finder;
use serde_json::Value;

use super::lines::forward;
use crate::client::claude::record::{Line, is_bookkeeping};

#[derive(Debug, Clone, PartialEq)]
pub struct RecordedCall {
    pub id: String,
    pub tool: String,
    pub input: Value,
    pub cwd: String,
    pub session_id: String,
    pub agent: Option<String>,
    pub at: Option<DateTime<Utc>>,
    /// Where the call's line starts.
    pub offset: u64,
    /// Where the next line starts.
    pub end_of_line: u64,
}

pub fn calls(path: &Path, visit: &mut dyn FnMut(RecordedCall) -> ControlFlow<()>) -> io::Result<()> {
    // Inside a string these quotes would be escaped, so tool output rarely gets a line parsed.
    let marker = Finder::new("\"tool_use\"");
    let visited = forward(path, 0..u64::MAX, |range, bytes| {
        if is_bookkeeping(bytes) || marker.find(bytes).is_none() {
            return ControlFlow::Continue(());
        }
        let visit_line = |line: &Line| {
            line.calls().try_for_each(|call| {
                visit(RecordedCall {
                    id: call.id.name().to_owned(),
                    tool: call.name.name().to_owned(),
                    input: call.input.value(),
                    cwd: line.cwd.text().unwrap_or_default().into_owned(),
                    session_id: line.session_id.name().to_owned(),
                    agent: line.agent_id.text().map(Into::into),
                    at: line.at(),
                    offset: range.start,
                    end_of_line: range.end,
                })
            })
        };
        Line::with(bytes, visit_line).unwrap_or(ControlFlow::Continue(()))
    });
    visited.map(drop)
}
