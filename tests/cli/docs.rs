//! The manual, held to the product: its policies load and pass their tests, its links resolve, and its reference is fresh.
//!
//! A block fenced as `toml` is a whole policy. `toml continued` is added to the end of the block before it, and
//! `toml fragment` may leave out keys and refer to names that it does not declare.

mod markdown;
mod reference;

use std::path::Path;

use serde_json::Value;

use crate::support::{Sandbox, finish, repository};
use markdown::Page;

const FORGIVEN_IN_A_FRAGMENT: [&str; 6] =
    ["unreadable", "missing_key", "one_effect", "unknown_kind", "unknown_name", "unused"];

fn assert_is_fresh(file: &str, fresh: &str) {
    let path = repository(file);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, fresh).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).is_ok_and(|written| written == fresh),
        "{file} is stale: run `UPDATE_DOCS=1 cargo test --test cli docs`"
    );
}

#[test]
fn the_schema_file_is_the_written_forms_schema() {
    assert_is_fresh("schema/policy.schema.json", &format!("{:#}\n", capt_hook::syntax::schema::generate()));
}

#[test]
fn the_reference_is_the_schemas_descriptions() {
    assert_is_fresh("docs/reference.md", &reference::render(&capt_hook::syntax::schema::generate()));
}

#[test]
fn every_policy_in_the_manual_loads_and_passes_its_tests() {
    let sandbox = Sandbox::new();
    let (mut tried, mut faults) = (0, Vec::new());
    // The cookbook's recipes have a test of their own.
    for page in Page::all().iter().filter(|page| !page.path.ends_with("cookbook.md")) {
        let mut policy = String::new();
        for block in page.blocks() {
            match block.label.as_str() {
                "toml" | "toml fragment" => policy = block.text,
                "toml continued" => policy += &block.text,
                label => {
                    assert!(!label.starts_with("toml"), "{}: unknown fence `{label}`", page.at(block.line));
                    continue;
                }
            }
            tried += 1;
            let fault = fault_in(&sandbox, &policy, block.label == "toml fragment");
            faults.extend(fault.map(|fault| format!("{}: {fault}", page.at(block.line))));
        }
    }
    assert!(tried > 10, "only {tried} TOML blocks were found");
    assert!(faults.is_empty(), "fix each block, or fence it as `toml fragment`:\n{}", faults.join("\n"));
}

fn fault_in(sandbox: &Sandbox, policy: &str, is_fragment: bool) -> Option<String> {
    sandbox.write("policies/example.toml", policy);
    let report: Value = serde_json::from_str(&sandbox.cli(&["check", "--format", "json"]).stdout).unwrap();
    let is_forgiven = |found: &Value| is_fragment && FORGIVEN_IN_A_FRAGMENT.iter().any(|code| found["code"] == *code);
    if let Some(found) = report["diagnostics"].as_array().unwrap().iter().find(|found| !is_forgiven(found)) {
        return Some(found.to_string());
    }
    let has_cases = policy.lines().any(|line| line.starts_with("[[test]]") || line.starts_with("examples"));
    let tested = (has_cases && !is_fragment).then(|| sandbox.cli(&["test"]))?;
    (tested.code != Some(0)).then(|| tested.stdout + &tested.stderr)
}

#[test]
fn every_relative_link_resolves() {
    let pages = Page::all();
    let (mut tried, mut broken) = (0, Vec::new());
    for page in &pages {
        for (line, link) in page.links().into_iter().filter(|(_, link)| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.parent().unwrap().join(file) };
            let has_anchor = |target: &Path| {
                pages.iter().any(|other| other.path == target && other.anchors().iter().any(|name| name == anchor))
            };
            tried += 1;
            if !target.canonicalize().is_ok_and(|target| anchor.is_empty() || has_anchor(&target)) {
                broken.push(format!("{}: {link}", page.at(line)));
            }
        }
    }
    assert!(tried > 50, "only {tried} links were found");
    assert!(broken.is_empty(), "broken links:\n{}", broken.join("\n"));
}

#[test]
fn the_readmes_command_prints_what_the_readme_shows() {
    let blocks = Page::read(&repository("README.md")).blocks();
    let command = blocks.iter().position(|block| block.text.contains("tests/data/demo/")).unwrap();
    let sandbox = Sandbox::new();
    // Building inside a test would wait on the test's own build, so this `cargo run` starts the binary that is built.
    sandbox.stand_in("cargo", r#"while [ "$1" != -- ]; do shift || exit 1; done; shift; exec "$BUILT" "$@""#);
    let mut shell = sandbox.program("sh");
    shell.args(["-c", &blocks[command].text]).current_dir(repository("")).env_remove("CLAUDE_PROJECT_DIR");
    shell.env("BUILT", env!("CARGO_BIN_EXE_capt-hook")).env("TMPDIR", &sandbox.state).env("CAPT_HOOK_JUDGE", "off");

    let finished = finish(&mut shell, "");

    let ticket_id = regex::Regex::new("`[0-9a-f]{12}`").unwrap();
    assert_eq!(finished.code, Some(0), "{finished:?}");
    assert_eq!(ticket_id.replace_all(&finished.stdout, "ID"), ticket_id.replace_all(&blocks[command + 1].text, "ID"));
}

#[test]
fn the_readmes_policy_does_what_it_says() {
    let blocks = Page::read(&repository("README.md")).blocks();
    let policy = blocks.into_iter().find(|block| block.label == "toml").unwrap().text;
    let cases = r#"
        [[test]]
        command = "git push origin main"
        said = "Fix the typo."
        expect = "block"
        then = [
            { said = "Do not push to main yet.", expect = "block" },
            { said = "Looks good, push to main.", command = "git push --force origin main", expect = "block" },
            { command = "git push origin :main", expect = "block" },
            { command = "git push origin main", expect = "warn", rule = "asked" },
            { expect = "block" },
            { said = { agent = "Shall I push to main?", user = "yes" }, expect = "warn", rule = "asked" },
            { command = "cd app && git -C . push", expect = "block" },
            { command = "sh -c 'git push'", expect = "block" },
            { command = 'rg "git push"', expect = "pass" },
        ]
    "#;
    let sandbox = Sandbox::new();
    sandbox.write("policies/push.toml", policy + cases);
    assert_eq!(sandbox.cli(&["test"]).stdout, "1 passed, 0 failed\n");
}
