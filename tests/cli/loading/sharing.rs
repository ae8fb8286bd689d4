//! `use` of a file or folder, and `requires`.

use std::fs;
use std::os::unix::fs::symlink;

use capt_hook::graph::Graph;
use capt_hook::load::{self, Listing, Locations};
use serde_json::{Value, json};

use super::forbids;
use crate::failures::{POLICY, bash, guarded_by, hook};
use crate::support::Sandbox;

fn diagnostics(sandbox: &Sandbox) -> Vec<Value> {
    let report: Value = serde_json::from_str(&sandbox.cli(&["check", "--format", "json"]).stdout).unwrap();
    report["diagnostics"].as_array().unwrap().clone()
}

#[test]
fn files_and_folders_load_from_the_policys_folder_and_from_home() {
    let sandbox = guarded_by("use = ['../../team/policies', '~/my rules/own.toml', './more/']\ndisable = 'no-yarn'");
    sandbox.write("../team/policies/a.toml", format!("use = '../nested.toml'\n{}{}", forbids("make"), forbids("yarn")));
    sandbox.write("../team/nested.toml", forbids("npm"));
    sandbox.write("../my rules/own.toml", forbids("pip"));
    sandbox.write("policies/more/extra.toml", forbids("gem"));
    for program in ["make", "npm", "pip", "gem"] {
        hook(&sandbox, &bash(program)).assert_denies(&format!("No {program}."));
    }
    hook(&sandbox, &bash("yarn")).assert_silent();
    assert_eq!(diagnostics(&sandbox), [] as [Value; 0]);
}

#[test]
fn a_test_sees_the_hooks_of_all_that_its_file_uses() {
    let sandbox = guarded_by(
        "use = '../team'\ntest = [{ command = 'make', expect = 'block' }, { command = 'npm', expect = 'block' }, \
         { command = 'pip', expect = 'pass' }]",
    );
    sandbox.write("team/a.toml", format!("use = '../nested.toml'\n{}", forbids("make")));
    sandbox.write("nested.toml", forbids("npm"));
    sandbox.write("policies/unrelated.toml", forbids("pip"));
    let finished = sandbox.cli(&["test"]);
    assert!(finished.stdout.contains("3 passed, 0 failed"), "{finished:?}");
}

#[test]
fn a_file_loads_once_under_any_name_and_the_graph_names_it() {
    let sandbox = guarded_by("use = ['../team', '../team/a.toml', '../link/a.toml', './main.toml']");
    sandbox.write("team/a.toml", format!("use = ['../policies', './']\n{}", forbids("make")));
    symlink("team", sandbox.project.join("link")).unwrap();
    let project = sandbox.project.clone();
    let listing = Listing::read(&Locations { paths: vec![project.join("policies")], project, required: false });
    let bytes = load::compile_listing(&listing).graph.unwrap();
    let mut files = Graph::open(&bytes).unwrap().files;
    files.retain(|name| !name.starts_with(capt_hook::compile::BUILT_IN));
    assert_eq!(files, ["team/a.toml", POLICY]);
}

#[test]
fn a_linked_policy_uses_its_own_neighbours() {
    let sandbox = guarded_by("");
    let team = sandbox.write("../team/all.toml", "use = './rules.toml'");
    sandbox.write("../team/rules.toml", forbids("make"));
    symlink(team, sandbox.project.join("policies/team.toml")).unwrap();
    hook(&sandbox, &bash("make")).assert_denies("No make.");
}

#[test]
fn any_change_to_what_is_used_counts_at_once() {
    let sandbox = guarded_by("use = '../team'");
    sandbox.write("team/a.toml", forbids("make"));
    hook(&sandbox, &bash("cake")).assert_silent();
    sandbox.write("team/a.toml", forbids("cake"));
    hook(&sandbox, &bash("cake")).assert_denies("No cake.");
    sandbox.write("team/b.toml", forbids("npm"));
    hook(&sandbox, &bash("npm")).assert_denies("No npm.");
    sandbox.write(POLICY, "use = '../team/b.toml'");
    hook(&sandbox, &bash("cake")).assert_silent();
}

