//! Writes `src/hot_code.ld`, which names the functions that common events run, so that the linker puts them together.

use std::collections::BTreeSet;
use std::fs::File;

use regex::Regex;
use serde_json::Value;

use crate::fixtures::{Project, binary};

const HEADER: &str = "/* The functions that common events run, kept together so that an event maps few pages of code.
   Generated: see docs/performance.md. A name that is missing or out of date costs only time. */";

/// Each group is laid out after the one before, so the commonest events come first.
pub fn write(groups: &[(&Project, Vec<Value>)]) {
    let mut placed = BTreeSet::new();
    let mut script = format!("{HEADER}\nSECTIONS {{ .text : {{\n*crt1.o(.text) *crtbegin*.o(.text)\n");
    for (project, calls) in groups {
        let patterns: BTreeSet<_> = calls.iter().flat_map(|call| functions_run(project, call)).collect();
        assert!(patterns.iter().any(|pattern| pattern.contains("capt_hook")), "the binary has no symbols");
        let lines: Vec<_> = patterns.difference(&placed).map(|pattern| format!(".text*.{pattern}*\n")).collect();
        script += &format!("*(\n{})\n", lines.concat());
        placed.extend(patterns);
    }
    script += "*(.text .text.*) } } INSERT BEFORE .init;\n";
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/hot_code.ld"), script).unwrap();
    println!("{} functions", placed.len());
}

fn functions_run(project: &Project, call: &Value) -> Vec<String> {
    let event = project.event(call);
    let profile = event.with_extension("profile");
    let mut valgrind = project.command("valgrind");
    valgrind.args(["--tool=callgrind", "--demangle=no", "--compress-strings=no"]);
    valgrind.arg(format!("--callgrind-out-file={}", profile.display())).arg(binary()).args(["run", "PreToolUse"]);
    assert!(valgrind.stdin(File::open(event).unwrap()).output().expect("needs valgrind").status.success());

    // Hashes differ from one build to the next, and valgrind marks a recursive call with `'2`.
    let ending = Regex::new(r"(17h[0-9a-f]{16}E.*|\.llvm\..*|\.(constprop|isra|part)\..*|'\d+)$").unwrap();
    let crate_hash = Regex::new("Cs[0-9a-zA-Z]+_").unwrap();
    let is_symbol = Regex::new(r"^[a-zA-Z_][\w.$]*$").unwrap();
    let (mut is_ours, mut names) = (false, Vec::new());
    for line in std::fs::read_to_string(profile).unwrap().lines() {
        match line.split_once('=') {
            Some(("ob", object)) => is_ours = std::path::Path::new(object) == binary().canonicalize().unwrap(),
            Some(("fn", name)) if is_ours => {
                let stem = ending.replace(name, if name.starts_with("_ZN") { "17h" } else { "" });
                names.extend(is_symbol.is_match(&stem).then(|| crate_hash.replace_all(&stem, "Cs*_").into_owned()));
            }
            _ => {}
        }
    }
    names
}
