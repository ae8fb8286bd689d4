//! Judging an event while some policy does not compile.

use std::path::Path;

use crate::eval::Decision;
use crate::event::tool::{self, ToolInput};
use crate::event::{Event, EventKind, Permission, Reply};
use crate::graph::Graph;
use crate::hook::live;
use crate::host::disk;
use crate::load::Trouble;
use crate::pattern::path::normalize;
use crate::shell::{self, Access, Call, Start};

const READING_TOOLS: [&str; 7] = ["Read", "NotebookRead", "Grep", "Glob", "LS", "AskUserQuestion", "ToolSearch"];
const READING_PROGRAMS: [&str; 6] = ["cat", "head", "tail", "ls", "grep", "wc"];

/// `settle` judges the event by whatever is still in force.
pub fn decide(
    trouble: &Trouble,
    event: &Event,
    graph: &Graph,
    project: &Path,
    settle: impl FnOnce() -> Result<Decision, String>,
) -> Result<Decision, String> {
    let summary = &trouble.summary;
    let is_locked = !trouble.missing.is_empty();
    let state =
        if is_locked { "Tool calls are blocked until it is fixed" } else { "Its last good version is still in force" };
    let notice = format!("capt-hook: a policy does not compile. {state}; run `capt-hook check`.\n{summary}");
    let must_hold = is_locked && event.kind.is_gate() && !only_reads(event, graph, project);
    let is_repair = must_hold && repairs(event, trouble, project);
    let mut decision = if must_hold && !is_repair {
        let way_out = "Read the file, fix it with Edit or Write (the user will be asked), then run `capt-hook check`.";
        let reason = format!("A capt-hook policy does not compile, so tool calls are blocked.\n{summary}\n{way_out}");
        Decision { reply: Reply::block(reason), ..Decision::default() }
    } else {
        settle()?
    };
    if is_repair && !decision.reply.is_blocked() {
        // On `PermissionRequest`, saying nothing is what shows the dialog.
        decision.reply.permission = (event.kind == EventKind::PreToolUse).then_some(Permission::Ask);
        decision.reply.reasons.push(format!("This edits a policy that does not compile.\n{summary}"));
    }
    if matches!(
        event.kind,
        EventKind::SessionStart | EventKind::UserPromptSubmit | EventKind::PreToolUse | EventKind::Stop
    ) {
        decision.reply.notices.push(notice);
    }
    Ok(decision)
}

fn only_reads(event: &Event, graph: &Graph, project: &Path) -> bool {
    let ToolInput::Shell { command, background } = event.input() else {
        return event.tool().is_some_and(|name| READING_TOOLS.contains(&tool::canonical(name)));
    };
    let (project, home) = (project.to_string_lossy(), live::home());
    let start = Start { cwd: event.cwd().unwrap_or(&project), home: &home, background, variable: &live::variable };
    let line = shell::read(command, &start, &graph.catalog);
    let is_reading = |call: &Call| {
        let is_us =
            || std::env::current_exe().is_ok_and(|us| command.trim_start().starts_with(&format!("{} ", us.display())));
        let is_known = match call.program.as_deref() {
            Some("capt-hook") => {
                call.args().first() == Some(&Some("check"))
                    && (call.is_plain() || is_us() && line.calls.len() == 1 && call.runs_once)
            }
            Some(program) => READING_PROGRAMS.contains(&program) && call.is_plain(),
            None => false,
        };
        is_known && call.files.iter().all(|file| file.access == Access::Read)
    };
    line.unparsed.is_none() && line.calls.iter().all(is_reading)
}

fn repairs(event: &Event, trouble: &Trouble, project: &Path) -> bool {
    let ToolInput::Write { path, .. } = event.input() else { return false };
    let (project, home) = (project.to_string_lossy(), live::home());
    let real = |path: &str, from: &str| disk::resolve(&normalize(path, from, &home), true);
    let written = real(path, event.cwd().unwrap_or(&project));
    trouble.missing.iter().any(|broken| Path::new(&written).starts_with(real(broken, &project)))
}
