//! Gathering the files that load together.

use super::diagnostic::{At, Report};
use super::units_file::{BUILT_IN, Source, Unit};
use super::validate;

/// The policies that ship inside the binary.
#[derive(Clone, Copy)]
pub struct Library {
    /// `[[program]]` entries that every graph starts from.
    pub programs: &'static str,
    /// Each pack's name and text.
    pub packs: &'static [(&'static str, &'static str)],
}

pub(super) fn gather(sources: Vec<Source>, library: Library, report: &mut Report) -> Vec<Unit> {
    let mut units = read_units(sources, library, report);
    load_packs(&mut units, library, report);
    units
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
