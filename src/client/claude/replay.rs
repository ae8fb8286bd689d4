//! A session's calls, in the order that they were made.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use miette::miette;
use serde_json::json;

use super::transcript::{self, ClaudeHistory, RecordedCall, Session};
use crate::client::replayed::{ReplayedCall, Visit};
use crate::event::{Event, EventKind};

/// The root's file is streamed. The subagents' calls are held, so that each can be put in at its time.
pub fn each_call(root: &Path, visit: &mut Visit) -> miette::Result<()> {
    let of_subagents = subagent_calls(root)?;
    let mut seen_in_subagents: HashSet<String> = of_subagents.iter().map(|call| call.id.clone()).collect();
    let mut waiting = of_subagents.into_iter().peekable();
    let mut bytes_read = 0;
    read_calls(root, &mut |call| {
        if call.is_copy && !seen_in_subagents.insert(call.id.clone()) {
            return Ok(());
        }
        bytes_read = call.end_of_line;
        while let Some(earlier) = waiting.next_if(|other| other.at < call.at) {
            replay(earlier, root, bytes_read, visit)?;
        }
        replay(call, root, bytes_read, visit)
    })?;
    waiting.try_for_each(|call| replay(call, root, bytes_read, visit))
}

fn subagent_calls(root: &Path) -> miette::Result<Vec<RecordedCall>> {
    let folder = transcript::subagents_folder(root);
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut calls = Vec::new();
    for file in transcripts_in(&folder)? {
        read_calls(&file, &mut |call| {
            if !call.is_copy {
                calls.push(call);
            }
            Ok(())
        })?;
    }
    calls.sort_by_key(|call| call.at);
    Ok(calls)
}

fn read_calls(file: &Path, visit: &mut dyn FnMut(RecordedCall) -> miette::Result<()>) -> miette::Result<()> {
    let mut outcome = Ok(());
    let read = transcript::calls(file, &mut |call| {
        outcome = visit(call);
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    read.map_err(|error| miette!("{}: {error}", file.display()))?;
    outcome
}

fn replay(call: RecordedCall, root: &Path, bytes_read: u64, visit: &mut Visit) -> miette::Result<()> {
    let session_id = match call.session_id.as_str() {
        "" => root.file_stem().and_then(|stem| stem.to_str()),
        id => Some(id),
    };
    let payload = json!({
        "hook_event_name": EventKind::PreToolUse.name(),
        "session_id": session_id,
        "agent_id": call.agent,
        "cwd": call.cwd,
        "tool_name": call.tool,
        "tool_input": call.input,
        "tool_use_id": call.id,
    });
    let session = Session {
        transcript: root.to_owned(),
        // A copy's offset is in the root's file, and its subagent has no file of its own.
        agent: if call.is_copy { None } else { call.agent },
        pending_call: Some(call.id),
        end: Some(call.end_of_line),
        ..Session::default()
    };
    visit(&ReplayedCall {
        transcript: root,
        event: &Event::new(EventKind::PreToolUse, payload),
        at: call.at,
        branch: call.branch,
        bytes_read,
        history: &ClaudeHistory::new(session),
    })
}

/// The root transcripts in a folder and below it, oldest first within each. A subagent's file is replayed with its root.
pub fn transcripts_in(folder: &Path) -> miette::Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|error| miette!("{}: {error}", folder.display()))?;
    entries.sort_by_cached_key(|entry| (entry.metadata().and_then(|about| about.modified()).ok(), entry.file_name()));
    let mut found = Vec::new();
    for entry in entries {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            if entry.file_name() != transcript::SUBAGENTS {
                found.extend(transcripts_in(&path)?);
            }
        } else if path.extension().is_some_and(|extension| extension == "jsonl") {
            found.push(path);
        }
    }
    Ok(found)
}

pub fn transcripts_of(project: &Path) -> miette::Result<Vec<PathBuf>> {
    let folder = transcript::folder_of_project(project);
    if folder.is_dir() { transcripts_in(&folder) } else { Ok(Vec::new()) }
}
