//! Gathering `[[program]]` and `[[tool]]` entries.

use std::collections::BTreeMap;

use super::Compiler;
use super::diagnostic::At;
use crate::graph::{Catalog, Keyed, TableBuilder};

pub struct EncodedCatalog {
    programs: TableBuilder,
    program_names: (TableBuilder, TableBuilder),
}

impl EncodedCatalog {
    pub fn catalog(&self) -> Catalog<'_> {
        Catalog {
            programs: self.programs.table(),
            program_names: Keyed::new(&self.program_names.0, &self.program_names.1),
        }
    }
}

impl<'u> Compiler<'u> {
    pub(super) fn catalog(&mut self) -> Result<EncodedCatalog, String> {
        let (programs, names) = self.programs();
        Ok(EncodedCatalog { programs: TableBuilder::of(programs)?, program_names: TableBuilder::keyed(&names)? })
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
}
