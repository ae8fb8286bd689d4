//! `capt-hook run`: one event on stdin, one JSON object or nothing on stdout.

mod arguments;
mod broken;
mod decide;
pub mod failsafe;
mod fatal;
pub mod live;

use std::io::Read;
use std::path::PathBuf;

use serde_json::{Value, json};

pub use arguments::Arguments;

use crate::eval::Decision;
use crate::event::{Event, EventKind};
use crate::graph::Graph;
use crate::load::{self, Loaded, Locations};
use crate::store;
use crate::value::json::parse_leniently;

const LARGEST_EVENT: u64 = 64 << 20;

/// Returns only when a client did not start this process as its hook.
pub fn run_if_hook() {
    if let Some(arguments) = Arguments::parse(std::env::args_os().skip(1)) {
        run(&arguments);
    }
}

/// Never returns: the process ends as soon as the reply is written.
pub fn run(arguments: &Arguments) -> ! {
    failsafe::arm(arguments.event.as_deref());
    match read_event().and_then(|payload| identify(payload, arguments)) {
        Ok(Some(event)) => match answer(&event, arguments) {
            Ok(reply) => failsafe::finish(reply),
            Err(cause) => failsafe::fail(&cause),
        },
        Ok(None) => failsafe::finish(None),
        Err(cause) => failsafe::fail(&cause),
    }
}

fn read_event() -> Result<Value, String> {
    let mut bytes = Vec::new();
    let read = std::io::stdin().lock().take(LARGEST_EVENT + 1).read_to_end(&mut bytes);
    // Known before parsing, which may run out of memory.
    event_name_in(&bytes).into_iter().for_each(failsafe::guess_event);
    match read {
        Err(error) => Err(format!("the event cannot be read: {error}")),
        Ok(length) if length as u64 > LARGEST_EVENT => {
            // A client whose write fails may count the hook as failed, whatever it printed.
            let _ = std::io::copy(&mut std::io::stdin().lock(), &mut std::io::sink());
            Err(format!("the event is larger than the limit of {} MB", LARGEST_EVENT >> 20))
        }
        Ok(_) => parse_leniently(&bytes).map_err(|error| format!("the event is not readable JSON: {error}")),
    }
}

/// Claude Code names the event before the tool's input, so a cut or oversized payload still says what it was.
fn event_name_in(bytes: &[u8]) -> Option<&str> {
    const KEY: &[u8] = b"\"hook_event_name\"";
    let after_key = bytes.get(memchr::memmem::find(bytes, KEY)? + KEY.len()..)?;
    let mut parts = after_key.splitn(3, |byte| *byte == b'"');
    let (colon, name, _rest) = (parts.next()?, parts.next()?, parts.next()?);
    std::str::from_utf8(name).ok().filter(|name| colon.trim_ascii() == b":" && !name.is_empty())
}

/// `None` for an event beyond the twelve.
fn identify(payload: Value, arguments: &Arguments) -> Result<Option<Event>, String> {
    if !payload.is_object() {
        return Err("the event is not a JSON object".to_owned());
    }
    let name = payload.get("hook_event_name").and_then(Value::as_str).filter(|name| !name.is_empty());
    let name = name.or(arguments.event.as_deref()).ok_or("the event has no `hook_event_name`")?;
    failsafe::learn_event(name);
    Ok(EventKind::named(name).map(|kind| Event::new(kind, payload)))
}

fn answer(event: &Event, arguments: &Arguments) -> Result<Option<Value>, String> {
    let cwd = event.cwd().map(PathBuf::from).filter(|cwd| cwd.is_absolute() && cwd.is_dir());
    let locations =
        Locations::for_hook(&arguments.policies, &cwd.or_else(|| std::env::current_dir().ok()).unwrap_or_default());
    let state = store::state_dir().ok();
    let loaded = load::for_event(&locations, state.as_deref());
    if event.payload.get("capt_hook_probe") == Some(&true.into())
        && std::env::var_os("CAPT_HOOK_PROBE").is_some_and(|set| set == "1")
    {
        return probe(event, arguments, loaded.as_ref()).map(Some);
    }
    let mut decision = match &loaded {
        Some(loaded) => decide::decide(event, loaded, &locations)?,
        None => Decision::default(),
    };
    if matches!(event.kind, EventKind::SessionStart | EventKind::UserPromptSubmit) {
        decision.reply.notices.extend(arguments.complaint());
    }
    decide::record(event, &decision, &locations);
    Ok(decision.reply.to_json(event.kind))
}

/// What `doctor` asks of each hook line.
fn probe(event: &Event, arguments: &Arguments, loaded: Option<&Loaded>) -> Result<Value, String> {
    let graph = loaded.map(|loaded| Graph::open(loaded.graph_bytes())).transpose()?;
    let mut probe = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "event": event.kind.name(),
        "files": graph.iter().flat_map(|graph| &graph.files).filter(|file| !file.starts_with(crate::compile::BUILT_IN)).collect::<Vec<_>>(),
        "hooks": graph.as_ref().map_or(0, |graph| graph.hooks.ids().len()),
    });
    let problem = loaded
        .and_then(|loaded| loaded.trouble.as_ref())
        .map(|trouble| trouble.summary.clone())
        .or(arguments.complaint());
    probe
        .as_object_mut()
        .into_iter()
        .zip(problem)
        .for_each(|(probe, problem)| _ = probe.insert("problem".into(), problem.into()));
    Ok(json!({ "probe": probe }))
}
