//! Gathering `[[wording]]` entries.

use super::Compiler;
use crate::graph;

impl Compiler<'_> {
    pub(super) fn wording(&mut self) -> Result<Vec<u8>, String> {
        let entries = self.units.iter().flat_map(|unit| unit.policy.wording.iter());
        graph::encode(&entries.map(|entry| &entry.language).collect::<Vec<_>>())
    }
}
