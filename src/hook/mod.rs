//! `capt-hook run`: one event on stdin, one JSON object or nothing on stdout.

mod broken;
mod decide;
pub mod failsafe;
mod input;
pub mod live;
mod owner;
mod probe;

use std::error::Error;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use serde_json::Value;

pub use crate::client::Arguments;

use crate::client::installation::layout::Scope;
use crate::client::{claude, copilot};
use crate::eval::Decision;
use crate::event::{Client, Event, EventKind};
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

    let start = client.start_folder(&payload);
    let lines: Vec<LoadedLine> = policies_of_lines(arguments, client, &start)
        .iter()
        .map(|policies| LoadedLine::load(arguments, policies, &start))
        .collect();
    // The process is about to end, which unmaps their graphs sooner than dropping them would.
    let lines = ManuallyDrop::new(lines);
    if probe::is_asked(&payload) {
        return Ok(Some(probe::answer(blank.kind, arguments, lines.first().and_then(|line| line.loaded.as_ref()))?));
    }

    let mut parts = client.decode(&name, payload)?;
    let mut decisions = Vec::new();
    for line in lines.iter() {
        for part in &mut parts {
            line.add_facts(part)?;
            decisions.push(line.judge(part)?);
        }
    }
    let whole = decisions.into_iter().reduce(Decision::merged);
    Ok(parts.first().zip(whole).and_then(|(event, whole)| client.encode(event, &whole.reply)))
}

/// The `--policies` of this line or, when its arguments were dropped, of each line that it may be.
fn policies_of_lines(arguments: &Arguments, client: Client, start: &Path) -> Vec<Vec<PathBuf>> {
    if !arguments.were_dropped {
        return vec![arguments.policies.clone()];
    }
    let project = load::project_root(start);
    if client == Client::Copilot && copilot::settings::is_wired(&project) {
        // Its own line loads the same policies, and no hook should run twice.
        return Vec::new();
    }
    let in_project = claude::settings::policies_in_arguments(&project, &[]);
    if client != Client::Cursor {
        return vec![in_project];
    }
    // Cursor runs the user's lines too. They are judged apart, so that a project cannot override them.
    let all = claude::settings::policies_in_arguments(&project, &[Scope::User]);
    let default_folder = project.join("policies");
    let (projects, users): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|path| in_project.contains(path) || *path == default_folder);
    if projects.is_empty() || users.is_empty() { vec![[projects, users].concat()] } else { vec![projects, users] }
}

/// A hook line, with the policies that it loaded.
struct LoadedLine<'l> {
    arguments: &'l Arguments,
    locations: Locations,
    loaded: Option<Loaded>,
}

impl<'l> LoadedLine<'l> {
    fn load(arguments: &'l Arguments, policies: &[PathBuf], start: &Path) -> Self {
        let locations = Locations::for_hook(policies, start);
        let loaded = load::for_event(&locations, store::state_dir().ok().as_deref());
        Self { arguments, locations, loaded }
    }

    /// Only the running line knows whether the settings on disk would still start it.
    fn add_facts(&self, event: &mut Event) -> Result<(), String> {
        let Some(loaded) = self.loaded.as_ref().filter(|_| event.kind == EventKind::ConfigChange) else {
            return Ok(());
        };
        let graph = Graph::open(loaded.graph_bytes())?;
        let used: Vec<EventKind> = graph.hooks.all()?.iter().flat_map(|hook| hook.on.iter().copied()).collect();
        let project = load::named_project().unwrap_or_else(|| self.locations.project.clone());
        if let Some(how) = claude::settings::silenced(&project, &self.arguments.policies, &used) {
            event.set("silences", how);
        }
        Ok(())
    }

    fn judge(&self, event: &Event) -> Result<Decision, String> {
        let mut decision = match &self.loaded {
            Some(loaded) => decide::judge_live(event, loaded, &self.locations)?,
            None => Decision::default(),
        };
        if matches!(event.kind, EventKind::SessionStart | EventKind::UserPromptSubmit) {
            decision.reply.notices.extend(self.arguments.complaint());
        }
        // Before logging, so that the log has what the client is told.
        decision.reply.fit_to(event);
        decide::record(event, &decision, &self.locations);
        if event.client == Client::Claude {
            claude::notices::add_to(&mut decision.reply, event);
        }
        Ok(decision)
    }
}
