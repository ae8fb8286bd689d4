//! Finding policies, reading them, and keeping their compiled form between events.

mod cache;
mod discover;
mod files;
mod library;
mod recover;
pub mod report;

use std::path::Path;

pub use discover::Locations;
pub use files::{Listing, Unreadable};
pub use library::LIBRARY;
pub use recover::Trouble;

use crate::compile::{self, Compiled};

/// The policies in force for one event.
pub struct Loaded {
    bytes: Box<dyn std::ops::Deref<Target = [u8]>>,
    graph: std::ops::Range<usize>,
    /// Set when some file does not compile as it stands.
    pub trouble: Option<Trouble>,
}

impl Loaded {
    pub fn graph_bytes(&self) -> &[u8] {
        self.bytes.get(self.graph.clone()).unwrap_or_default()
    }
}

/// Reads the files on every event, so that any edit counts at once, and compiles only when they have changed.
/// `None` when there are no policies.
pub fn for_event(locations: &Locations, state: Option<&Path>) -> Option<Loaded> {
    let digests = Listing::survey(locations);
    if digests.is_empty() {
        return None;
    }
    if let Some(loaded) = state.and_then(|state| cache::Cache::new(state, locations, &digests).read()) {
        return Some(loaded);
    }
    // The cache is stamped from the very bytes that are compiled, in case a file has changed since the survey.
    let listing = Listing::read(locations);
    let cache = state.map(|state| cache::Cache::new(state, locations, &listing.digests));
    let last_good = cache.as_ref().map(cache::Cache::last_good).unwrap_or_default();
    let recovered = recover::compile(listing, last_good);
    if let Some(cache) = &cache {
        // Without a cache every event compiles, which is slower and just as right.
        let _ = cache.write(&recovered);
    }
    Some(Loaded { graph: 0..recovered.graph.len(), bytes: Box::new(recovered.graph), trouble: recovered.trouble })
}

/// The files as they stand, with no cache and no falling back.
pub fn compile_listing(listing: &Listing) -> Compiled {
    compile::compile(listing.sources.clone(), LIBRARY)
}
