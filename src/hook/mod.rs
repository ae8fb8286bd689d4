//! `capt-hook run`: one event on stdin, one JSON object or nothing on stdout.

mod arguments;
mod broken;
mod decide;
pub mod failsafe;
mod input;
pub mod live;
mod probe;

use std::error::Error;

use serde_json::Value;

pub use arguments::Arguments;

use crate::client::claude::version;
use crate::eval::Decision;
use crate::event::{Client, Event, EventKind, Reply};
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
        return Ok(client.encode(&blank, &version::reply_without_arguments(blank.kind)));
    }

    let locations = Locations::for_hook(&arguments.policies, &client.start_folder(&payload));
    let loaded = load::for_event(&locations, store::state_dir().ok().as_deref());
    if probe::is_asked(&payload) {
        return Ok(Some(probe::answer(blank.kind, arguments, loaded.as_ref())?));
    }

    let parts = client.decode(&name, payload)?;
    let Some((event, others)) = parts.split_first() else { return Ok(None) };
    let mut reply = judge(event, loaded.as_ref(), &locations, notices(event, arguments))?;
    for part in others {
        reply.merge(judge(part, loaded.as_ref(), &locations, Vec::new())?);
    }
    Ok(client.encode(event, &reply))
}

fn judge(event: &Event, loaded: Option<&Loaded>, locations: &Locations, notices: Vec<String>) -> Result<Reply, String> {
    let mut decision = match loaded {
        Some(loaded) => decide::decide(event, loaded, locations)?,
        None => Decision::default(),
    };
    decision.reply.notices.extend(notices);
    decision.reply.fit_to(event);
    decide::record(event, &decision, locations);
    Ok(decision.reply)
}

/// What is wrong with the set-up, on the events where saying so interrupts nothing.
fn notices(event: &Event, arguments: &Arguments) -> Vec<String> {
    let mut notices = Vec::new();
    if matches!(event.kind, EventKind::SessionStart | EventKind::UserPromptSubmit) {
        notices.extend(arguments.complaint());
    }
    if event.kind == EventKind::SessionStart && event.client == Client::Claude {
        notices.extend(version::warning());
    }
    notices
}
