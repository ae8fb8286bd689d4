//! Gathering `[[program]]` and `[[tool]]` entries. Entries of one name add up.

use std::collections::BTreeMap;

use super::Compiler;
use super::diagnostic::At;
use crate::graph::{Catalog, Keyed, TableBuilder};
use crate::shell::{Program, Tool, unversioned};
use crate::value::list::List;
use crate::value::pointer::Pointer;

pub struct EncodedCatalog {
    programs: TableBuilder,
    program_names: (TableBuilder, TableBuilder),
    tools: (TableBuilder, TableBuilder),
}

impl EncodedCatalog {
    pub fn catalog(&self) -> Catalog<'_> {
        Catalog {
            programs: self.programs.table(),
            program_names: Keyed::new(&self.program_names.0, &self.program_names.1),
            tools: Keyed::new(&self.tools.0, &self.tools.1),
        }
    }
}

/// Names that share an entry share its place in the list.
#[derive(Default)]
struct ProgramTable {
    entries: Vec<Program>,
    names: BTreeMap<String, usize>,
}

impl ProgramTable {
    fn get(&self, name: &str) -> Option<&Program> {
        self.entries.get(*self.names.get(name)?)
    }

    /// Returns the entry's mistakes. An entry for `python3` hides the one for `python`, so it starts from that.
    fn add(&mut self, written: &Program, is_shipped: bool) -> Vec<String> {
        let as_written = self.entries.len();
        self.entries.push(Program { name: List::default(), ..written.clone() });
        let mut mistakes = if written.name.is_empty() { written.mistakes(written) } else { Vec::new() };
        for name in written.name.iter() {
            let fallback = if is_shipped { None } else { self.get(unversioned(name)) };
            let mut position = as_written;
            if let Some(mut merged) = self.get(name).or(fallback).cloned() {
                merged.merge(written);
                position = self.entries.len();
                self.entries.push(merged);
            }
            self.names.insert(name.clone(), position);
            mistakes.extend(written.mistakes(self.get(name).unwrap_or(written)));
        }
        mistakes
    }
}

impl Compiler<'_> {
    pub(super) fn catalog(&mut self) -> Result<EncodedCatalog, String> {
        let programs = self.programs();
        let position = |at: usize| u32::try_from(at).unwrap_or(u32::MAX);
        let names = programs.names.into_iter().map(|(name, at)| (name, position(at))).collect();
        Ok(EncodedCatalog {
            programs: TableBuilder::of(&programs.entries)?,
            program_names: TableBuilder::keyed(&names)?,
            tools: TableBuilder::keyed(&self.tools())?,
        })
    }

    /// The shipped entries come first and a policy's own last, so that those decide where entries disagree.
    fn programs(&mut self) -> ProgramTable {
        let mut table = ProgramTable::default();
        let mut units: Vec<_> = self.units.iter().enumerate().collect();
        units.sort_by_key(|(_, unit)| !unit.embedded);
        for (order, (file, unit)) in units.into_iter().enumerate() {
            for (at, program) in At::root(file).items("program", &unit.policy.program) {
                let mut mistakes = table.add(program, order == 0);
                let mut seen = std::collections::BTreeSet::new();
                mistakes.retain(|mistake| seen.insert(mistake.clone()));
                for mistake in mistakes {
                    self.report.error("bad_program", mistake, &at.key("name"), "in this entry");
                }
            }
        }
        table
    }

    fn tools(&mut self) -> BTreeMap<String, Tool> {
        let mut tools: BTreeMap<String, Tool> = BTreeMap::new();
        for (file, unit) in self.units.iter().enumerate() {
            for (at, tool) in At::root(file).items("tool", &unit.policy.tool) {
                self.check_tool(tool, &at);
                for name in tool.name.iter() {
                    tools.entry(name.clone()).or_default().merge(tool);
                }
            }
        }
        tools
    }

    fn check_tool(&mut self, tool: &Tool, at: &At) {
        for (at, _) in at.items("name", &tool.name).filter(|(_, name)| name.contains(['*', '?', '[', '{', '|'])) {
            let draft = self.report.error("bad_tool", "a `[[tool]]` entry takes names, not globs", &at, "not a name");
            draft.help("an MCP tool's own name, such as `write_file`, stands for that tool of every server");
        }
        if tool.reads.is_empty() && tool.writes.is_empty() && tool.removes.is_empty() {
            self.report.error(
                "bad_tool",
                "name the paths that it `reads`, `writes` or `removes`",
                &at.key("name"),
                "has none",
            );
        }
        let lists =
            [("reads", &tool.reads), ("writes", &tool.writes), ("removes", &tool.removes), ("content", &tool.content)];
        for (at, pointer) in lists.into_iter().flat_map(|(key, list)| at.items(key, list)) {
            if Pointer::parse(pointer).is_err() || !pointer.starts_with("/tool_input/") {
                let draft =
                    self.report.error("bad_tool", "this does not point into the tool's input", &at, "not usable");
                draft.help("write a JSON pointer such as `/tool_input/path`");
            }
        }
    }
}
