//! The compiled graph on disk, and the last good text of each policy.
//!
//! A graph's file is a checksum, a header with a stamp of everything that the graph was made from, and the graph. A
//! file that is stale, torn, made by another binary or writable by another user is ignored and replaced.

use std::hash::Hash;
use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::entry::{Entry, Part};
use super::listing::Listing;
use super::loaded::{GraphBytes, LastGood, Loaded, Trouble};
use super::locations::Locations;
use crate::sys::file::Revision;

#[derive(Serialize, Deserialize)]
struct Header {
    stamp: u128,
    used: Vec<PathBuf>,
    trouble: Option<Trouble>,
}

/// The graph, if it was made from the files as they are now. It is mapped, since a copy would fault on every page.
pub fn read(entry: &Entry, locations: &Locations) -> Option<Loaded> {
    let file = entry.read(Part::Graph)?;
    let (checksum, body) = file.split_first_chunk()?;
    if u64::from_le_bytes(*checksum) != xxh3_64(body) {
        return None;
    }
    let (header, graph) = postcard::take_from_bytes::<Header>(body).ok()?;
    if header.stamp != stamp(Listing::survey(locations, &header.used), &header.used) {
        return None;
    }
    let graph = file.len() - graph.len()..file.len();
    Some(Loaded { graph: GraphBytes::Cached { file, graph }, used: header.used, trouble: header.trouble })
}

pub fn last_good(entry: &Entry) -> LastGood {
    entry.read(Part::LastGood).and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

pub fn write_last_good(entry: &Entry, locations: &Locations, last_good: &LastGood) -> io::Result<()> {
    entry.write(Part::LastGood, &serde_json::to_vec(last_good)?)?;
    entry.write(Part::Project, &serde_json::to_vec(&locations.project)?)
}

/// `fingerprint` is that of the very bytes which were compiled, since a file may have changed again by now.
pub fn write_graph(entry: &Entry, loaded: &Loaded, fingerprint: u128) -> io::Result<()> {
    let header =
        Header { stamp: stamp(fingerprint, &loaded.used), used: loaded.used.clone(), trouble: loaded.trouble.clone() };
    let mut body = postcard::to_stdvec(&header).map_err(io::Error::other)?;
    body.extend_from_slice(loaded.graph_bytes());
    entry.write(Part::Graph, &[xxh3_64(&body).to_le_bytes().as_slice(), &body].concat())
}

fn stamp(fingerprint: u128, used: &[PathBuf]) -> u128 {
    let mut stamp = Xxh3Default::new();
    fingerprint.hash(&mut stamp);
    env!("CARGO_PKG_VERSION").hash(&mut stamp);
    if let Ok(binary) = std::env::current_exe().and_then(std::fs::metadata) {
        Revision::of(&binary).hash(&mut stamp);
    }
    if !used.is_empty() {
        // Where an entry that starts with `~` leads.
        std::env::home_dir().hash(&mut stamp);
    }
    stamp.digest128()
}
