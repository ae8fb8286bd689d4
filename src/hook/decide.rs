//! Judging one event against the real world, and logging what came of it.

use std::mem::ManuallyDrop;

use serde_json::Value;

use super::broken;
use super::live::Live;
use crate::eval::{self, Decision, Evaluator, Options};
use crate::event::{Event, EventKind};
use crate::graph::Graph;
use crate::load::{self, Loaded, Locations};
use crate::store::{self, log};

pub fn judge_live(event: &Event, loaded: &Loaded, locations: &Locations) -> Result<Decision, String> {
    if event.kind == EventKind::SessionStart
        && let Ok(state) = store::state_dir()
    {
        load::sweep(&state);
    }
    let project = &locations.project;
    // The process is about to end, which frees these and closes the store sooner than dropping them would.
    let graph = ManuallyDrop::new(Graph::open(loaded.graph_bytes())?);
    let live = ManuallyDrop::new(Live::new(event, locations, &loaded.used, Some(&graph.settings.judge)));
    let settle = || eval::settle(&Evaluator::new(&graph, event, &*live, Options::default()), &*live);
    match &loaded.trouble {
        None => settle(),
        Some(trouble) => broken::judge_despite(trouble, event, &graph, project, settle),
    }
}

/// Logs the decision, unless it is silence, and what each `observe` hook would have done.
pub fn record(event: &Event, decision: &Decision, locations: &Locations) {
    // The log's masker does not know the project's own secrets, so a response is logged as it was redacted.
    let redacted =
        std::iter::once(decision).chain(&decision.observed).find_map(|decision| decision.reply.output.as_ref());
    let observed = decision
        .observed
        .iter()
        .filter(|observed| !observed.fired.is_empty())
        .filter_map(|observed| entry(event, observed, redacted, locations));
    // A ticket that an observed hook would have minted does not exist.
    let observed = observed.map(|entry| log::Entry { observed: true, ticket: None, code: None, ..entry });
    for entry in observed.chain(entry(event, decision, redacted, locations)) {
        if let Ok(state) = store::state_dir() {
            log::append(&state, entry);
        }
    }
}

fn entry(event: &Event, decision: &Decision, redacted: Option<&Value>, locations: &Locations) -> Option<log::Entry> {
    let word = decision.word()?;
    let mut payload = event.payload.clone();
    if let Some(output) = redacted
        && let Some(response) = payload.get_mut("tool_response")
    {
        response.clone_from(output);
    }
    Some(log::Entry {
        session: event.session().unwrap_or_default().to_owned(),
        agent: event.agent().to_owned(),
        cwd: event.cwd().unwrap_or_default().to_owned(),
        tool: event.tool().map(str::to_owned),
        subject: event.subject(),
        hooks: decision.fired.clone(),
        acts: decision.acts.clone(),
        message: decision.reply.told(),
        ticket: decision.tickets.first().map(|used| used.ticket.id.clone()),
        code: decision.confirmable.as_ref().map(|call| call.code().to_owned()),
        call: event.kind.is_gate().then(|| eval::call_digest(event)),
        client: event.client,
        policies: locations.paths.iter().map(|path| path.to_string_lossy().into_owned()).collect(),
        payload: Some(payload),
        ..log::Entry::new(event.kind.name(), word)
    })
}
