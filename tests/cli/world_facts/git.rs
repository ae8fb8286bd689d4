use capt_hook::host::git;
use serde_json::{Value, json};

use super::{at, environment, text};
use crate::support::{Finished, Sandbox, finish};

fn try_git(sandbox: &Sandbox, line: &str) -> Finished {
    let mut command = sandbox.program("git");
    command.env("GIT_CONFIG_NOSYSTEM", "1").args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
    finish(command.args(line.split(' ')), "")
}

fn run_git(sandbox: &Sandbox, line: &str) -> String {
    let finished = try_git(sandbox, line);
    assert_eq!(finished.code, Some(0), "git {line}: {}", finished.stderr);
    finished.stdout.trim().to_owned()
}

fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    run_git(&sandbox, "init -b topic");
    run_git(&sandbox, "commit --allow-empty -m first");
    sandbox
}

fn fact(sandbox: &Sandbox, dir: &str, field: &str) -> Value {
    git::fact_in(&environment(sandbox), &at(sandbox, dir), field).unwrap().unwrap_or_default()
}

fn push_from(sandbox: &Sandbox, dir: &str, line: &str) -> Value {
    let (flags, operands): (Vec<&str>, Vec<&str>) = line.split_whitespace().partition(|word| word.starts_with('-'));
    git::push_in(&environment(sandbox), dir, &operands, &|flag| flags.contains(&flag)).unwrap().unwrap_or_default()
}

/// The remote, the destinations, and the flags that are true.
fn push(sandbox: &Sandbox, line: &str) -> String {
    let found = push_from(sandbox, text(&sandbox.project), line);
    let places = [&found["remote"]].into_iter().chain(found["branches"].as_array().unwrap());
    let flags = ["force", "force_with_lease", "delete"].into_iter().filter(|flag| found[flag] == true);
    places.map(|place| place.as_str().unwrap()).chain(flags).collect::<Vec<_>>().join(" ")
}

#[test]
fn root_branch_and_head_start_no_program() {
    let sandbox = repository();
    let head = run_git(&sandbox, "rev-parse HEAD");
    let read = || {
        let broken = sandbox.stand_in("git", "exit 9");
        let facts = ["root", "branch", "head"].map(|field| fact(&sandbox, "not/yet", field));
        assert!(git::fact_in(&environment(&sandbox), text(&sandbox.project), "dirty").is_err());
        std::fs::remove_file(broken).unwrap();
        json!(facts)
    };
    assert_eq!(read(), json!([sandbox.project, "topic", head]));
    run_git(&sandbox, "pack-refs --all");
    assert_eq!(read(), json!([sandbox.project, "topic", head]));
    run_git(&sandbox, "switch --detach");
    assert_eq!(read(), json!([sandbox.project, null, head]));
    run_git(&sandbox, "switch --orphan a/b");
    assert_eq!(read(), json!([sandbox.project, "a/b", null]));
}

#[test]
fn no_repository_is_absent_and_a_damaged_one_is_unknown() {
    let sandbox = repository();
    // The sandbox itself may lie inside this project's checkout.
    let outside = "/no/such/folder";
    assert_eq!(git::fact_in(&environment(&sandbox), outside, "branch"), Ok(None));
    assert_eq!(push_from(&sandbox, outside, ""), Value::Null);
    assert_eq!(push_from(&sandbox, outside, "origin main")["branch"], "main");
    sandbox.write(".git/HEAD", "ref: refs/../../secret");
    assert!(git::fact_in(&environment(&sandbox), text(&sandbox.project), "branch").is_err());
}

#[test]
fn a_reftable_is_read_through_git() {
    let sandbox = Sandbox::new();
    // Git has had reftables since 2.45.
    if try_git(&sandbox, "init --ref-format=reftable -b trunk").code != Some(0) {
        return;
    }
    assert_eq!(fact(&sandbox, "", "head"), Value::Null);
    run_git(&sandbox, "commit --allow-empty -m first");
    assert_eq!(fact(&sandbox, "", "branch"), "trunk");
    assert_eq!(fact(&sandbox, "", "head"), run_git(&sandbox, "rev-parse HEAD"));
}

