//! What stays in force when some policy does not compile.

use std::collections::BTreeSet;
use std::path::Path;

use super::library::LIBRARY;
use super::listing::{Listing, Unreadable};
use super::loaded::{Consequence, LastGood, Trouble, sources_of};
use super::locations::Locations;
use super::report;
use crate::compile::{self, Compiled, Severity, Source};

const MOST_SHOWN: usize = 3;

pub struct Recovered {
    pub graph: Vec<u8>,
    pub trouble: Option<Trouble>,
    /// The texts to remember. `None` leaves the remembered ones as they are.
    pub good: Option<LastGood>,
}

pub fn compile(listing: &mut Listing, locations: &Locations, last_good: &LastGood) -> Recovered {
    let mut as_written = compile::compile(listing.sources.clone(), LIBRARY);
    if listing.unreadable.is_empty()
        && let Some(graph) = as_written.graph.take()
    {
        return Recovered { graph, trouble: None, good: Some(texts(&listing.sources)) };
    }
    let summary = summarize(listing, &as_written);
    let broken = broken_files(listing, &as_written, locations, last_good);

    // The mistake may show in an untouched file, when another has changed or gone. Then all of them go back.
    for sources in [with_broken_reverted(listing, &broken, last_good), with_all_reverted(listing, &broken, last_good)] {
        if let Some(graph) = compile::compile(sources.clone(), LIBRARY).graph {
            let files: Vec<String> = broken.into_iter().filter(|name| !last_good.contains_key(name)).collect();
            let consequence =
                if files.is_empty() { Consequence::LastGoodInForce } else { Consequence::Locked { files } };
            return Recovered { graph, trouble: Some(Trouble { summary, consequence }), good: Some(texts(&sources)) };
        }
    }
    without_broken(listing, broken, summary)
}

/// Also adds to the listing whatever their last good texts use.
fn broken_files(
    listing: &mut Listing,
    as_written: &Compiled,
    locations: &Locations,
    last_good: &LastGood,
) -> BTreeSet<String> {
    let mut broken = BTreeSet::new();
    loop {
        let unreadable = listing.unreadable.iter().flat_map(|unreadable| blame(unreadable, last_good));
        let found = failing(as_written).into_iter().chain(unreadable);
        let newly_found: Vec<String> = found.filter(|name| broken.insert(name.clone())).collect();
        if newly_found.is_empty() {
            return broken;
        }
        for source in newly_found.iter().filter_map(|name| remembered(name, last_good)) {
            listing.follow_uses(&source, locations);
        }
    }
}

/// A folder stands for the files that it last held. A path that never loaded is the mistake of the file that names it.
fn blame(unreadable: &Unreadable, last_good: &LastGood) -> Vec<String> {
    let was_there =
        |name: &&String| **name == unreadable.name || Path::new(name).parent() == Some(Path::new(&unreadable.name));
    let lost: Vec<String> = last_good.keys().filter(was_there).cloned().collect();
    if !lost.is_empty() {
        return lost;
    }
    match &unreadable.named_by {
        Some(entry) => vec![entry.file.clone()],
        None => vec![unreadable.name.clone()],
    }
}

fn with_broken_reverted(listing: &Listing, broken: &BTreeSet<String>, last_good: &LastGood) -> Vec<Source> {
    let unlisted = broken.iter().filter(|name| listing.source(name).is_none());
    let names = unlisted.chain(listing.sources.iter().map(|source| &source.name));
    let text_in_force =
        |name: &String| if broken.contains(name) { remembered(name, last_good) } else { listing.source(name).cloned() };
    names.filter_map(text_in_force).collect()
}

fn with_all_reverted(listing: &Listing, broken: &BTreeSet<String>, last_good: &LastGood) -> Vec<Source> {
    let is_new_and_sound = |source: &&Source| !last_good.contains_key(&source.name) && !broken.contains(&source.name);
    let mut sources = sources_of(last_good);
    sources.extend(listing.sources.iter().filter(is_new_and_sound).cloned());
    sources
}

/// What does compile still guards the calls that are let through.
fn without_broken(listing: &Listing, mut broken: BTreeSet<String>, summary: String) -> Recovered {
    loop {
        let sources = listing.sources.iter().filter(|source| !broken.contains(&source.name));
        let compiled = compile::compile(sources.cloned().collect(), LIBRARY);
        let known = broken.len();
        broken.extend(failing(&compiled));
        if broken.len() == known {
            let consequence = Consequence::Locked { files: broken.into_iter().collect() };
            let graph = compiled.graph.unwrap_or_default();
            return Recovered { graph, trouble: Some(Trouble { summary, consequence }), good: None };
        }
    }
}

fn remembered(name: &str, last_good: &LastGood) -> Option<Source> {
    Some(Source { name: name.to_owned(), text: last_good.get(name)?.clone() })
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
    let mut lines: Vec<String> = errors.iter().take(MOST_SHOWN).map(report::Problem::one_line).collect();
    if errors.len() > MOST_SHOWN {
        lines.push(format!("and {} more", errors.len() - MOST_SHOWN));
    }
    lines.join("\n")
}
