//! The first release's policies and their tests, which must pass for good. The files are never edited.

use crate::support::{Sandbox, files_in, repository};

#[track_caller]
fn assert_tests_pass(name: &str, policy: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("policies/policy.toml", policy);
    let finished = sandbox.cli(&["test"]);
    assert_eq!(finished.code, Some(0), "{name}\n{}{}", finished.stdout, finished.stderr);
}

#[test]
fn every_policy_still_passes_its_tests() {
    let files = files_in("tests/data/first_release");
    assert!(files.len() > 30);
    for path in files {
        assert_tests_pass(&path.display().to_string(), &std::fs::read_to_string(&path).unwrap());
    }
}

#[test]
fn the_packs_of_today_pass_the_tests_that_they_were_released_with() {
    for pack in ["safety", "protect", "approvals", "general"] {
        let released = std::fs::read_to_string(repository(&format!("tests/data/first_release/{pack}.toml"))).unwrap();
        let (mut tests, mut is_in_test) = (String::new(), false);
        for line in released.lines() {
            if line.starts_with("[[") || line.starts_with("[t") {
                is_in_test = line.trim_start_matches('[').starts_with("test");
            }
            if is_in_test {
                tests.extend([line, "\n"]);
            }
        }
        assert_tests_pass(pack, &format!("use = \"{pack}\"\n{tests}"));
    }
}
