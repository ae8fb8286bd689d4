//! What loading gives the hook.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::entry::Entry;
use crate::compile::Source;
use crate::sys::file::Mmap;

/// The text of each file, by name, when it was last in force.
pub type LastGood = BTreeMap<String, String>;

pub fn sources_of(last_good: &LastGood) -> Vec<Source> {
    last_good.iter().map(|(name, text)| Source { name: name.clone(), text: text.clone() }).collect()
}

/// The policies in force for one event.
pub struct Loaded {
    pub(super) graph: GraphBytes,
    /// The files and folders that `use` entries name.
    pub used: Vec<PathBuf>,
    /// Set when the user needs to hear about the files.
    pub trouble: Option<Trouble>,
}

pub(super) enum GraphBytes {
    Compiled(Vec<u8>),
    Cached { file: Mmap, graph: Range<usize> },
}

impl Loaded {
    pub fn graph_bytes(&self) -> &[u8] {
        match &self.graph {
            GraphBytes::Compiled(bytes) => bytes,
            GraphBytes::Cached { file, graph } => file.get(graph.clone()).unwrap_or_default(),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Trouble {
    /// What is wrong: the first few mistakes, one on each line.
    pub summary: String,
    pub consequence: Consequence,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Consequence {
    /// The last good texts stand in, and every guard still holds.
    LastGoodInForce,
    /// These files have no good version, so what they would guard is unknown.
    Locked { files: Vec<String> },
    /// There were hooks, and now there are none. That is remembered until the user has been told.
    NoHooksLeft { cache: Entry },
}