#[test]
fn dirty_counts_untracked_files_and_starts_no_monitor() {
    let sandbox = repository();
    let monitor = sandbox.stand_in("monitor", "touch \"$HOME/started\"");
    run_git(&sandbox, &format!("config core.fsmonitor {}", monitor.file_name().unwrap().display()));
    assert_eq!(fact(&sandbox, "", "dirty"), false);
    sandbox.write("new", "");
    assert_eq!(fact(&sandbox, "", "dirty"), true);
    assert!(!sandbox.home.join("started").exists());
}

#[test]
fn a_linked_worktree_has_its_own_facts_and_a_twin_of_the_project() {
    let sandbox = repository();
    run_git(&sandbox, "worktree add -b side .trees/w");
    run_git(&sandbox, "init unrelated");
    run_git(&sandbox, "init .trees/w/nested");
    assert_eq!(fact(&sandbox, ".trees/w/src", "branch"), "side");
    assert_eq!(fact(&sandbox, ".trees/w/src", "root"), at(&sandbox, ".trees/w"));
    assert_eq!(fact(&sandbox, ".trees/w/src", "head"), fact(&sandbox, "", "head"));

    let twin = |path, project| git::worktree_twin(&at(&sandbox, path), &at(&sandbox, project));
    assert_eq!(twin(".trees/w/nested/x", ""), Some(at(&sandbox, ".trees/w")));
    assert_eq!(twin(".trees/w/app/x", "app"), Some(at(&sandbox, ".trees/w/app")));
    assert_eq!(twin("app/x", ".trees/w/app"), Some(at(&sandbox, "app")));
    assert_eq!((twin("app/x", "app"), twin("unrelated/x", "")), (None, None));
}

#[test]
fn a_push_is_read_from_its_words() {
    let sandbox = repository();
    for (line, expected) in [
        ("", "origin topic"),
        ("fork HEAD", "fork topic"),
        ("origin +@", "origin topic force"),
        ("origin HEAD~1:refs/heads/main", "origin main"),
        ("-f origin a b:heads/main a", "origin a main force"),
        ("--force-with-lease", "origin topic force_with_lease"),
        ("origin :old", "origin old delete"),
        ("origin -d old", "origin old delete"),
        ("origin tag v1", "origin refs/tags/v1"),
        ("--tags", "origin --tags"),
        ("--tags origin main", "origin --tags main"),
        ("--mirror", "origin --mirror force delete"),
    ] {
        assert_eq!(push(&sandbox, line), expected, "{line}");
    }
    let branch = |line| push_from(&sandbox, text(&sandbox.project), line)["branch"].clone();
    assert_eq!(branch("origin a:main"), "main");
    for line in ["origin a b", "--all", "origin :", "origin refs/heads/*:refs/heads/*"] {
        assert_eq!(branch(line), Value::Null, "{line}");
    }
    run_git(&sandbox, "switch --detach");
    assert_eq!((push(&sandbox, ""), branch("")), ("origin HEAD".into(), Value::Null));
}

#[test]
fn settings_steer_a_push() {
    let sandbox = repository();
    for (setting, line, expected) in [
        ("remote.only.url ../only", "", "only topic"),
        ("branch.topic.remote up", "", "up topic"),
        ("branch.topic.merge refs/heads/main", "", "up topic"),
        ("--global push.default upstream", "", "up main"),
        ("push.default tracking", "up topic", "up main"),
        ("push.default matching", "", "up :"),
        ("remote.pushDefault fork", "", "fork :"),
        ("branch.topic.pushRemote Mine", "", "Mine :"),
        ("remote.Mine.push +refs/heads/*:refs/heads/me/*", "", "Mine me/* force"),
        ("push.default simple", "Mine topic", "Mine me/topic force"),
        ("remote.Mine.mirror true", "", "Mine --mirror force delete"),
    ] {
        run_git(&sandbox, &format!("config {setting}"));
        assert_eq!(push(&sandbox, line), expected, "{setting}");
    }
}
