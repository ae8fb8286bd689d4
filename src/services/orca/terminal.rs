//! What Orca knows of a terminal, its dispatch and its run.

use serde_json::{Map, Value};

use super::client::{Client, OrcaError, holds, items, operand, text};
use super::screen;
use crate::host::environment::Environment;
use crate::host::process;
use crate::value::Fact;

/// The most pages of 100 workers that are searched for a terminal.
const PAGE_CAP: usize = 20;

/// Makes each call to Orca once. A new one reads afresh.
#[derive(Default)]
pub struct Orca {
    pub(super) client: Client,
}

impl Orca {
    pub fn new(environment: Environment) -> Self {
        Self { client: Client::new(environment) }
    }

    /// One field of the `orca_terminal` lookup. Absent when Orca is not installed.
    pub fn terminal(&self, handle: &str, field: &str) -> Fact {
        match self.field(handle, field) {
            Ok(value) => Ok(value),
            Err(OrcaError::NotInstalled) => Ok(None),
            Err(OrcaError::Refused(cause) | OrcaError::Unreadable(cause)) => Err(format!("orca: {cause}")),
        }
    }

    fn field(&self, handle: &str, field: &str) -> Result<Option<Value>, OrcaError> {
        let handle = operand(handle)?;
        // A terminal whose process cannot be seen must not look empty.
        let running = |fact: Fact| fact?.ok_or_else(|| OrcaError::from("the terminal's process is not running"));
        Ok(match field {
            "pid" => Some(self.pid(handle)?.into()),
            "process" => Some(running(process::object(&self.pid(handle)?.to_string()))?),
            "descendants" => Some(running(process::fact(&self.pid(handle)?.to_string(), field))?),
            "alone_in_tab" => Some(self.alone_in_tab(handle)?.into()),
            "idle" => Some(self.idle(handle)?.into()),
            "dispatch" => self.dispatch(handle)?,
            "dispatched" => Some(self.dispatch(handle)?.is_some().into()),
            "coordinator" => match self.dispatch(handle)? {
                Some(dispatch) => self.coordinator(text(&dispatch, "/run")?)?.map(Value::from),
                None => None,
            },
            _ => None,
        })
    }

    pub(super) fn show(&self, handle: &str) -> Result<Value, OrcaError> {
        self.client.ask(&["terminal", "show", "--terminal", operand(handle)?])
    }

    fn pid(&self, handle: &str) -> Result<u64, OrcaError> {
        let shown = self.show(handle)?;
        let pty = text(&shown, "/terminal/ptyId")?;
        let memory = self.client.ask(&["diagnostics", "memory"])?;
        let mut sessions = items(&memory, "/worktrees").iter().flat_map(|worktree| items(worktree, "/sessions"));
        let session = sessions.find(|session| holds(session, "/sessionId", pty));
        session
            .and_then(|session| session.get("pid")?.as_u64())
            .ok_or_else(|| "no pid is listed for the terminal".into())
    }

    fn alone_in_tab(&self, handle: &str) -> Result<bool, OrcaError> {
        let shown = self.show(handle)?;
        let worktree = format!("path:{}", text(&shown, "/terminal/worktreePath")?);
        let list = self.client.ask(&["terminal", "list", "--worktree", &worktree, "--include-visual-layouts"])?;
        let tab = text(&shown, "/terminal/tabId")?;
        let panes = list.get("visualLayouts").and_then(|layouts| panes(layouts, tab));
        let panes = panes.ok_or("the terminal's tab is in no layout")?;
        Ok(holds(panes, "/type", "terminal") && holds(panes, "/handle", handle))
    }

    fn idle(&self, handle: &str) -> Result<bool, OrcaError> {
        let wait = ["terminal", "wait", "--terminal", handle, "--for", "tui-idle", "--timeout-ms", "1000"];
        let waited = match self.client.ask(&wait) {
            Err(OrcaError::Refused(code)) if code == "timeout" => return Ok(false),
            other => other?,
        };
        if !waited.pointer("/wait/satisfied").and_then(Value::as_bool).ok_or("the wait has no outcome")? {
            return Ok(false);
        }
        let read = self.client.ask(&["terminal", "read", "--terminal", handle, "--screen", "--limit", "40"])?;
        let tail = read.pointer("/terminal/tail").filter(|_| holds(&read, "/terminal/source", "screen"));
        let lines = tail.and_then(|tail| tail.as_array()?.iter().map(Value::as_str).collect::<Option<Vec<_>>>());
        Ok(screen::idles_at_a_prompt(&lines.ok_or("the terminal's screen is unavailable")?))
    }

    /// The newest dispatch that names the terminal.
    fn dispatch(&self, handle: &str) -> Result<Option<Value>, OrcaError> {
        let mut cursor: Option<String> = None;
        for _ in 0..PAGE_CAP {
            let mut args = vec!["orchestration", "worker-list", "--limit", "100"];
            if let Some(cursor) = &cursor {
                args.extend(["--cursor", operand(cursor)?]);
            }
            let page = self.client.ask_as_no_terminal(&args)?;
            let workers = page.get("workers").and_then(Value::as_array);
            let workers =
                workers.filter(|_| holds(&page, "/scope/source", "all")).ok_or("not every worker is listed")?;
            let names_it = |worker: &&Value| {
                holds(worker, "/agentTerminalHandle", handle) || holds(worker, "/resource/terminalHandle", handle)
            };
            if let Some(worker) = workers.iter().find(names_it) {
                return dispatch_of(worker).map(Some);
            }
            cursor = match page.pointer("/page/nextCursor") {
                None | Some(Value::Null) => return Ok(None),
                Some(Value::String(next)) if next.is_empty() => return Ok(None),
                Some(_) => Some(text(&page, "/page/nextCursor")?.to_owned()),
            };
        }
        Err(format!("the worker list has more than {PAGE_CAP} pages").into())
    }

    pub(super) fn coordinator(&self, run: &str) -> Result<Option<String>, OrcaError> {
        let shown = self.client.ask(&["orchestration", "run-show", "--id", operand(run)?])?;
        if shown.pointer("/run/coordinator_handle") == Some(&Value::Null) {
            return Ok(None);
        }
        Ok(Some(text(&shown, "/run/coordinator_handle")?.to_owned()))
    }
}

fn dispatch_of(worker: &Value) -> Result<Value, OrcaError> {
    let mut dispatch = Map::new();
    for (name, pointer) in [("id", "/dispatchId"), ("run", "/runId"), ("status", "/dispatchStatus")] {
        dispatch.insert(name.into(), text(worker, pointer)?.into());
    }
    dispatch.extend(text(worker, "/projection/stage/detail").ok().map(|detail| ("detail".into(), detail.into())));
    Ok(dispatch.into())
}

/// Tabs sit at any depth of a layout.
fn panes<'a>(layout: &'a Value, tab: &str) -> Option<&'a Value> {
    match layout {
        Value::Object(node) if holds(layout, "/tabId", tab) && node.contains_key("panes") => node.get("panes"),
        Value::Object(node) => node.values().find_map(|child| panes(child, tab)),
        Value::Array(nodes) => nodes.iter().find_map(|child| panes(child, tab)),
        _ => None,
    }
}