#[test]
fn what_is_used_has_a_last_good_text_too() {
    let damages: [fn(&Sandbox); 4] = [
        |sandbox| _ = sandbox.write("team/a.toml", "[[hook"),
        |sandbox| fs::remove_dir_all(sandbox.project.join("team")).unwrap(),
        |sandbox| _ = sandbox.write(POLICY, "use = ["),
        |sandbox| _ = sandbox.write(POLICY, "use = '../taem'"),
    ];
    for damage in damages {
        let sandbox = guarded_by("use = '../team'");
        sandbox.write("team/a.toml", "use = '../nested.toml'");
        sandbox.write("nested.toml", forbids("make"));
        hook(&sandbox, &bash("ls")).assert_silent();
        damage(&sandbox);
        hook(&sandbox, &bash("make")).assert_denies("No make.");
        hook(&sandbox, &bash("npm")).assert_only_tells("last good version is still in force");
    }
}

#[test]
fn a_path_that_gives_no_policy_is_a_mistake_of_the_entry() {
    let sandbox = guarded_by("use = [\n  '../missing',\n  '../empty',\n  'team.toml',\n]");
    sandbox.write("empty/README.md", "");
    let found = diagnostics(&sandbox);
    let places: Vec<Value> = found.iter().map(|found| json!([found["file"], found["line"], found["column"]])).collect();
    assert_eq!(places, [2, 3, 4].map(|line| json!([POLICY, line, 3])));
    assert_eq!(found[2]["help"], "for the file, write `./team.toml`");
    hook(&sandbox, &bash("make")).assert_denies("policies/main.toml:2: `use` names missing, which cannot be read");

    sandbox.write(POLICY, "use = '../missing'");
    hook(&sandbox, &bash("npm")).assert_denies("cannot be read");
    sandbox.write("missing/a.toml", forbids("make"));
    hook(&sandbox, &bash("npm")).assert_silent();
}

#[test]
fn a_policy_for_a_newer_version_says_only_to_upgrade() {
    for wanted in ["0.10", "1", "0.2.99"] {
        let sandbox = guarded_by(&format!("new_key = 1\nuse = 'new-pack'\nrequires = '{wanted}'\nhook = 7"));
        sandbox.write("policies/a.toml", "disable = 'a-hook-of-the-new-pack'");
        let found = diagnostics(&sandbox);
        assert_eq!((found.len(), &found[0]["code"]), (1, &json!("too_old")), "{found:?}");
        let advice = format!("policies/main.toml:3: upgrade capt-hook: this policy needs {wanted} or later");
        hook(&sandbox, &bash("make")).assert_denies(&advice);
    }
}

#[test]
fn requires_takes_this_version_or_an_older_one() {
    for wanted in ["0", "0.1", "0.2", env!("CARGO_PKG_VERSION")] {
        hook(&guarded_by(&format!("requires = '{wanted}'\n{}", forbids("make"))), &bash("ls")).assert_silent();
    }
    for wanted in ["", ">=0.2", "v0.2", "0.2.", "0.2.0.0"] {
        assert_eq!(diagnostics(&guarded_by(&format!("requires = '{wanted}'")))[0]["code"], "bad_value", "{wanted}");
    }
}

#[test]
fn the_schema_completes_every_pack_name() {
    let schema = capt_hook::syntax::schema::generate().to_string();
    let enums = regex::Regex::new(r#""enum":\[[^\]]*"safety"[^\]]*\]"#).unwrap();
    let listed = enums.find(&schema).expect("no list of packs").as_str();
    for (pack, _) in load::LIBRARY.packs {
        assert!(listed.contains(&format!("\"{pack}\"")), "{pack}");
    }
}
