//! What stays in force when some policy does not compile.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{LIBRARY, Listing, report};
use crate::compile::{self, Compiled, Severity, Source};

const MOST_SHOWN: usize = 3;

/// The text of each file, by name, when it was last in force.
pub type LastGood = BTreeMap<String, String>;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Trouble {
    /// The first few mistakes, one on each line.
    pub summary: String,
    /// The files that have no good version. With none, the last good texts stand in and every guard still holds.
    pub missing: Vec<String>,
}

pub struct Recovered {
    pub graph: Vec<u8>,
    pub trouble: Option<Trouble>,
    pub last_good: LastGood,
}

pub fn compile(listing: Listing, last_good: LastGood) -> Recovered {
    let as_written = compile::compile(listing.sources.clone(), LIBRARY);
    if let Some(graph) = as_written.graph.clone().filter(|_| listing.unreadable.is_empty()) {
        return Recovered { graph, trouble: None, last_good: texts(&listing.sources) };
    }
    let summary = summarize(&listing, &as_written);
    let unreadable: BTreeSet<String> =
        listing.unreadable.iter().flat_map(|file| files_of(&file.name, &last_good)).collect();
    let broken: BTreeSet<String> = failing(&as_written).into_iter().chain(unreadable.clone()).collect();
    let names: Vec<&String> = listing.sources.iter().map(|source| &source.name).chain(&unreadable).collect();
    let old = |name: &String| last_good.get(name).map(|text| Source { name: name.clone(), text: text.clone() });
    let current = |name: &String| listing.sources.iter().find(|source| source.name == *name).cloned();

    let is_new = |name: &&String| !last_good.contains_key(*name);
    let patched = names.iter().filter_map(|name| if broken.contains(*name) { old(name) } else { current(name) });
    // The mistake may show in an untouched file, when another has changed or gone. Then all of them go back.
    let reverted = last_good
        .keys()
        .filter_map(old)
        .chain(names.iter().copied().filter(is_new).filter(|name| !broken.contains(*name)).filter_map(current));
    let mut missing: Vec<String> = broken.iter().filter(is_new).cloned().collect();
    for sources in [patched.collect::<Vec<_>>(), reverted.collect()] {
        if let Some(graph) = compile::compile(sources.clone(), LIBRARY).graph {
            return Recovered { graph, trouble: Some(Trouble { summary, missing }), last_good: texts(&sources) };
        }
    }
    // What does compile still guards the calls that are let through.
    missing = broken.iter().cloned().collect();
    let mut sources: Vec<Source> =
        listing.sources.iter().filter(|source| !broken.contains(&source.name)).cloned().collect();
    loop {
        let compiled = compile::compile(sources.clone(), LIBRARY);
        let (failing, before) = (failing(&compiled), sources.len());
        sources.retain(|source| !failing.contains(&source.name));
        if compiled.graph.is_some() || sources.len() == before {
            missing.extend(failing);
            return Recovered {
                graph: compiled.graph.unwrap_or_default(),
                trouble: Some(Trouble { summary, missing }),
                last_good,
            };
        }
    }
}

/// What cannot be read may be a whole folder, and then it stands for the files that it last held.
fn files_of(unreadable: &str, last_good: &LastGood) -> Vec<String> {
    let inside = last_good.keys().filter(|name| Path::new(name).parent() == Some(Path::new(unreadable)));
    let inside: Vec<String> = inside.cloned().collect();
    if inside.is_empty() { vec![unreadable.to_owned()] } else { inside }
}

fn texts(sources: &[Source]) -> LastGood {
    sources.iter().map(|source| (source.name.clone(), source.text.clone())).collect()
}

fn failing(compiled: &Compiled) -> BTreeSet<String> {
    let errors = compiled.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    let blamed = errors.filter_map(|error| {
        let mut units = error.labels.iter().filter_map(|label| compiled.units.get(label.file));
        units.find(|unit| !unit.embedded).or(compiled.units.first())
    });
    blamed.map(|unit| unit.source.name.clone()).collect()
}

fn summarize(listing: &Listing, compiled: &Compiled) -> String {
    let mut errors = report::problems(listing, compiled);
    errors.retain(|problem| problem.severity == Severity::Error);
    let more = errors.len().checked_sub(MOST_SHOWN).filter(|more| *more > 0).map(|more| format!("and {more} more"));
    errors.iter().take(MOST_SHOWN).map(report::Problem::one_line).chain(more).collect::<Vec<_>>().join("\n")
}
