//! `capt-hook init`.

mod lines;
mod plan;
mod policies;

use std::process::ExitCode;

use miette::miette;

use self::lines::Target;
use self::plan::{Plan, say};
use super::wired;
use crate::client::installation::clients;
use crate::client::installation::layout::{Layout, Location, Scope};
use crate::client::installation::places::{Places, real_path};
use crate::event::Client;

const EXAMPLES: &str = "\
Examples:
  capt-hook init                  guard this project
  capt-hook init --client codex   the same policies, for Codex too
  capt-hook init --user           guard every project with your own policies
  capt-hook init --local          guard this project for yourself only
  capt-hook init --dry-run        show what would change
  capt-hook init --remove         take the hook lines out again";

/// Write a starter policy and wire a coding agent to run it
///
/// Everything else in the settings file is kept. Run it again to repair the hook lines.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The coding agent to wire
    #[arg(long, value_parser = wired::client_parser(), default_value = "claude")]
    client: Client,
    /// Wire your own settings, with policies in ~/.claude/policies, in place of the project's
    #[arg(long)]
    user: bool,
    /// Wire .claude/settings.local.json, which is not committed, with the binary's full path
    #[arg(long, conflicts_with = "user")]
    local: bool,
    /// What a teammate who lacks capt-hook is told to run
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["user", "local", "remove"])]
    install_command: Option<String>,
    /// Say what would change, print the settings as they would be, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Take capt-hook's lines out of the settings; policies and tickets stay
    #[arg(long)]
    remove: bool,
}

pub fn run(args: Args) -> miette::Result<ExitCode> {
    let places = wired::places()?;
    let layout = clients::layout(args.client, &places);
    let location = choose_file(&args, &layout, &places)?;
    let trust_step = layout.trust_step.filter(|_| location.scope != Scope::User || args.client == Client::Codex);
    let target = Target::read(layout, location.clone(), &places)?;
    let plan = if args.remove { target.unwire()? } else { target.wire(args.install_command.clone())? };

    plan.refuse_read_only(&places)?;
    if plan.changes.is_empty() {
        let state = if args.remove { "has no line to remove" } else { "is already wired" };
        say(&format!("Nothing to do: {} {state}.", places.show(&location.path)))?;
    } else if args.dry_run {
        plan.describe(&location.path, &places)?;
    } else {
        plan.carry_out(&places)?;
    }
    say_what_follows(&args, &plan, trust_step)?;
    Ok(ExitCode::SUCCESS)
}

fn choose_file(args: &Args, layout: &Layout, places: &Places) -> miette::Result<Location> {
    let scope = if args.user {
        Scope::User
    } else if args.local {
        Scope::Local
    } else {
        Scope::Project
    };
    let Some(location) = layout.file_for(scope) else {
        return Err(miette!("{} has no uncommitted settings for a project. Use --user.", args.client.title()));
    };
    let is_users_file =
        layout.file_for(Scope::User).is_some_and(|user| real_path(&user.path) == real_path(&location.path));
    if scope != Scope::User && (is_users_file || places.project == places.home) {
        return Err(miette!("The settings here apply to every project. Go to a project, or add --user."));
    }
    Ok(location.clone())
}

fn say_what_follows(args: &Args, plan: &Plan, trust_step: Option<&str>) -> miette::Result<()> {
    for note in &plan.notes {
        say(note)?;
    }
    if plan.changes.is_empty() || args.dry_run {
        return Ok(());
    }
    if args.remove {
        return say("A session that is open may keep the guard until it ends.");
    }
    match trust_step {
        Some(step) => say(&format!("Next: {step} Then run `capt-hook doctor`.")),
        None => say(&format!("Next: run `capt-hook doctor`, then start a new {} session.", args.client.title())),
    }
}
