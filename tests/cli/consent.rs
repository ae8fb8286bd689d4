//! Which words grant.

mod packs;
mod sets;

use crate::support::{Sandbox, repository};

#[test]
fn the_wording_cases_pass() {
    for file in ["tests/data/language/wording.toml", "tests/data/language/wording_tables.toml"] {
        let finished = Sandbox::new().cli(&["test", repository(file).to_str().unwrap()]);
        assert_eq!(finished.code, Some(0), "{finished:?}");
    }
}

#[test]
fn the_shipped_wording_passes_check() {
    let finished = Sandbox::new().cli(&["check", repository("policies/wording").to_str().unwrap()]);
    assert_eq!(finished.code, Some(0), "{finished:?}");
}

#[test]
fn english_is_english_in_any_region_and_case() {
    let sandbox = Sandbox::new();
    let policy = r#"
        use = "approvals"
        wording = [{ language = "EN-gb", take_back = "lunch" }]
        test = [{ name = "added", said = "push to main. lunch", command = "git push origin main", expect = "block" }]
    "#;
    sandbox.write("policies/words.toml", policy);
    let finished = sandbox.cli(&["test"]);
    assert_eq!(finished.code, Some(0), "{finished:?}");
}

#[test]
fn check_names_each_unusable_phrase() {
    let sandbox = Sandbox::new();
    sandbox.write("policies/words.toml", "[[wording]]\nlanguage = 'it'\nyes = ['{sì', '...']\n");
    let report = format!("{:?}", sandbox.cli(&["check"]));
    assert!(report.contains("unclosed braces") && report.contains("needs at least one word"), "{report}");
}
