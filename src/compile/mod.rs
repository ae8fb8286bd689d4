//! Policy text to a rule graph: validate against the schema, resolve names, lower, and report every mistake at once.

mod approval;
mod cases;
mod conditions;
mod diagnostic;
mod evidence;
mod hooks;
mod kinds;
mod lookups;
mod needs;
mod nodes;
mod validate;
mod values;

use std::collections::BTreeMap;

use diagnostic::{At, Report};
pub use diagnostic::{Diagnostic, Label, Severity, nearest};

use crate::graph::{self, Graph, IndexBuilder, TableBuilder};
use crate::syntax::document::Document;
use crate::syntax::{self, List, Policy};

/// How the name of an embedded file starts.
pub const BUILT_IN: &str = "<built-in>/";

#[derive(Debug, Clone, PartialEq)]
pub struct Source {
    /// What diagnostics and traces call it.
    pub name: String,
    pub text: String,
}

/// The policies that ship inside the binary.
#[derive(Clone, Copy)]
pub struct Library {
    /// `[[program]]` entries that every graph starts from.
    pub programs: &'static str,
    /// Each pack's name and text.
    pub packs: &'static [(&'static str, &'static str)],
}

pub struct Unit {
    pub source: Source,
    pub policy: Policy,
    /// The units of the packs that this one loads.
    pub packs: Vec<usize>,
    /// Whether it came from the library rather than from the caller.
    pub embedded: bool,
    document: Document,
    line_ends: Vec<usize>,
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

pub struct Compiled {
    /// The given sources, in their order, and then the embedded ones.
    pub units: Vec<Unit>,
    pub diagnostics: Vec<Diagnostic>,
    /// The bytes for [`Graph::open`], unless there is an error.
    pub graph: Option<Vec<u8>>,
}

pub fn compile(sources: Vec<Source>, library: Library) -> Compiled {
    let mut report = Report::default();
    let mut units = read_units(sources, library, &mut report);
    load_packs(&mut units, library, &mut report);
    let (graph, report) = Compiler::new(&units, report).lower();
    let diagnostics = report.finish(&units);
    let sound = diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error);
    Compiled { graph: graph.filter(|_| sound), units, diagnostics }
}

fn read_units(sources: Vec<Source>, library: Library, report: &mut Report) -> Vec<Unit> {
    let mut units = Vec::new();
    for source in sources {
        units.push(validate::read(source, units.len(), false, report));
    }
    let programs = Source { name: format!("{BUILT_IN}programs.toml"), text: library.programs.to_owned() };
    units.push(validate::read(programs, units.len(), true, report));
    units
}

fn load_packs(units: &mut Vec<Unit>, library: Library, report: &mut Report) {
    let mut file = 0;
    while let Some(unit) = units.get(file) {
        let named: Vec<(At, String)> =
            At::root(file).items("use", &unit.policy.packs).map(|(at, name)| (at, name.clone())).collect();
        for (at, name) in named {
            let Some((_, text)) = library.packs.iter().find(|(pack, _)| *pack == name) else {
                let known = library.packs.iter().map(|(pack, _)| *pack);
                report
                    .error("unknown_pack", format!("there is no pack `{name}`"), &at, "not built in")
                    .suggest(&name, known);
                continue;
            };
            // A pack's own file may be among the sources, as it is in this repository.
            let pack = units.iter().position(|unit| unit.source.text == *text).unwrap_or_else(|| {
                let source = Source { name: format!("{BUILT_IN}{name}.toml"), text: (*text).to_owned() };
                units.push(validate::read(source, units.len(), true, report));
                units.len() - 1
            });
            units.get_mut(file).into_iter().for_each(|unit| unit.packs.push(pack));
        }
        file += 1;
    }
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
        let settings = self.settings();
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

    fn settings(&mut self) -> graph::Settings {
        let mut settings = graph::Settings::default();
        let mut first_set: BTreeMap<String, At> = BTreeMap::new();
        for (file, unit) in self.units.iter().enumerate() {
            let at = At::root(file).key("settings");
            for path in leaves(unit.document.json.get("settings"), at.path.clone()) {
                let here = At::new(file, path.clone());
                if let Some(first) = first_set.insert(path, here.clone()) {
                    self.report
                        .error("duplicate", "two files set this setting", &here, "set again")
                        .also(&first, "first set here");
                }
            }
            settings.distrust_headless_prompt |= unit.policy.settings.trust_headless_prompt == Some(false);
            let Some(judge) = &unit.policy.settings.judge else { continue };
            for (path, mistake) in judge.validate() {
                self.report.error(
                    "bad_setting",
                    mistake,
                    &At::new(file, format!("{}/judge{path}", at.path)),
                    "not usable",
                );
            }
            settings.judge = settings.judge.or(judge.clone());
        }
        settings.has_single_use = self.lowered_kinds.iter().any(|kind| kind.single_use);
        settings
    }

    /// A policy's own entry for a name replaces the built-in one.
    fn programs(&mut self) -> (Vec<&'u crate::shell::Program>, BTreeMap<String, u32>) {
        let mut programs = Vec::new();
        let mut names: BTreeMap<String, (u32, At)> = BTreeMap::new();
        for (file, unit) in self.units.iter().enumerate() {
            for (at, program) in At::root(file).items("program", &unit.policy.program) {
                let id = u32::try_from(programs.len()).unwrap_or(u32::MAX);
                programs.push(program);
                for mistake in program.mistakes() {
                    self.report.error("bad_program", mistake, &at.key("name"), "in this entry");
                }
                for name in program.names() {
                    match names.get(name) {
                        None => _ = names.insert(name.clone(), (id, at.key("name"))),
                        Some(_) if unit.embedded => {}
                        Some((_, first)) => self.report.duplicate("program", name, &at.key("name"), first),
                    }
                }
            }
        }
        (programs, names.into_iter().map(|(name, (id, _))| (name, id)).collect())
    }

    fn encode(
        &mut self,
        settings: graph::Settings,
        hooks: &[graph::Hook],
        index: &IndexBuilder,
    ) -> Result<Vec<u8>, String> {
        let (programs, program_names) = self.programs();
        let (programs, program_names) = (TableBuilder::of(programs)?, TableBuilder::keyed(&program_names)?);
        let (hooks, kinds) = (TableBuilder::of(hooks)?, TableBuilder::of(&self.lowered_kinds)?);
        let (nodes, lookups) = (TableBuilder::of(self.nodes.all())?, TableBuilder::keyed(&self.lowered_lookups)?);
        graph::encode(&Graph {
            files: self.units.iter().map(|unit| unit.source.name.as_str()).collect(),
            settings,
            hooks: hooks.table(),
            nodes: nodes.table(),
            kinds: kinds.table(),
            lookups: graph::Keyed::new(&lookups.0, &lookups.1),
            programs: programs.table(),
            program_names: graph::Keyed::new(&program_names.0, &program_names.1),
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

fn leaves(value: Option<&serde_json::Value>, path: String) -> Vec<String> {
    match value {
        Some(serde_json::Value::Object(table)) => {
            table.iter().flat_map(|(key, value)| leaves(Some(value), format!("{path}/{key}"))).collect()
        }
        Some(_) => vec![path],
        None => Vec::new(),
    }
}
