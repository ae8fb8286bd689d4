//! The policies that a set of hook lines loads.

use super::report::{Area, Finding, Report, sentence};
use super::settings::{Setup, Wired};
use crate::cli::output::count;
use crate::compile::Severity;
use crate::event::EventKind;
use crate::graph::Graph;
use crate::load::report::{Problem, problems};
use crate::load::{self, Listing, Locations};
use crate::shell::quote;
use crate::syntax::judge::JudgeSettings;

/// What the policies need from the rest of the setup.
#[derive(Default)]
pub struct Needs {
    /// A fault in the policies is in the report already, so the lines need not repeat it.
    pub are_broken: bool,
    pub events: Vec<EventKind>,
    /// Set when some rule asks the judge.
    pub judge: Option<JudgeSettings>,
}

/// `lines` load the same policies.
pub fn check(lines: &[Wired], setup: &Setup, report: &mut Report) -> Needs {
    let Some(wired) = lines.first() else { return Needs::default() };
    let broken = Needs { are_broken: true, ..Needs::default() };
    let shown = wired.policies.iter().map(|path| setup.places.show(path)).collect::<Vec<_>>().join(", ");
    if wired.line.policies.iter().any(String::is_empty) {
        let message = "A --policies path is known only when the line runs, so it was not checked.";
        report.add(Finding::warning(Area::Policies, message, "Write the path out.").in_file(&wired.file));
        return Needs::default();
    }
    if let Some(missing) = wired.policies.iter().find(|path| !path.exists()) {
        let fix = wired.fix("Restore it, correct the path");
        report.add(Finding::failure(Area::Policies, "It does not exist.", fix).in_file(setup.places.show(missing)));
        return broken;
    }

    let locations = Locations { project: setup.places.project.clone(), paths: wired.policies.clone(), required: true };
    let listing = Listing::read(&locations);
    for (path, why) in listing.misnamed() {
        let finding = Finding::warning(Area::Policies, sentence(why), "Rename or move it, if it is a policy.");
        report.add(finding.in_file(setup.places.show(path)));
    }
    let compiled = load::compile_listing(&listing);
    let problems = problems(&listing, &compiled);
    problems.iter().for_each(|problem| report.add(finding_for(problem)));
    let is_sound = problems.iter().all(|problem| problem.severity != Severity::Error);
    let Some(bytes) = compiled.graph.as_deref().filter(|_| is_sound) else { return broken };

    let (finding, needs) = match Graph::open(bytes).and_then(|graph| Ok((graph.hooks.ids().len(), needs_of(&graph)?))) {
        Ok((0, _)) => {
            let fix = "Add a policy, such as a .toml file with: use = [\"safety\", \"protect\"]";
            (Finding::failure(Area::Policies, "There are no hooks here, so nothing is guarded.", fix), broken)
        }
        Ok((hooks, needs)) => {
            let message = format!("{} from {}.", count(hooks, "hook"), count(listing.sources.len(), "file"));
            (Finding::ok(Area::Policies, message), needs)
        }
        Err(cause) => (Finding::failure(Area::Policies, sentence(&cause), "Install capt-hook again."), broken),
    };
    report.add(finding.in_file(shown));
    needs
}

fn needs_of(graph: &Graph) -> Result<Needs, String> {
    let asks_judge = graph.kinds.all()?.iter().flat_map(|kind| &kind.rules).any(|rule| rule.asks_judge);
    Ok(Needs {
        are_broken: false,
        events: graph.hooks.all()?.iter().flat_map(|hook| hook.on.clone()).collect(),
        judge: asks_judge.then(|| graph.settings.judge.clone()),
    })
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
