//! Gathering the files that load together.

use serde_json::Value;

use super::diagnostic::{At, Report};
use super::units_file::{BUILT_IN, Source, Unit};
use super::validate;
use crate::syntax::Policy;
use crate::syntax::document::Document;

const OUR_VERSION: &str = env!("CARGO_PKG_VERSION");

/// The policies that ship inside the binary.
#[derive(Clone, Copy)]
pub struct Library {
    /// `[[program]]` entries that every graph starts from.
    pub programs: &'static str,
    /// Each pack's name and text.
    pub packs: &'static [(&'static str, &'static str)],
}

/// Whether a `use` entry is a file or folder. Whoever calls the compiler has read those into the sources.
pub fn names_a_path(entry: &str) -> bool {
    entry.contains('/')
}

/// Whether the text is some other tool's: sound TOML with none of the top-level keys that give a policy away.
pub fn is_foreign(text: &str) -> bool {
    // `settings`, `test` and `tool` are in many tools' files. `hooks` is the likeliest slip.
    const OURS: [&str; 11] = [
        "use",
        "requires",
        "disable",
        "hook",
        "hooks",
        "override",
        "tickets",
        "condition",
        "lookup",
        "program",
        "wording",
    ];
    let Ok(document) = Document::parse(text) else { return false };
    document.json.as_object().is_some_and(|table| !table.is_empty() && OURS.iter().all(|key| !table.contains_key(*key)))
}

pub(super) fn gather(sources: Vec<Source>, library: Library, report: &mut Report) -> Vec<Unit> {
    let mut units = Vec::new();
    for source in sources {
        units.push(validate::read(source, units.len(), false, report));
    }
    check_versions(&mut units, report);
    let programs = Source { name: format!("{BUILT_IN}programs.toml"), text: library.programs.to_owned() };
    units.push(validate::read(programs, units.len(), true, report));
    load_packs(&mut units, library, report);
    units
}

/// When a file needs a newer capt-hook, that is all there is to say: any other mistake may be a feature that we lack.
fn check_versions(units: &mut [Unit], report: &mut Report) {
    let mut upgrades: Option<Report> = None;
    for (file, unit) in units.iter().enumerate() {
        // From the document, since the rest of a newer file may not read as a policy at all.
        let Some(wanted) = unit.document.json.get("requires").and_then(Value::as_str) else { continue };
        let at = At::root(file).key("requires");
        let Some(version) = parse_version(wanted) else {
            report.error("bad_value", format!("`{wanted}` is not a version"), &at, "here").help("write it as `0.2`");
            continue;
        };
        if Some(version) > parse_version(OUR_VERSION.split('-').next().unwrap_or_default()) {
            let message = format!("upgrade capt-hook: this policy needs {wanted} or later, and this is {OUR_VERSION}");
            upgrades.get_or_insert_default().error("too_old", message, &at, "asked for here");
        }
    }
    if let Some(upgrades) = upgrades {
        *report = upgrades;
        for unit in units {
            unit.policy = Policy::default();
            unit.document.json = Value::Null;
        }
    }
}

/// One to three numbers. Those that are left out are zero.
fn parse_version(text: &str) -> Option<[u32; 3]> {
    let mut version = [0; 3];
    for (position, number) in text.split('.').enumerate() {
        *version.get_mut(position)? = number.parse().ok()?;
    }
    Some(version)
}

/// Packs may use packs, so the list grows while it is walked.
fn load_packs(units: &mut Vec<Unit>, library: Library, report: &mut Report) {
    let mut file = 0;
    while let Some(unit) = units.get(file) {
        let entries = At::root(file).items("use", &unit.policy.packs).filter(|(_, entry)| !names_a_path(entry));
        let named: Vec<(At, String)> = entries.map(|(at, name)| (at, name.clone())).collect();
        let packs = named.iter().filter_map(|(at, name)| load_pack(name, at, units, library, report)).collect();
        if let Some(unit) = units.get_mut(file) {
            unit.packs = packs;
        }
        file += 1;
    }
}

/// The position of the pack's unit.
fn load_pack(name: &str, at: &At, units: &mut Vec<Unit>, library: Library, report: &mut Report) -> Option<usize> {
    let Some((_, text)) = library.packs.iter().find(|(pack, _)| *pack == name) else {
        let draft = report.error("unknown_pack", format!("there is no pack `{name}`"), at, "not built in");
        if name.ends_with(".toml") {
            draft.help(format!("for the file, write `./{name}`"));
        } else {
            draft.suggest(name, library.packs.iter().map(|(pack, _)| *pack));
        }
        return None;
    };
    // A pack's own file may be among the sources, as it is in this repository.
    if let Some(position) = units.iter().position(|unit| unit.source.text == *text) {
        return Some(position);
    }
    let source = Source { name: format!("{BUILT_IN}{name}.toml"), text: (*text).to_owned() };
    units.push(validate::read(source, units.len(), true, report));
    Some(units.len() - 1)
}
