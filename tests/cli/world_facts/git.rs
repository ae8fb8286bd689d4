use capt_hook::eval::Disk;
use capt_hook::eval::{GitRequest, PushDetail};
use capt_hook::host::disk_source::RealDisk;
use capt_hook::host::git;
use capt_hook::value::Fact;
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

fn try_fact(sandbox: &Sandbox, folder: &str, field: &str) -> Fact {
    git::answer_in(&environment(sandbox), &GitRequest::Field { folder: folder.into(), field: field.into() })
}

fn fact(sandbox: &Sandbox, dir: &str, field: &str) -> Value {
    try_fact(sandbox, &at(sandbox, dir), field).unwrap().unwrap_or_default()
}

fn push_from(sandbox: &Sandbox, folder: &str, line: &str) -> Value {
    let (flags, operands) = line.split_whitespace().map(str::to_owned).partition(|word| word.starts_with('-'));
    let request = GitRequest::Push { folder: folder.into(), operands, flags };
    git::answer_in(&environment(sandbox), &request).unwrap().unwrap_or_default()
}

fn push_detail(sandbox: &Sandbox, line: &str, detail: PushDetail) -> Value {
    let (flags, operands) = line.split_whitespace().map(str::to_owned).partition(|word| word.starts_with('-'));
    let request = GitRequest::PushDetail { folder: text(&sandbox.project).into(), operands, flags, detail };
    git::answer_in(&environment(sandbox), &request).unwrap().unwrap_or_default()
}

/// The remote, the destinations, and the flags that are true.
fn push(sandbox: &Sandbox, line: &str) -> String {
    let found = push_from(sandbox, text(&sandbox.project), line);
    let places = [&found["remote"]].into_iter().chain(found["branches"].as_array().unwrap());
    let flags = ["force", "force_with_lease", "delete"].into_iter().filter(|flag| found[flag] == true);
    places.map(|place| place.as_str().unwrap()).chain(flags).collect::<Vec<_>>().join(" ")
}

#[test]
fn root_and_branch_start_no_program() {
    let sandbox = repository();
    let head = run_git(&sandbox, "rev-parse HEAD");
    let read = || {
        let broken = sandbox.stand_in("git", "exit 9");
        let [root, branch] = ["root", "branch"].map(|field| fact(&sandbox, "not/yet", field));
        assert!(try_fact(&sandbox, text(&sandbox.project), "dirty").is_err());
        std::fs::remove_file(broken).unwrap();
        json!([root, branch, fact(&sandbox, "not/yet", "head")])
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
    assert_eq!(try_fact(&sandbox, outside, "branch"), Ok(None));
    assert_eq!(push_from(&sandbox, outside, ""), Value::Null);
    assert_eq!(push_from(&sandbox, outside, "origin main")["branch"], "main");
    sandbox.write(".git/HEAD", "ref: refs/../../secret");
    assert!(try_fact(&sandbox, text(&sandbox.project), "branch").is_err());
}

/// Git has had reftables only since 2.45, so a stand-in answers for one.
#[test]
fn a_reftable_is_read_through_git() {
    let sandbox = Sandbox::new();
    sandbox.write(".git/HEAD", "ref: refs/heads/.invalid\n");
    sandbox.write(".git/reftable/tables.list", "");
    sandbox.stand_in("git", r#"case "$*" in *"symbolic-ref --quiet HEAD") echo refs/heads/trunk ;; *) exit 9 ;; esac"#);
    assert_eq!(fact(&sandbox, "", "branch"), "trunk");
}

#[test]
fn the_default_branch_is_the_remotes_or_else_a_usual_one() {
    let sandbox = repository();
    assert_eq!(fact(&sandbox, "", "default_branch"), Value::Null);
    run_git(&sandbox, "branch master");
    assert_eq!(fact(&sandbox, "", "default_branch"), "master");
    run_git(&sandbox, "update-ref refs/remotes/origin/develop HEAD");
    run_git(&sandbox, "symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/develop");
    assert_eq!(fact(&sandbox, "", "default_branch"), "develop");
    sandbox.stand_in("git", "exit 9");
    assert_eq!(push_detail(&sandbox, "origin topic", PushDetail::DefaultBranch), "develop");
    assert_eq!(push_detail(&sandbox, "fork topic", PushDetail::DefaultBranch), Value::Null);
}

#[test]
fn a_push_has_the_url_that_git_would_use() {
    let sandbox = repository();
    run_git(&sandbox, "remote add origin https://example.com/a.git");
    assert_eq!(push_detail(&sandbox, "", PushDetail::Url), "https://example.com/a.git");
    run_git(&sandbox, "config url.ssh://other.example/.pushInsteadOf https://example.com/");
    assert_eq!(push_detail(&sandbox, "origin main", PushDetail::Url), "ssh://other.example/a.git");
    run_git(&sandbox, "config remote.origin.pushurl ../third");
    assert_eq!(push_detail(&sandbox, "origin main", PushDetail::Url), "../third");
    assert_eq!(push_detail(&sandbox, "https://me:word@b.example/x main", PushDetail::Url), "https://b.example/x");
}

#[test]
fn followed_tags_are_a_destination() {
    let sandbox = repository();
    assert_eq!(push(&sandbox, "--follow-tags origin topic"), "origin topic --follow-tags");
    run_git(&sandbox, "tag -a v1 -m old");
    run_git(&sandbox, "update-ref refs/remotes/origin/topic HEAD");
    run_git(&sandbox, "commit --allow-empty -m second");
    run_git(&sandbox, "config push.followTags true");
    run_git(&sandbox, "tag light");
    assert_eq!(push(&sandbox, ""), "origin topic");
    run_git(&sandbox, "tag -a v2 -m new");
    assert_eq!(push(&sandbox, ""), "origin topic --follow-tags");
    assert_eq!(push(&sandbox, "--no-follow-tags"), "origin topic");
    assert_eq!(push_from(&sandbox, text(&sandbox.project), "")["branch"], "topic");
    assert_eq!(push_detail(&sandbox, "origin topic light", PushDetail::Tags), json!(["light", "v2"]));
}

#[test]
fn git_is_asked_whether_settings_force_a_push_only_when_one_could() {
    let sandbox = repository();
    let forced = |line| push_detail(&sandbox, line, PushDetail::ForcedBySettings);
    run_git(&sandbox, "config include.path more");
    let broken = sandbox.stand_in("git", "exit 9");
    assert_eq!(forced(""), false);
    std::fs::remove_file(broken).unwrap();
    sandbox.write(".git/more", "[remote \"backup\"]\n\tmirror\n[remote \"fork\"]\n\tpush = +HEAD:refs/heads/wip\n");
    assert_eq!([forced("backup"), forced("fork"), forced("origin")], [true, true, false]);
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

    let twin = |path, project| RealDisk::default().worktree_twin(&at(&sandbox, path), &at(&sandbox, project));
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
