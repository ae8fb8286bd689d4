//! `capt-hook replay`: what the policies would have done to past sessions.

mod outcome;
mod past;
mod player;
mod progress;
mod report;
mod repository;
mod transcripts;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::check::Sound;
use super::wired;
use crate::event::Client;
use crate::load::Locations;
use past::Machine;
use player::Player;
use report::{Format, Report};

const REPLAYED: [Client; 4] = [Client::Claude, Client::Codex, Client::Gemini, Client::Copilot];

/// Run the policies over past sessions, and list what they would have done
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  capt-hook replay\n  capt-hook replay --policies draft/ --against policies/\n  capt-hook replay session.jsonl --json\n  capt-hook replay --client codex"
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
    /// The coding agent whose sessions these are
    #[arg(long, value_name = "NAME", default_value = "claude", value_parser = REPLAYED.map(Client::name))]
    client: String,
    /// Print one JSON object for each decision, and then the totals
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> miette::Result<ExitCode> {
    let sets = wired::policy_sets(&args.policies);
    let our_policies = sets.iter().map(|set| Sound::load(&set.locations)).collect::<Result<Vec<_>, _>>()?;
    let their_policies = match args.against.as_slice() {
        [] => None,
        paths => Some([Sound::load(&Locations::for_command(paths))?]),
    };
    let our_project = Locations::for_command(&args.policies).project;
    let client = Client::named(&args.client).unwrap_or_default();
    let transcripts = transcripts::find(&args.transcripts, client, &our_project)?;
    let mut ours = Player::new(&our_policies)?;
    let mut theirs = their_policies.as_ref().map(|sets| Player::new(sets)).transpose()?;
    let machine = Machine::new();
    let mut report = Report::new(if args.json { Format::Json } else { Format::Text }, &transcripts);
    for transcript in &transcripts {
        let mut project = None;
        client.replay(transcript, &mut |call| {
            let project: &String = project.get_or_insert_with(|| project_of(call.cwd(), &our_project));
            let outcome = ours.play(call, project, &machine)?;
            let other = theirs.as_mut().map(|theirs| theirs.play(call, project, &machine)).transpose()?;
            report.call(call, &outcome, other.as_ref())
        })?;
        ours.end_session();
        if let Some(theirs) = &mut theirs {
            theirs.end_session();
        }
        report.end_session(transcript);
    }
    report.totals(&ours.graphs, if theirs.is_some() { "decided differently" } else { "listed" })?;
    Ok(ExitCode::SUCCESS)
}

/// A session that ran somewhere else is judged as if the policies were in the folder where it started.
fn project_of(first_cwd: &str, ours: &Path) -> String {
    let is_ours = first_cwd.is_empty() || Path::new(first_cwd).starts_with(ours);
    if is_ours { ours.to_string_lossy().into_owned() } else { first_cwd.to_owned() }
}
