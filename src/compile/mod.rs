//! Policy text to a rule graph: validate against the schema, resolve names, lower, and report every mistake at once.

mod approval;
mod cases;
mod catalog;
mod conditions;
mod diagnostic;
mod effects;
mod evidence;
mod hooks;
mod kinds;
mod lookups;
mod needs;
mod nodes;
mod overrides;
mod runs;
mod settings;
mod units;
mod units_file;
mod validate;
mod values;
mod wording;
mod words;

use std::collections::BTreeMap;

use diagnostic::{At, Report};
pub use diagnostic::{Diagnostic, Label, Severity, nearest};
pub use units::*;
pub use units_file::*;

use crate::graph::{self, Graph, IndexBuilder, TableBuilder};
use crate::syntax::{self, List, Policy};

pub struct Compiled {
    /// The given sources, in their order, and then the embedded ones.
    pub units: Vec<Unit>,
    pub diagnostics: Vec<Diagnostic>,
    /// The bytes for [`Graph::open`], unless there is an error.
    pub graph: Option<Vec<u8>>,
}

pub fn compile(sources: Vec<Source>, library: Library) -> Compiled {
    let mut report = Report::default();
    let units = units::gather(sources, library, &mut report);
    let (graph, report) = Compiler::new(&units, report).lower();
    let diagnostics = report.finish(&units);
    let sound = diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error);
    Compiled { graph: graph.filter(|_| sound), units, diagnostics }
}

/// Something with a name, and what it was lowered to once it has been.
struct Declared<'u, Written, Lowered> {
    at: At,
    written: &'u Written,
    state: State<Lowered>,
    used: bool,
}

enum State<Lowered> {
    Waiting,
    Lowering,
    Done(Lowered),
}

type Names<'u, Written, Lowered> = BTreeMap<&'u str, Declared<'u, Written, Lowered>>;

struct Compiler<'u> {
    units: &'u [Unit],
    report: Report,
    nodes: nodes::Nodes,
    conditions: Names<'u, syntax::condition::NamedCondition, nodes::Lowered>,
    lookups: Names<'u, syntax::lookup::Lookup, (needs::Needs, usize)>,
    kinds: Names<'u, syntax::tickets::Tickets, kinds::LoweredKind>,
    lowered_lookups: BTreeMap<String, graph::Lookup>,
    lowered_kinds: Vec<graph::Kind>,
    /// How many conditions and lookups are being lowered inside one another.
    depth: usize,
    /// How many lookups are read to fill the arguments of the one being lowered.
    lookups_read: usize,
}

impl<'u> Compiler<'u> {
    fn new(units: &'u [Unit], mut report: Report) -> Self {
        Self {
            conditions: declare(units, "condition", "name", |policy| &policy.condition, |it| &it.name, &mut report),
            lookups: declare(units, "lookup", "name", |policy| &policy.lookup, |it| &it.name, &mut report),
            kinds: declare(units, "tickets", "kind", |policy| &policy.tickets, |it| &it.kind, &mut report),
            units,
            report,
            nodes: nodes::Nodes::default(),
            lowered_lookups: BTreeMap::new(),
            lowered_kinds: Vec::new(),
            depth: 0,
            lookups_read: 0,
        }
    }

    fn lower(mut self) -> (Option<Vec<u8>>, Report) {
        self.lower_kinds();
        let (hooks, index) = self.lower_hooks();
        self.lower_unused();
        self.check_cases();
        let settings = self.settings(&hooks);
        let encoded = self.encode(settings, &hooks, &index);
        let graph = encoded.map_err(|cause| _ = self.report.error("too_large", cause, &At::root(0), "")).ok();
        (graph, self.report)
    }

    fn origin(&self, at: &At) -> graph::Origin {
        graph::Origin { file: at.file, line: self.units.get(at.file).map_or(0, |unit| unit.line_of(&at.path)) }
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

/// Names are shared by all the files that load together.
fn declare<'u, Written, Lowered>(
    units: &'u [Unit],
    table: &str,
    name_key: &str,
    list: impl Fn(&'u Policy) -> &'u List<Written>,
    name_of: impl Fn(&'u Written) -> &'u String,
    report: &mut Report,
) -> Names<'u, Written, Lowered> {
    let mut names: Names<'u, Written, Lowered> = BTreeMap::new();
    for (file, unit) in in_load_order(units) {
        for (at, written) in At::root(file).items(table, list(&unit.policy)) {
            match (name_of(written).as_str(), names.get(name_of(written).as_str())) {
                ("", _) => {}
                (name, Some(first)) => report.duplicate(table, name, &at.key(name_key), &first.at.key(name_key)),
                (name, None) => _ = names.insert(name, Declared { at, written, state: State::Waiting, used: false }),
            }
        }
    }
    names
}

/// Packs come first, so that a clash is reported in the file that its author can change.
fn in_load_order(units: &[Unit]) -> impl Iterator<Item = (usize, &Unit)> {
    [true, false]
        .into_iter()
        .flat_map(|embedded| units.iter().enumerate().filter(move |(_, unit)| unit.embedded == embedded))
}
