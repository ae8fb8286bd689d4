//! Finding policies, reading them, and keeping their compiled form between events.

mod cache;
mod checkout;
mod discover;
mod entry;
mod files;
mod library;
mod listing;
mod loaded;
mod locations;
mod recover;
pub mod report;
mod saving;
mod uses;

use std::path::Path;

pub use discover::{named_project, project_root};
pub use entry::sweep;
pub use files::holds_a_policy;
pub use library::LIBRARY;
pub use listing::{Listing, Unreadable};
pub use loaded::{Consequence, Loaded, Trouble};
pub use locations::Locations;
pub use uses::files_used_by;

use self::entry::Entry;
use self::loaded::{GraphBytes, LastGood};
use self::recover::Recovered;
use self::saving::Reading;
use crate::compile::{self, Compiled};
use crate::graph::Graph;

/// Reads the files on every event, so that any edit counts at once, and compiles only when they have changed.
/// `None` when there are no policies.
pub fn for_event(locations: &Locations, state: Option<&Path>) -> Option<Loaded> {
    let entry = state.map(|state| Entry::new(state, locations));
    if let Some(loaded) = entry.as_ref().and_then(|entry| cache::read(entry, locations)) {
        return Some(loaded);
    }
    let last_good = entry.as_ref().map(cache::last_good).unwrap_or_default();
    let (mut listing, entry) = match saving::read(locations, &last_good) {
        Reading::Settled(listing) => (listing, entry),
        Reading::MidSave(listing) => (listing, None),
    };
    if listing.is_empty() && !had_hooks(&last_good) {
        if let Some(entry) = entry.filter(Entry::exists) {
            entry.forget();
        }
        return None;
    }
    let mut recovered = recover::compile(&mut listing, locations, &last_good);
    if let Some(entry) = &entry {
        note_loss_of_all_hooks(&mut recovered, entry, locations, &last_good);
    }
    let Recovered { graph, trouble, good } = recovered;
    let loaded = Loaded { graph: GraphBytes::Compiled(graph), used: listing.used.clone(), trouble };
    if let (Some(state), Some(entry)) = (state, &entry) {
        // Without a cache every event compiles, which is slower and just as right.
        let _ = cache::write_last_good(entry, locations, good.as_ref().unwrap_or(&last_good))
            .and_then(|()| cache::write_graph(entry, &loaded, listing.fingerprint()));
        sweep(state);
    }
    Some(loaded)
}

/// The files as they stand, with no cache and no falling back.
pub fn compile_listing(listing: &Listing) -> Compiled {
    compile::compile(listing.sources.clone(), LIBRARY)
}

fn note_loss_of_all_hooks(recovered: &mut Recovered, entry: &Entry, locations: &Locations, last_good: &LastGood) {
    if recovered.trouble.is_none() && !has_hooks(&recovered.graph) && had_hooks(last_good) {
        let places: Vec<String> = locations.paths.iter().map(|path| locations.name_of(path)).collect();
        let summary = format!("no hook is left in {}", places.join(" or "));
        recovered.trouble = Some(Trouble { summary, consequence: Consequence::NoHooksLeft { cache: entry.clone() } });
        recovered.good = None;
    }
}

fn had_hooks(last_good: &LastGood) -> bool {
    let graph = || compile::compile(loaded::sources_of(last_good), LIBRARY).graph;
    !last_good.is_empty() && graph().is_none_or(|graph| has_hooks(&graph))
}

fn has_hooks(graph: &[u8]) -> bool {
    Graph::open(graph).is_ok_and(|graph| !graph.hooks.ids().is_empty())
}
