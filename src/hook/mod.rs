//! `capt-hook run`: one event on stdin, one JSON object or nothing on stdout.

mod arguments;
mod broken;
mod decide;
pub mod failsafe;
mod input;
pub mod live;
mod probe;

use std::error::Error;
use std::path::Path;

use serde_json::Value;

pub use arguments::Arguments;

use crate::client::{claude, copilot};
use crate::eval::Decision;
use crate::event::{Client, Event, EventKind, Reply};
use crate::graph::Graph;
use crate::load::{self, Loaded, Locations};
use crate::store;

/// Returns only when a client did not start this process as its hook.
pub fn run_if_hook() {
    let mut words = std::env::args_os().skip(1).peekable();
    if words.peek().is_none() && input::has_event() {
        run(&Arguments::dropped());
    }
    if let Some(arguments) = Arguments::parse(words) {
        run(&arguments);
    }
}

/// Never returns: the process ends as soon as the reply is written.
pub fn run(arguments: &Arguments) -> ! {
    failsafe::arm(arguments.client, arguments.event.as_deref());
    match answer(arguments) {
        Ok(reply) => failsafe::finish(reply),
        Err(cause) => failsafe::fail(&cause.to_string()),
    }
}

fn answer(arguments: &Arguments) -> Result<Option<Value>, Box<dyn Error>> {
    let payload = input::read(arguments.client)?;
    let client = arguments.client.sender_of(&payload);
    let name = client.event_name(&payload).or(arguments.event.as_deref());
    let name = name.ok_or("the event has no `hook_event_name`")?.to_owned();
    failsafe::expect(client, &name);
    let Some(blank) = client.blank_event(&name) else { return Ok(None) };
    if arguments.were_dropped && client == Client::Claude {
        return Ok(client.encode(&blank, &claude::notices::reply_without_arguments(blank.kind)));
    }

    let Some(locations) = locate(arguments, client, &client.start_folder(&payload)) else { return Ok(None) };
    let loaded = load::for_event(&locations, store::state_dir().ok().as_deref());
    if probe::is_asked(&payload) {
        return Ok(Some(probe::answer(blank.kind, arguments, loaded.as_ref())?));
    }

    let line = Line { arguments, locations: &locations, loaded: loaded.as_ref() };
    let mut parts = client.decode(&name, payload)?.into_iter();
    let Some(mut event) = parts.next() else { return Ok(None) };
    line.add_facts(&mut event)?;
    let mut reply = line.judge(&event)?;
    for part in parts {
        reply.merge(line.judge(&part)?);
    }
    Ok(client.encode(&event, &reply))
}

/// `None` when the client also has a line of its own for the same policies, which would run every hook twice.
fn locate(arguments: &Arguments, client: Client, start: &Path) -> Option<Locations> {
    if !arguments.were_dropped {
        return Some(Locations::for_hook(&arguments.policies, start));
    }
    let project = load::project_root(start);
    if client == Client::Copilot && copilot::settings::is_wired(&project) {
        return None;
    }
    let reads_user_settings = client == Client::Cursor;
    Some(Locations::for_hook(&claude::settings::dropped_policies(&project, reads_user_settings), start))
}

/// A hook line, with the policies that it loaded.
struct Line<'l> {
    arguments: &'l Arguments,
    locations: &'l Locations,
    loaded: Option<&'l Loaded>,
}

impl Line<'_> {
    /// Only the running line knows whether the settings on disk would still start it.
    fn add_facts(&self, event: &mut Event) -> Result<(), String> {
        let Some(loaded) = self.loaded.filter(|_| event.kind == EventKind::ConfigChange) else { return Ok(()) };
        let graph = Graph::open(loaded.graph_bytes())?;
        let used: Vec<EventKind> = graph.hooks.all()?.iter().flat_map(|hook| hook.on.iter().copied()).collect();
        if let Some(how) = claude::settings::silenced(&self.locations.project, &self.locations.paths, &used) {
            event.set("silences", how);
        }
        Ok(())
    }

    fn judge(&self, event: &Event) -> Result<Reply, String> {
        let mut decision = match self.loaded {
            Some(loaded) => decide::decide(event, loaded, self.locations)?,
            None => Decision::default(),
        };
        if matches!(event.kind, EventKind::SessionStart | EventKind::UserPromptSubmit) {
            decision.reply.notices.extend(self.arguments.complaint());
        }
        decision.reply.fit_to(event);
        decide::record(event, &decision, self.locations);
        if event.client == Client::Claude {
            claude::notices::add_to(&mut decision.reply, event);
        }
        Ok(decision.reply)
    }
}
