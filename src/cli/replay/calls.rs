//! A session's calls, in the order that they were made.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;

use miette::miette;
use serde_json::json;

use super::call::{Call, Visit};
use super::transcripts::in_folder;
use crate::client::claude::transcript::{self, ClaudeHistory, RecordedCall, Session};
use crate::event::{Client, Event, EventKind};

pub fn each(client: Client, transcript: &Path, visit: &mut Visit) -> miette::Result<()> {
    if client == Client::Claude {
        return each_of_claude(transcript, visit);
    }
    let mut outcome = Ok(());
    let read = client.replay(transcript, &mut |event, call, history| {
        outcome = visit(&Call { transcript, event, at: call.started, branch: None, bytes_read: 0, history });
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    read.map_err(miette::Report::msg)?;
    outcome
}

/// The root's file is streamed. The subagents' calls are held, so that each can be put in at its time.
fn each_of_claude(root: &Path, visit: &mut Visit) -> miette::Result<()> {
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
    for file in in_folder(&folder)? {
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
    visit(&Call {
        transcript: root,
        event: &Event::new(EventKind::PreToolUse, payload),
        at: call.at,
        branch: call.branch,
        bytes_read,
        history: &ClaudeHistory::new(session),
    })
}
