//! `capt-hook doctor`.

mod canary;
mod lines;
mod policies;
mod report;
mod services;
mod settings;

use std::path::PathBuf;
use std::process::ExitCode;

use self::report::{Area, Finding, Report};
use self::settings::{Setup, Wired};
use super::output;
use crate::client::claude::settings::Places;
use crate::event::EventKind;

const EXAMPLES: &str = "\
Examples:
  capt-hook doctor
  capt-hook doctor --json";

#[cfg(target_os = "macos")]
const MANAGED_FOLDER: &str = "/Library/Application Support/ClaudeCode";
#[cfg(not(target_os = "macos"))]
const MANAGED_FOLDER: &str = "/etc/claude-code";

/// Check that the guard is really on, and say how to fix what is not
///
/// Runs capt-hook's own lines in Claude Code's settings on harmless events. Exits 1 when a guard is off.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The folder that holds an administrator's managed-settings.json
    #[arg(long, value_name = "FOLDER", default_value = MANAGED_FOLDER)]
    managed_settings: PathBuf,
}

pub fn run(args: Args) -> miette::Result<ExitCode> {
    let mut report = Report::default();
    let setup = Setup::read(Places::find().map_err(miette::Report::msg)?, &args.managed_settings, &mut report);

    let mut judges = Vec::new();
    for lines in setup.lines.chunk_by(|one, other| one.policies == other.policies) {
        let needs = policies::check(lines, &setup, &mut report);
        let matters = |event| event == EventKind::PreToolUse || needs.events.contains(&event);
        lines::check(lines, &matters, &mut report);
        canary::check(lines, !needs.are_broken, &setup, &mut report);
        judges.extend(needs.judge);
    }
    check_that_policies_are_wired(&setup, &mut report);
    services::check(&setup, &judges, &mut report);

    output::print(&if args.json { report.as_json()? } else { report.as_text() })?;
    Ok(if report.is_healthy() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn check_that_policies_are_wired(setup: &Setup, report: &mut Report) {
    let folder = setup.places.resolve(crate::client::claude::settings::POLICIES);
    let reads_folder = |wired: &Wired| wired.policies.iter().any(|path| path.starts_with(&folder));
    if setup.lines.is_empty() {
        let fix = "Run `capt-hook init`, or `capt-hook init --user` to guard every project.";
        report.add(Finding::failure(Area::Wiring, "No usable settings file runs capt-hook.", fix));
    } else if super::init::holds_policies(&folder) && !setup.lines.iter().any(reads_folder) {
        let message = "No hook line loads this project's policies/.";
        report.add(Finding::failure(Area::Wiring, message, "Run `capt-hook init`."));
    }
}
