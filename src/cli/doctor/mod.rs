//! `capt-hook doctor`.

mod canary;
mod copilot;
mod lines;
mod policies;
mod report;
mod services;
mod settings;
mod setup;

use std::path::PathBuf;
use std::process::ExitCode;

use self::report::{Area, Finding, Report};
use self::setup::Setup;
use super::{output, wired};
use crate::client::claude::settings::version::{REPORTS_SKILL_COMMANDS, Version};
use crate::client::claude::settings::{MANAGED_FOLDER, SKILL_COMMAND};
use crate::client::installation::clients;
use crate::client::installation::layout::Scope;
use crate::client::installation::places::{POLICIES, Places};
use crate::client::installation::survey::{Survey, Wired};
use crate::event::Client;
use crate::load;

const EXAMPLES: &str = "\
Examples:
  capt-hook doctor
  capt-hook doctor --client codex --json";

/// Check that the guard is really on, and say how to fix what is not
///
/// Runs capt-hook's own lines in each client's settings on harmless events. Exits 1 when a guard is off.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Check only this coding agent [default: every one that is wired]
    #[arg(long, value_parser = wired::client_parser())]
    client: Option<Client>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The folder that holds an administrator's managed-settings.json for Claude Code
    #[arg(long, value_name = "FOLDER", default_value = MANAGED_FOLDER)]
    managed_settings: PathBuf,
}

pub fn run(args: Args) -> miette::Result<ExitCode> {
    let places = Places { managed: Some(args.managed_settings), ..wired::places()? };
    let mut report = Report::default();
    let mut surveys = clients::survey_all(&places);
    let mut chosen: Vec<_> = match args.client {
        Some(client) => vec![client],
        None => surveys.iter().filter(|survey| survey.is_meant()).map(|survey| survey.layout.client).collect(),
    };
    if chosen.is_empty() {
        chosen.push(Client::Claude);
    }
    copilot::check_borrowed_lines(&surveys, &mut chosen, &places, &mut report);
    surveys.retain(|survey| chosen.contains(&survey.layout.client));
    for survey in surveys {
        check_client(survey, &places, &mut report);
    }
    output::print(&if args.json { report.as_json()? } else { report.as_text() })?;
    Ok(if report.is_healthy() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn check_client(survey: Survey, places: &Places, report: &mut Report) {
    let setup = Setup::new(survey, places);
    settings::check(&setup, report);

    let mut slots = setup.hook_format().map(|format| format.slots.clone()).unwrap_or_default();
    if setup.client() == Client::Claude
        && let Some(version) = Version::installed()
    {
        settings::check_claude_code(version, &setup, report);
        slots.retain(|slot| *slot != SKILL_COMMAND || version >= REPORTS_SKILL_COMMANDS);
    }
    let mut summaries = Vec::new();
    for lines in setup.survey.lines.chunk_by(|one, other| one.policies == other.policies) {
        let summary = policies::check(lines, &setup, report);
        lines::check(lines, &slots, &summary.events, &setup, report);
        canary::check(lines, &summary, &setup, report);
        summaries.push(summary);
    }
    policies::suggest_recommended(&summaries, report);
    check_that_policies_are_wired(&setup, report);
    services::check(&setup, &summaries, report);
}

fn check_that_policies_are_wired(setup: &Setup, report: &mut Report) {
    let folder = setup.places.resolve(POLICIES);
    let reads_folder = |wired: &Wired| wired.policies.iter().any(|path| path.starts_with(&folder));
    let init = setup.init_command(Scope::Project);
    let finding = if setup.survey.lines.is_empty() {
        let message = format!("No usable settings file runs capt-hook in {}.", setup.client().title());
        let fix = format!("Run {init}, or {} to guard every project.", setup.init_command(Scope::User));
        Finding::failure(Area::Wiring, message, fix)
    } else if load::holds_a_policy(&folder) && !setup.survey.lines.iter().any(reads_folder) {
        let message = format!("No hook line of {} loads this project's policies/.", setup.client().title());
        Finding::failure(Area::Wiring, message, format!("Run {init}."))
    } else {
        return;
    };
    report.add(finding.of(setup.client()));
}
