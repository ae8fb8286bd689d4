//! The order in which the parts of a policy are lowered, and the encoding of the result.

use super::compiler::{Compiler, Names};
use super::diagnostic::{At, Report};
use crate::graph::{self, Graph, IndexBuilder, TableBuilder};

impl Compiler<'_> {
    pub(super) fn lower(mut self) -> (Option<Vec<u8>>, Report) {
        self.lower_kinds();
        let (hooks, index) = self.lower_hooks();
        self.lower_unused();
        self.check_cases();
        let settings = self.settings(&hooks);
        let encoded = self.encode(settings, &hooks, &index);
        if let Err(cause) = &encoded {
            self.report.error("too_large", cause, &At::root(0), "");
        }
        (encoded.ok(), self.report)
    }

    /// What nothing refers to is still checked.
    fn lower_unused(&mut self) {
        fn unused<'u, W, L>(names: &Names<'u, W, L>) -> Vec<(&'u str, At)> {
            names.iter().filter(|(_, it)| !it.used).map(|(name, it)| (*name, it.at.clone())).collect()
        }
        let (conditions, lookups) = (unused(&self.conditions), unused(&self.lookups));
        for (name, at) in &conditions {
            self.named_condition(name, at);
        }
        for (name, at) in &lookups {
            self.lookup(name, at);
        }
        let groups = [
            ("condition", "name", conditions),
            ("lookup", "name", lookups),
            ("ticket kind", "kind", unused(&self.kinds)),
        ];
        for (what, key, group) in groups {
            for (name, at) in group {
                self.report.warning("unused", format!("no hook uses {what} `{name}`"), &at.key(key), "never reached");
            }
        }
    }

    fn encode(
        &mut self,
        settings: graph::Settings,
        hooks: &[graph::Hook],
        index: &IndexBuilder,
    ) -> Result<Vec<u8>, String> {
        let catalog = self.catalog()?;
        let wording = self.wording()?;
        let (hooks, kinds) = (TableBuilder::of(hooks)?, TableBuilder::of(&self.lowered_kinds)?);
        let (nodes, lookups) = (TableBuilder::of(self.nodes.all())?, TableBuilder::keyed(&self.lowered_lookups)?);
        graph::encode(&Graph {
            files: self.units.iter().map(|unit| unit.source.name.as_str()).collect(),
            settings,
            hooks: hooks.table(),
            nodes: nodes.table(),
            kinds: kinds.table(),
            lookups: graph::Keyed::new(&lookups.0, &lookups.1),
            catalog: catalog.catalog(),
            wording: &wording,
            index: index.encode()?.index(),
        })
    }
}
