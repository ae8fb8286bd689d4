//! Judging one event against the real world, and logging what came of it.

use std::mem::ManuallyDrop;

use super::broken;
use super::live::Live;
use crate::eval::{self, Decision, Evaluator, Options};
use crate::event::Event;
use crate::graph::Graph;
use crate::load::{Loaded, Locations};
use crate::store::{self, log};

pub fn decide(event: &Event, loaded: &Loaded, locations: &Locations) -> Result<Decision, String> {
    let project = &locations.project;
    // The process is about to end, which frees these and closes the store sooner than dropping them would.
    let graph = ManuallyDrop::new(Graph::open(loaded.graph_bytes())?);
    let live = ManuallyDrop::new(Live::new(event, project, Some(&graph.settings.judge)));
    let settle = || eval::settle(&Evaluator::new(&graph, event, &*live, Options::default()), &*live);
    match &loaded.trouble {
        None => settle(),
        Some(trouble) => broken::decide(trouble, event, &graph, project, settle),
    }
}

/// Logs the decision, unless it is silence.
pub fn record(event: &Event, decision: &Decision, locations: &Locations) {
    if let Some(word) = decision.word()
        && let Ok(state) = store::state_dir()
    {
        log::append(&state, entry(event, decision, word, locations));
    }
}

fn entry(event: &Event, decision: &Decision, word: &str, locations: &Locations) -> log::Entry {
    log::Entry {
        session: event.session().unwrap_or_default().to_owned(),
        agent: event.agent().to_owned(),
        cwd: event.cwd().unwrap_or_default().to_owned(),
        tool: event.tool().map(str::to_owned),
        subject: event.subject(),
        hooks: decision.fired.clone(),
        message: decision.reply.told(),
        ticket: decision.tickets.first().map(|used| used.ticket.id.clone()),
        policies: locations.paths.iter().map(|path| path.to_string_lossy().into_owned()).collect(),
        payload: Some(event.payload.clone()),
        ..log::Entry::new(event.kind.name(), word)
    }
}
