//! The state of one compilation. The files beside this one each give it the methods for one part of the language.

use std::collections::BTreeMap;

use super::diagnostic::{At, Report};
use super::needs::Needs;
use super::nodes::{Lowered, Nodes};
use super::units_file::Unit;
use crate::graph;
use crate::syntax::{self, List, Policy};

#[derive(Clone)]
pub struct LoweredKind {
    pub id: u32,
    /// What a hook that checks this kind must supply.
    pub needs: Needs,
    /// What its `only_if` reads, which a hook that mints this kind must supply.
    pub only_if_needs: Needs,
}

pub struct LoweredLookup {
    /// What its arguments need.
    pub needs: Needs,
    /// How many lookups one use of it reads, itself included.
    pub reads: usize,
}

/// Something with a name, and what it was lowered to once it has been.
pub struct Declared<'u, Written, Lowered> {
    pub at: At,
    pub written: &'u Written,
    pub state: State<Lowered>,
    pub used: bool,
}

pub enum State<Lowered> {
    Waiting,
    Lowering,
    Done(Lowered),
}

pub type Names<'u, Written, Lowered> = BTreeMap<&'u str, Declared<'u, Written, Lowered>>;

pub struct Compiler<'u> {
    pub units: &'u [Unit],
    pub report: Report,
    pub nodes: Nodes,
    pub conditions: Names<'u, syntax::condition::NamedCondition, Lowered>,
    pub lookups: Names<'u, syntax::lookup::Lookup, LoweredLookup>,
    pub kinds: Names<'u, syntax::tickets::Tickets, LoweredKind>,
    pub lowered_lookups: BTreeMap<String, graph::Lookup>,
    pub lowered_kinds: Vec<graph::Kind>,
    /// How many conditions and lookups are being lowered inside one another.
    pub depth: usize,
    /// How many lookups are read to fill the arguments of the one being lowered.
    pub lookups_read: usize,
}

impl<'u> Compiler<'u> {
    pub fn new(units: &'u [Unit], mut report: Report) -> Self {
        Self {
            conditions: declare(units, "condition", "name", |policy| &policy.condition, |it| &it.name, &mut report),
            lookups: declare(units, "lookup", "name", |policy| &policy.lookup, |it| &it.name, &mut report),
            kinds: declare(units, "tickets", "kind", |policy| &policy.tickets, |it| &it.kind, &mut report),
            units,
            report,
            nodes: Nodes::default(),
            lowered_lookups: BTreeMap::new(),
            lowered_kinds: Vec::new(),
            depth: 0,
            lookups_read: 0,
        }
    }

    pub fn origin(&self, at: &At) -> graph::Origin {
        graph::Origin { file: at.file, line: self.units.get(at.file).map_or(0, |unit| unit.line_of(&at.path)) }
    }
}

/// Names are shared by all the files that load together.
pub fn declare<'u, Written, Lowered>(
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
                (name, None) => {
                    names.insert(name, Declared { at, written, state: State::Waiting, used: false });
                }
            }
        }
    }
    names
}

/// Packs come first, so that a clash is reported in the file that its author can change.
pub fn in_load_order(units: &[Unit]) -> impl Iterator<Item = (usize, &Unit)> {
    [true, false]
        .into_iter()
        .flat_map(|embedded| units.iter().enumerate().filter(move |(_, unit)| unit.embedded == embedded))
}
