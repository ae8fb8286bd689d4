//! The compiled form of the policies: immutable, with shared nodes, indexed by event, tool, program and text.
//!
//! A graph is a view of bytes, fresh from the compiler or from the cache. Each hook and node is decoded on first use, so
//! an event pays for the few that the index selects however many there are.

mod catalog;
mod hook;
mod index;
pub mod mounts;
mod node;
mod origin;
mod table;
mod words;

use serde::{Deserialize, Serialize};

pub use catalog::*;
pub use hook::*;
pub use index::{Index, IndexBuilder, TextSource, Trigger};
pub use node::*;
pub use origin::Origin;
pub use table::{Keyed, Table, TableBuilder, encode};
pub use words::*;

use crate::syntax::judge::JudgeSettings;

#[derive(Serialize, Deserialize)]
pub struct Graph<'b> {
    /// The policy files' names, which [`Origin`]s point into.
    #[serde(borrow)]
    pub files: Vec<&'b str>,
    pub settings: Settings,
    /// In load order.
    #[serde(borrow)]
    pub hooks: Table<'b, Hook>,
    #[serde(borrow)]
    pub nodes: Table<'b, Node>,
    #[serde(borrow)]
    pub kinds: Table<'b, Kind>,
    #[serde(borrow)]
    pub lookups: Keyed<'b, Lookup>,
    #[serde(borrow)]
    pub catalog: Catalog<'b>,
    /// The `[[wording]]` entries, encoded.
    pub wording: &'b [u8],
    #[serde(borrow)]
    pub index: Index<'b>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Settings {
    pub distrust_headless_prompt: bool,
    pub judge: JudgeSettings,
    /// Whether a failed call can have a ticket to hand back.
    pub has_single_use: bool,
    pub has_observers: bool,
    pub stop_limit: u32,
}

impl<'b> Graph<'b> {
    pub fn open(bytes: &'b [u8]) -> Result<Self, String> {
        postcard::from_bytes(bytes).map_err(table::damaged)
    }

    /// The compiler numbers a node after its children. Holding to that keeps damaged bytes from forming a loop.
    pub fn node(&self, edge: Edge) -> Result<&Node, String> {
        let node = self.nodes.get(edge.node)?;
        let is_ordered = node.children().iter().all(|child| child.node < edge.node);
        if is_ordered { Ok(node) } else { Err(table::damaged("a condition holds itself")) }
    }

    /// `file:line`.
    pub fn locate(&self, origin: Origin) -> String {
        format!("{}:{}", self.files.get(origin.file).unwrap_or(&"?"), origin.line)
    }
}
