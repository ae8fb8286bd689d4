//! The policies that a set of hook lines loads.

use super::report::{Area, Finding, Report, sentence};
use super::setup::Setup;
use crate::cli::output::count;
use crate::cli::wired::loaded_by;
use crate::client::installation::survey::Wired;
use crate::compile::{BUILT_IN, Severity};
use crate::event::EventKind;
use crate::graph::Graph;
use crate::load::report::{Problem, problems};
use crate::load::{self, Listing};
use crate::shell::quote;
use crate::syntax::judge::JudgeSettings;

/// What the other checks need to know of one set of policies.
#[derive(Default)]
pub struct Summary {
    /// The fault is in the report already, so the lines need not repeat it.
    pub are_broken: bool,
    pub events: Vec<EventKind>,
    /// Set when some rule asks the judge.
    pub judge: Option<JudgeSettings>,
    hooks: usize,
    shown: String,
    covers_every_project: bool,
    has_safety: bool,
    has_recommended: bool,
}

/// `lines` load the same policies.
pub fn check(lines: &[Wired], setup: &Setup, report: &mut Report) -> Summary {
    let Some(wired) = lines.first() else { return Summary::default() };
    if wired.has_unknown_policies() {
        let message = "A --policies path is known only when the line runs, so it was not checked.";
        report
            .add(setup.in_file(Finding::warning(Area::Policies, message, "Write the path out."), &wired.location.path));
        return Summary::default();
    }
    let broken = Summary { are_broken: true, ..Summary::default() };
    let locations = loaded_by(wired, setup.places);
    if let Some(missing) = locations.paths.iter().find(|path| !path.exists()) {
        let fix = setup.fix(wired, "Restore it, correct the path");
        report.add(Finding::failure(Area::Policies, "It does not exist.", fix).in_file(setup.places.show(missing)));
        return broken;
    }

    let listing = Listing::read(&locations);
    for (path, why) in listing.misnamed() {
        let finding = Finding::warning(Area::Policies, sentence(why), "Rename or move it, if it is a policy.");
        report.add(finding.in_file(setup.places.show(path)));
    }
    let compiled = load::compile_listing(&listing);
    let problems = problems(&listing, &compiled);
    for problem in &problems {
        report.add(finding_for(problem));
    }
    let is_sound = problems.iter().all(|problem| problem.severity != Severity::Error);
    let Some(bytes) = compiled.graph.as_deref().filter(|_| is_sound) else { return broken };

    let shown = locations.paths.iter().map(|path| setup.places.show(path)).collect::<Vec<_>>().join(", ");
    match summarize(bytes) {
        Ok(Summary { hooks: 0, .. }) => {
            let fix = "Add a policy, such as a .toml file with: use = \"recommended\"";
            report.add(
                Finding::failure(Area::Policies, "There are no hooks here, so nothing is guarded.", fix).in_file(shown),
            );
            broken
        }
        Ok(summary) => {
            let message = format!("{} from {}.", count(summary.hooks, "hook"), count(listing.sources.len(), "file"));
            report.add(Finding::ok(Area::Policies, message).in_file(&shown));
            Summary { shown, covers_every_project: wired.location.scope.covers_every_project(), ..summary }
        }
        Err(cause) => {
            report.add(Finding::failure(Area::Policies, sentence(&cause), "Install capt-hook again.").in_file(shown));
            broken
        }
    }
}

fn summarize(bytes: &[u8]) -> Result<Summary, String> {
    let graph = Graph::open(bytes)?;
    let hooks = graph.hooks.all()?;
    let asks_judge = graph.kinds.all()?.iter().flat_map(|kind| &kind.rules).any(|rule| rule.asks_judge);
    let has_pack = |name: &str| graph.files.contains(&format!("{BUILT_IN}{name}.toml").as_str());
    Ok(Summary {
        hooks: hooks.len(),
        events: hooks.iter().flat_map(|hook| hook.on.clone()).collect(),
        judge: asks_judge.then(|| graph.settings.judge.clone()),
        has_safety: has_pack("safety"),
        has_recommended: has_pack("recommended"),
        ..Summary::default()
    })
}

/// Nothing lifts the blocks of `safety` by itself, and of several lines the strictest wins.
pub fn suggest_recommended(summaries: &[Summary], report: &mut Report) {
    let with_a_way_through = summaries.iter().find(|summary| summary.has_recommended);
    for hard in summaries.iter().filter(|summary| summary.has_safety && !summary.has_recommended) {
        let finding = match with_a_way_through {
            Some(other) => {
                let reach = if hard.covers_every_project { " in every project" } else { "" };
                let message = format!(
                    "`safety` blocks here{reach} even when you ask or confirm, which overrules `recommended` in {}.",
                    other.shown
                );
                Finding::warning(
                    Area::Policies,
                    message,
                    "If you do not mean that, write use = \"recommended\" here too.",
                )
            }
            None => {
                let message = "Nothing lifts the blocks of `safety`. With use = \"recommended\", your own word does, \
                               and databases, infrastructure and secrets are guarded too.";
                Finding::ok(Area::Policies, message)
            }
        };
        report.add(finding.in_file(&hard.shown));
    }
}

fn finding_for(problem: &Problem) -> Finding {
    let place = problem.line.map_or_else(|| problem.file.clone(), |line| format!("{}:{line}", problem.file));
    let see_it = || format!("Correct the file. `capt-hook check {}` shows the place.", quote(&problem.file));
    let finding = Finding::warning(
        Area::Policies,
        sentence(&problem.message),
        problem.help.as_deref().map_or_else(see_it, sentence),
    );
    finding.in_file(place).fatal_if(problem.severity == Severity::Error)
}
