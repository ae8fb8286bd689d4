//! One policy file, read.

use crate::syntax::Policy;
use crate::syntax::document::Document;

/// How the name of an embedded file starts.
pub const BUILT_IN: &str = "<built-in>/";

#[derive(Debug, Clone, PartialEq)]
pub struct Source {
    /// What diagnostics and traces call it.
    pub name: String,
    pub text: String,
}

pub struct Unit {
    pub source: Source,
    pub policy: Policy,
    /// The units of the packs that this one loads.
    pub packs: Vec<usize>,
    /// Whether it came from the library rather than from the caller.
    pub embedded: bool,
    pub(super) document: Document,
    pub(super) line_ends: Vec<usize>,
}

impl Unit {
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|end| *end < offset) + 1
    }

    /// The line on which the value at this JSON pointer is written.
    pub fn line_of(&self, path: &str) -> usize {
        self.line_at(self.document.key_span(path).start)
    }
}
