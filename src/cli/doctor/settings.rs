//! What, outside our lines, decides whether a client runs them.

use super::report::{Area, Finding, Report, sentence};
use super::setup::Setup;
use crate::client::claude::settings::SKILL_COMMAND;
use crate::client::claude::settings::version::{FAILS_CLOSED, READS_ARGS, REPORTS_SKILL_COMMANDS, Version};
use crate::client::installation::clients;
use crate::client::installation::layout::{Obstacle, ObstacleKind};
use crate::client::installation::survey::Stray;

pub fn check(setup: &Setup, report: &mut Report) {
    let client = setup.client().title();
    for file in &setup.survey.files {
        if let Err(error) = &file.contents {
            let fix = format!("Correct the file: {client} skips all of it, hooks included.");
            let finding = Finding::failure(Area::Settings, sentence(&format!("it {error}")), fix);
            report.add(setup.in_file(finding, &file.location.path));
        }
    }
    for obstacle in clients::obstacles(&setup.survey, setup.places) {
        report.add(setup.in_file(finding_for(&obstacle), &obstacle.file));
    }
    for Stray { location, key, meant } in &setup.survey.strays {
        let finding = match meant {
            Some(slot) => {
                let fix = setup.file_fix(location, &format!("Spell it \"{}\"", slot.key));
                Finding::failure(Area::Wiring, format!("capt-hook is not run on \"{key}\": capitals count."), fix)
            }
            None => {
                let message = format!("capt-hook does nothing on an event named \"{key}\".");
                Finding::warning(Area::Wiring, message, "Correct the name, or remove it.")
            }
        };
        report.add(setup.in_file(finding, &location.path));
    }
}

pub fn finding_for(obstacle: &Obstacle) -> Finding {
    let Obstacle { kind, message, fix, .. } = obstacle;
    match kind {
        ObstacleKind::Off => Finding::failure(Area::Settings, message, fix),
        ObstacleKind::Lesser => Finding::warning(Area::Settings, message, fix),
        ObstacleKind::Untrusted => Finding::warning(Area::Trust, message, fix),
    }
}

pub fn check_claude_code(version: Version, setup: &Setup, report: &mut Report) {
    let lines = &setup.survey.lines;
    let fix = format!("Update Claude Code to {REPORTS_SKILL_COMMANDS} or later.");
    let finding = if version < READS_ARGS && lines.iter().any(|wired| !wired.line.uses_shell) {
        Finding::failure(Area::Client, format!("Claude Code {version} drops `args`, so the lines cannot work."), fix)
    } else if version < FAILS_CLOSED {
        let message = format!(
            "Claude Code {version} lets a call through when capt-hook is missing or killed. The oldest version that \
             blocks it is {FAILS_CLOSED}."
        );
        Finding::warning(Area::Client, message, fix)
    } else if version < REPORTS_SKILL_COMMANDS {
        let has_key = lines.iter().any(|wired| wired.slot == SKILL_COMMAND);
        let dialog = if has_key { ", and warns at every start about the line for them" } else { "" };
        Finding::warning(
            Area::Client,
            format!("Claude Code {version} does not report the commands in skills{dialog}."),
            fix,
        )
    } else {
        Finding::ok(Area::Client, format!("Claude Code {version}."))
    };
    report.add(finding.of(setup.client()));
}
