//! The layers of `docs/architecture.md`, checked against the source text.

mod imports;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::{files_in, repository};

/// Within a row, each module comes after those that it uses, so this order also rules out cycles.
const ROWS: [&[&str]; 5] = [
    &["value", "pattern", "secret", "shell", "event", "ticket", "history", "consent"],
    &["syntax", "graph"],
    &["compile", "eval"],
    &["sys", "store", "host", "services", "client", "load", "judge"],
    &["hook", "cases", "cli"],
];
const ROWS_WITHOUT_IO: usize = 3;

/// Every file at or below the path, with its text.
fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    if path.is_dir() {
        return files_in(path.to_str().unwrap()).iter().flat_map(|inner| sources(inner)).collect();
    }
    vec![(path.to_owned(), std::fs::read_to_string(path).unwrap())]
}

fn sources_of(module: &str) -> Vec<(PathBuf, String)> {
    sources(&repository("src").join(module))
}

#[test]
fn every_module_has_a_row() {
    let folders = files_in("src").into_iter().filter(|path| path.is_dir());
    let found: BTreeSet<String> = folders.map(|path| path.file_name().unwrap().display().to_string()).collect();
    assert_eq!(found, ROWS.concat().into_iter().map(str::to_owned).collect());
}

#[test]
fn a_module_uses_only_those_before_it() {
    // A `crate::{…}` group would hide its modules, so it counts as an unknown one.
    let import = Regex::new(r"(?-u)\bcrate::(\w+|\{)").unwrap();
    let order = ROWS.concat();
    for (position, module) in order.iter().enumerate() {
        for (path, text) in sources_of(module) {
            for found in import.captures_iter(&text) {
                assert!(order[..=position].contains(&&found[1]), "{} uses `{}`", path.display(), &found[0]);
            }
        }
    }
}

#[test]
fn the_first_rows_do_no_io() {
    let modules = r"std::(\{[^}]*)?\b(fs|env|process|net|io|os|thread)\b";
    let clocks = r"\b(Utc|Local|SystemTime|Instant)::now\b";
    let crates = r"\b(getrandom|libc|rusqlite|rustix|tempfile)::|reqwest::blocking";
    let io = Regex::new(&[modules, clocks, crates].join("|")).unwrap();
    for (path, text) in ROWS[..ROWS_WITHOUT_IO].concat().into_iter().flat_map(sources_of) {
        assert_eq!(io.find(&text).map(|found| found.as_str()), None, "in {}", path.display());
    }
}

#[test]
fn only_sys_calls_the_operating_system_directly() {
    let direct =
        Regex::new(r"(?-u)\b(libc|rustix|memmap2)::|\bos::(unix|fd|linux|macos)\b|\bunsafe (\{|fn|extern)").unwrap();
    let mut found = Vec::new();
    for (path, text) in ROWS.concat().into_iter().filter(|module| *module != "sys").flat_map(sources_of) {
        if let Some(call) = direct.find(imports::without_tests(&text)) {
            found.push(format!("{}: {}", path.display(), call.as_str()));
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let files = sources_of("").into_iter().filter(|(path, _)| path.extension().is_some_and(|end| end == "rs"));
    let source_folder = repository("src");
    let named = files.map(|(path, text)| (path.strip_prefix(&source_folder).unwrap().display().to_string(), text));
    let circles = imports::circles(named.collect());
    assert!(circles.is_empty(), "\n{}", circles.join("\n"));
}

#[test]
fn a_circle_is_found_however_its_imports_are_spelled() {
    let circles = |parent: &str, child: &str| {
        let files = [("a/mod.rs", parent), ("a/b.rs", child), ("a/c.rs", "")];
        imports::circles(files.map(|(path, text)| (path.to_owned(), text.to_owned())).into())
    };
    for child in ["use super::Item;", "use super::{c::One, Item};", "fn f() { crate::a::run() }", "use super::*;"] {
        assert_eq!(circles("mod b;\nfn run() { b::f() }", child), ["a -> a::b -> a"], "{child}");
        assert!(circles("mod b;", child).is_empty());
    }
    for child in ["use super::{c::One, c};", "// super::Item", "#[cfg(test)]\nmod tests { use crate::a::Item; }"] {
        assert!(circles("pub use self::b::f;", child).is_empty(), "{child}");
    }
}
