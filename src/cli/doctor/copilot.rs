//! Copilot CLI also runs a project's lines for Claude Code, through a shell and without their `args`.

use super::report::{Area, Finding, Report};
use super::settings::finding_for;
use crate::client::copilot;
use crate::client::installation::places::Places;
use crate::client::installation::survey::Survey;
use crate::event::Client;
use crate::shell::quote;

/// Where those are all that Copilot has, they are checked in its place.
pub fn check_borrowed_lines(surveys: &[Survey], chosen: &mut Vec<Client>, places: &Places, report: &mut Report) {
    let survey_of = |client| surveys.iter().find(|survey| survey.layout.client == client);
    let (Some(claude), Some(own)) = (survey_of(Client::Claude), survey_of(Client::Copilot)) else { return };
    let is_chosen = chosen.contains(&Client::Copilot);
    if !is_chosen && which::which("copilot").is_err() {
        return;
    }
    let mut borrowed = claude.lines.iter().filter(|wired| !wired.location.scope.covers_every_project());
    if let Some(wired) =
        borrowed.find(|wired| !wired.line.uses_shell && quote(&wired.line.program) != wired.line.program)
    {
        let message =
            "Copilot CLI runs this line through a shell, which misreads the binary's path, and denies every call.";
        let finding = Finding::warning(Area::Wiring, message, "Put capt-hook on PATH, and run `capt-hook init` again.");
        report.add(finding.fatal_if(is_chosen).in_file(places.show(&wired.location.path)).of(Client::Copilot));
    }
    if is_chosen && !own.is_meant() && claude.has_project_lines() {
        *chosen = vec![Client::Claude];
        report.add(
            Finding::ok(Area::Wiring, "Copilot CLI runs the project's lines for Claude Code.").of(Client::Copilot),
        );
        for obstacle in copilot::settings::obstacles(claude, places) {
            report.add(finding_for(&obstacle).in_file(places.show(&obstacle.file)).of(Client::Copilot));
        }
    }
}
