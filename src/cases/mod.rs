//! `[[test]]` cases and `examples`, run by the live evaluator against a made-up world.

mod disk;
mod event;
mod expect;
mod script;
mod setup;
mod world;

use std::collections::BTreeSet;
use std::path::Path;

use crate::compile::Unit;
use crate::eval::{self, Evaluator, Matched, Options, Step};
use crate::event::Event;
use crate::graph::{Graph, Hook, Origin};
use crate::load::{self, Locations};
use crate::syntax::case::Case;
pub use world::World;

pub struct CaseResult {
    pub name: String,
    pub origin: Origin,
    pub failure: Option<Failure>,
}

pub struct Failure {
    /// The step that failed.
    pub origin: Origin,
    pub expected: String,
    pub got: String,
    pub trace: Vec<Step>,
}

#[derive(Default)]
pub struct Results {
    pub cases: Vec<CaseResult>,
    /// The hooks that some case made take effect.
    pub hooks: BTreeSet<String>,
    /// The kinds and rules that some case minted by.
    pub rules: BTreeSet<(String, String)>,
}

/// Runs the cases of every file that is not embedded.
pub fn run(graph: &Graph, units: &[Unit], locations: &Locations) -> Result<Results, String> {
    let mut results = Results::default();
    let hooks = graph.hooks.all()?;
    let uses = uses_of(units, locations);
    for (file, unit) in units.iter().enumerate().filter(|(_, unit)| !unit.embedded) {
        let path = locations.path_of(&unit.source.name);
        let mut runner = Runner {
            graph,
            unit,
            file,
            files: loaded_by(file, &uses),
            folder: path.parent().unwrap_or(&locations.project),
            results: &mut results,
        };
        for (position, written) in unit.policy.hook.positioned() {
            if let Some(hook) = hooks.iter().find(|hook| hook.name == written.name) {
                runner.examples(hook, &written.examples, &item_path("/hook", position));
            }
        }
        for (position, case) in unit.policy.test.positioned() {
            runner.case(case, &item_path("/test", position))?;
        }
    }
    Ok(results)
}

/// For each unit, the positions of the packs and files that its own `use` names.
fn uses_of(units: &[Unit], locations: &Locations) -> Vec<Vec<usize>> {
    let real_paths: Vec<_> =
        units.iter().map(|unit| locations.path_of(&unit.source.name).canonicalize().ok()).collect();
    let used_by = |unit: &Unit| {
        let mut used = unit.packs.clone();
        let files = load::files_used_by(&unit.source, locations);
        for (position, path) in real_paths.iter().enumerate() {
            if path.as_ref().is_some_and(|path| files.contains(path)) {
                used.push(position);
            }
        }
        used
    };
    units.iter().map(used_by).collect()
}

/// The file, and all that it loads through `use`.
fn loaded_by(file: usize, uses: &[Vec<usize>]) -> BTreeSet<usize> {
    let (mut loaded, mut waiting) = (BTreeSet::new(), vec![file]);
    while let Some(file) = waiting.pop() {
        if loaded.insert(file) {
            waiting.extend(uses.get(file).into_iter().flatten());
        }
    }
    loaded
}

fn item_path(list: &str, position: Option<usize>) -> String {
    position.map_or_else(|| list.to_owned(), |position| format!("{list}/{position}"))
}

struct Runner<'r> {
    graph: &'r Graph<'r>,
    unit: &'r Unit,
    file: usize,
    /// Its cases see the hooks that these files declare or override.
    files: BTreeSet<usize>,
    folder: &'r Path,
    results: &'r mut Results,
}

impl Runner<'_> {
    fn origin(&self, path: &str) -> Origin {
        Origin { file: self.file, line: self.unit.line_of(path) }
    }

    fn examples(&mut self, hook: &Hook, examples: &crate::syntax::hook::Examples, path: &str) {
        for (key, list, wanted) in [("match", &examples.matching, true), ("ignore", &examples.ignore, false)] {
            for (position, example) in list.positioned() {
                let event = event::example_event(&hook.on, example);
                let world = World::new();
                let Matched { matched, trace } = Evaluator::new(self.graph, &event, &world, TRACED).hook_matches(hook);
                let origin = self.origin(&item_path(&format!("{path}/examples/{key}"), position));
                let words = |matches: bool| if matches { "a match" } else { "no match" }.to_owned();
                if matched {
                    self.results.hooks.insert(hook.name.clone());
                }
                self.results.cases.push(CaseResult {
                    name: format!("{} must {key} {}", hook.name, event.subject()),
                    failure: (matched != wanted).then(|| Failure {
                        origin,
                        expected: words(wanted),
                        got: words(matched),
                        trace,
                    }),
                    origin,
                });
            }
        }
    }

    fn case(&mut self, case: &Case, path: &str) -> Result<(), String> {
        let later = case.then.positioned().map(|(position, step)| (item_path(&format!("{path}/then"), position), step));
        let mut world = World::new();
        let mut previous: Option<Event> = None;
        let mut failure = None;
        for (path, step) in std::iter::once((path.to_owned(), case)).chain(later) {
            let event = event::event(step, previous.as_ref(), world.next_call());
            let origin = self.origin(&path);
            failure = match setup::prepare(&mut world, step, &event, self.folder) {
                Ok(()) => self.step(step, &event, &mut world, origin)?,
                Err(got) => Some(Failure { origin, expected: "a world to run in".to_owned(), got, trace: Vec::new() }),
            };
            if failure.is_some() {
                break;
            }
            previous = Some(event);
        }
        let origin = self.origin(path);
        let name = case.name.clone().unwrap_or_else(|| event::event(case, None, String::new()).subject());
        self.results.cases.push(CaseResult { name, origin, failure });
        Ok(())
    }

    fn step(
        &mut self,
        step: &Case,
        event: &Event,
        world: &mut World,
        origin: Origin,
    ) -> Result<Option<Failure>, String> {
        let is_ours = |hook: &Hook| {
            std::iter::once(&hook.origin).chain(&hook.overrides).any(|origin| self.files.contains(&origin.file))
        };
        let options = Options { only: Some(&is_ours), stubs: Some(world), ..TRACED };
        let decision =
            event::decide(event, |part| eval::settle(&Evaluator::new(self.graph, part, world, options), world))?;
        self.results.hooks.extend(decision.fired.iter().cloned());
        let minted = decision.tickets.iter().filter(|used| used.minted);
        self.results.rules.extend(minted.map(|used| (used.ticket.kind.clone(), used.ticket.rule.clone())));
        let mismatch = expect::compare(step, &decision, world);
        setup::conclude(world, step, event, &decision);
        Ok(mismatch.map(|(expected, got)| Failure { origin, expected, got, trace: decision.trace }))
    }
}

const TRACED: Options = Options { trace: true, exhaustive: false, only: None, stubs: None };
