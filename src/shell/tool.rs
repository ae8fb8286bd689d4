//! `[[tool]]`: the files that a tool's input names.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::value::list::List;

/// Which files a tool opens. Each pointer, such as `/tool_input/path`, leads to one path or a list of them.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["name"]))]
pub struct Tool {
    /// Tools, by their full name or an MCP tool's name without its server. Entries for one tool add up.
    pub name: List<String>,
    /// Pointers to the paths that it reads.
    pub reads: List<String>,
    /// Pointers to the paths that it creates or changes.
    pub writes: List<String>,
    /// Pointers to the paths that it deletes or moves away, with all below them.
    pub removes: List<String>,
    /// Pointers to the text that it writes.
    pub content: List<String>,
}

impl Tool {
    pub fn merge(&mut self, other: &Tool) {
        self.reads.add(&other.reads);
        self.writes.add(&other.writes);
        self.removes.add(&other.removes);
        self.content.add(&other.content);
    }
}
