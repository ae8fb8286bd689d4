//! `capt-hook replay`: what the policies would have done to past sessions.

mod past;
mod report;
mod sessions;

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde::Serialize;
use serde_json::json;

use super::check::Sound;
use crate::client::claude::transcript::RecordedCall;
use crate::eval::{self, Evaluator, Options};
use crate::event::{Event, EventKind};
use crate::graph::Graph;
use crate::load::Locations;
use crate::ticket::MemoryLedger;
use past::{MOST_REMEMBERED, Machine, Past};
use report::Report;

const PASS: &str = "pass";

/// Run the policies over past sessions, and list what they would have done
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  capt-hook replay\n  capt-hook replay --policies draft/ --against policies/\n  capt-hook replay session.jsonl --json"
)]
pub struct Args {
    /// Transcripts, or folders of them [default: this project's past sessions]
    #[arg(value_name = "TRANSCRIPT")]
    transcripts: Vec<PathBuf>,
    /// A policy file or folder, in place of the project's `policies/` (repeatable)
    #[arg(long, value_name = "PATH")]
    policies: Vec<PathBuf>,
    /// Show only the decisions that differ from these policies' (repeatable)
    #[arg(long, value_name = "PATH")]
    against: Vec<PathBuf>,
    /// Print one JSON object for each decision, and then the totals
    #[arg(long)]
    json: bool,
}

/// What one set of policies would have done to one call.
#[derive(Serialize)]
struct Outcome {
    decision: &'static str,
    hooks: Vec<String>,
    /// What a replay cannot know, where it might have mattered.
    unknown: Vec<String>,
}

/// One set of policies, and the tickets that it has minted in the session being replayed.
struct Player<'p> {
    graph: Graph<'p>,
    ledger: RefCell<MemoryLedger>,
    /// Digests of the session's calls that passed on their own merits, since an agent repeats itself a great deal.
    passed: RefCell<HashSet<u128>>,
}

pub fn run(args: Args) -> miette::Result<ExitCode> {
    let locations = super::wired::locations(&args.policies);
    let ours = Sound::load(&locations)?;
    let theirs = (!args.against.is_empty()).then(|| Sound::load(&Locations::for_command(&args.against))).transpose()?;
    let transcripts = sessions::find(&args.transcripts, &locations.project)?;
    let (ours, theirs) = (Player::new(&ours)?, theirs.as_ref().map(Player::new).transpose()?);
    let machine = Machine::new();
    let mut report = Report::new(args.json, theirs.is_some(), &transcripts);
    for transcript in &transcripts {
        [Some(&ours), theirs.as_ref()]
            .into_iter()
            .flatten()
            .for_each(|player| _ = (player.ledger.take(), player.passed.take()));
        let mut project = None;
        sessions::each_call(transcript, &mut |call, is_root| {
            let project: &String = project.get_or_insert_with(|| project_of(&call, &locations.project));
            let event = event_of(&call, transcript);
            let play =
                |player: &Player| player.play(&event, &Past::new(&machine, project, transcript, &call, &player.ledger));
            let (outcome, other) = (play(&ours)?, theirs.as_ref().map(play).transpose()?);
            report.call(transcript, &call, is_root, &event, &outcome, other.as_ref())
        })?;
        report.finish_session(transcript);
    }
    report.totals(&ours.graph)?;
    Ok(ExitCode::SUCCESS)
}

/// A session that ran somewhere else is judged as if the policies were in the folder where it started.
fn project_of(first: &RecordedCall, ours: &Path) -> String {
    let is_ours = first.cwd.is_empty() || Path::new(&first.cwd).starts_with(ours);
    if is_ours { ours.to_string_lossy().into_owned() } else { first.cwd.clone() }
}

fn event_of(call: &RecordedCall, transcript: &Path) -> Event {
    let session =
        Some(call.session_id.as_str()).filter(|id| !id.is_empty()).or_else(|| transcript.file_stem()?.to_str());
    let payload = json!({
        "hook_event_name": EventKind::PreToolUse.name(),
        "session_id": session,
        "agent_id": call.agent,
        "cwd": call.cwd,
        "tool_name": call.tool,
        "tool_input": call.input,
        "tool_use_id": call.id,
    });
    Event::new(EventKind::PreToolUse, payload)
}

impl<'p> Player<'p> {
    fn new(policies: &'p Sound) -> miette::Result<Self> {
        Ok(Self { graph: policies.graph()?, ledger: RefCell::default(), passed: RefCell::default() })
    }

    fn play(&self, event: &Event, past: &Past) -> miette::Result<Outcome> {
        let call = json!([event.tool(), event.raw_input(), event.cwd(), event.subagent()]);
        let digest = xxhash_rust::xxh3::xxh3_128(call.to_string().as_bytes());
        let mut passed = self.passed.borrow_mut();
        if passed.contains(&digest) {
            return Ok(Outcome { decision: PASS, hooks: Vec::new(), unknown: Vec::new() });
        }
        let evaluator = Evaluator::new(&self.graph, event, past, Options::default());
        let decision = eval::settle(&evaluator, past).map_err(miette::Report::msg)?;
        let outcome =
            Outcome { decision: decision.word().unwrap_or(PASS), hooks: decision.fired, unknown: past.unknown.take() };
        if outcome.decision == PASS
            && outcome.unknown.is_empty()
            && !past.looked_back.get()
            && passed.len() < MOST_REMEMBERED
        {
            passed.insert(digest);
        }
        Ok(outcome)
    }
}
