//! Policies that do not compile, cannot be read or have gone.

use std::fs;

use serde_json::json;

use super::{NO_FORCE, POLICY, bash, call, event, guarded_by, hook, reply_to, with};
use crate::support::Sandbox;

const BROKEN: &str = "[[hook]]\nname = 'no-force'\non = 'PreToolUse'\nblok = 'No.'\n";
const LAST_GOOD: &str = "last good version is still in force";
const NO_SECRETS: &str = "hook = { name = 'secret', on = 'PreToolUse', only_if.reads = '.env', block = 'Secret.' }";

#[test]
fn the_last_good_text_stays_in_force_until_the_file_is_fixed() {
    let sandbox = guarded_by(NO_FORCE);
    hook(&sandbox, &bash("ls")).assert_silent();
    for broken in [BROKEN.as_bytes(), b"[[hook", b"\xff\xfe[\0"] {
        sandbox.write(POLICY, broken);
        hook(&sandbox, &bash("git push -f")).assert_denies("No force.");
        let reply = hook(&sandbox, &bash("make"));
        reply.assert_only_tells(LAST_GOOD);
        reply.assert_only_tells(POLICY);
    }
    sandbox.write(POLICY, NO_FORCE.replace("No force.", "Fixed."));
    hook(&sandbox, &bash("git push -f")).assert_denies("Fixed.");
    hook(&sandbox, &bash("make")).assert_silent();
}

#[test]
fn edits_to_other_files_count_while_one_is_broken() {
    let sandbox = guarded_by(NO_FORCE);
    hook(&sandbox, &bash("ls")).assert_silent();
    sandbox.write(POLICY, BROKEN);
    sandbox.write("policies/secrets.toml", NO_SECRETS);
    hook(&sandbox, &bash("cat .env")).assert_denies("Secret.");
    hook(&sandbox, &bash("git push -f")).assert_denies("No force.");
}

#[test]
fn with_no_good_version_only_the_way_out_is_open() {
    let sandbox = guarded_by(BROKEN);
    sandbox.write("policies/secrets.toml", NO_SECRETS);
    let write = |path: &str| call("Write", json!({ "file_path": sandbox.project.join(path), "content": "" }));
    let us = env!("CARGO_BIN_EXE_capt-hook");
    let commands = ["make", "cat a > b", "ls; rm a", "cat $(make)", "capt-hook check && make", "cat 'a", "./ls"];
    let preloaded = bash(&format!("LD_PRELOAD=a.so {us} check"));
    let others = [write("notes.txt"), write("policies/secrets.toml"), call("mcp__a__b", json!({})), preloaded];
    for denied in commands.map(bash).into_iter().chain(others) {
        let reply = hook(&sandbox, &denied);
        reply.assert_denies("policies/main.toml:4: unknown key `blok`");
        reply.assert_denies("capt-hook check");
    }
    hook(&sandbox, &with(bash("make"), event("PermissionRequest"))).assert_denies("does not compile");

    let reading = ["capt-hook check", &format!("{us} check"), "cat policies/main.toml | head"].map(bash);
    let others = [call("Read", json!({ "file_path": POLICY })), call("AskUserQuestion", json!({})), event("Stop")];
    for passed in reading.into_iter().chain(others) {
        hook(&sandbox, &passed).assert_only_tells("Tool calls are blocked until it is fixed");
    }
    hook(&sandbox, &bash("cat .env")).assert_denies("Secret.");

    assert_eq!(hook(&sandbox, &write(POLICY)).decision(), "ask");
    hook(&sandbox, &with(write(POLICY), event("PermissionRequest"))).assert_silent();
}

#[test]
fn a_stray_file_leaves_looking_pulling_and_moving_it_out() {
    let sandbox = guarded_by(NO_FORCE);
    sandbox.write("policies/retention.toml", "days = 30");
    let looking = [
        "git status",
        "git --no-pager log --oneline -5 -- policies | head",
        "cd policies && ls -la && git diff HEAD~1 2>/dev/null",
        "git -C policies show HEAD:./retention.toml",
    ];
    for command in looking {
        hook(&sandbox, &bash(command)).assert_only_tells("blocked until it is fixed");
    }
    let mending = [
        "git pull",
        "git fetch origin && git pull --rebase",
        "mv policies/retention.toml config/",
        "cd policies; git mv retention.toml ..",
        "rm policies/retention.toml && capt-hook check",
        "git rm policies/retention.toml",
        "git restore policies/retention.toml",
        "git checkout origin/main -- policies/retention.toml",
    ];
    for command in mending {
        assert_eq!(hook(&sandbox, &bash(command)).decision(), "ask", "{command}");
    }
    let other_work = [
        "git push",
        "git pull && make",
        "git log > notes.txt",
        "git diff --output=notes.txt",
        "git -c core.pager=make log",
        "git fetch --upload-pack=make .",
        "GIT_EXTERNAL_DIFF=make git diff",
        "mv policies/main.toml .",
        "mv policies/*.toml .",
        "rm policies/retention.toml notes.txt",
        "rm -r policies",
        "git checkout .",
    ];
    for command in other_work {
        let reply = hook(&sandbox, &bash(command));
        assert!(reply.decision() == "deny" && reply.reason().contains("`mv` it out"), "{command}: {reply:?}");
    }
}

#[test]
fn a_new_broken_file_locks_even_beside_good_ones() {
    let sandbox = guarded_by(NO_FORCE);
    hook(&sandbox, &bash("make")).assert_silent();
    let new = sandbox.write("policies/new.toml", "[[hook");
    hook(&sandbox, &bash("make")).assert_denies("policies/new.toml:1");
    fs::remove_file(new).unwrap();
    hook(&sandbox, &bash("make")).assert_silent();
}

#[test]
fn a_deleted_file_stops_guarding_unless_another_needs_it() {
    let sandbox = guarded_by("hook = { name = 'h', on = 'PreToolUse', only_if.is = 'push', block = 'No push.' }");
    let names = sandbox.write("policies/names.toml", "condition = { name = 'push', runs = 'git push' }");
    let secrets = sandbox.write("policies/secrets.toml", NO_SECRETS);
    hook(&sandbox, &bash("cat .env")).assert_denies("Secret.");
    fs::remove_file(secrets).unwrap();
    hook(&sandbox, &bash("cat .env")).assert_silent();
    fs::remove_file(names).unwrap();
    hook(&sandbox, &bash("git push")).assert_denies("No push.");
    hook(&sandbox, &bash("make")).assert_only_tells(LAST_GOOD);
    fs::remove_dir_all(sandbox.project.join("policies")).unwrap();
    hook(&sandbox, &bash("git push")).assert_only_tells("no hook is left in policies");
    hook(&sandbox, &bash("git push")).assert_silent();
}

#[test]
fn a_missing_policies_path_is_a_broken_policy() {
    for path in ["~/mine", "~/mine/main.toml"] {
        let sandbox = Sandbox::new();
        let run = |command: &str| reply_to(&mut sandbox.command(&["run", "--policies", path]), &bash(command));
        run("make").assert_denies("cannot be read");
        sandbox.write(sandbox.home.join("mine/main.toml"), NO_FORCE);
        run("make").assert_silent();
        fs::remove_dir_all(sandbox.home.join("mine")).unwrap();
        run("git push -f").assert_denies("No force.");
        run("make").assert_only_tells(LAST_GOOD);
        sandbox.write(sandbox.home.join("mine/main.toml"), BROKEN);
        run("git push -f").assert_denies("No force.");
    }
}

#[test]
fn a_policy_that_is_no_regular_file_is_broken_and_never_waited_for() {
    let sandbox = guarded_by(NO_FORCE);
    assert!(sandbox.program("mkfifo").arg("policies/pipe.toml").status().unwrap().success());
    std::os::unix::fs::symlink("gone", sandbox.project.join("policies/link.toml")).unwrap();
    let reply = hook(&sandbox, &bash("make"));
    reply.assert_denies("policies/pipe.toml: this policy cannot be read: it is not a regular file");
    reply.assert_denies("policies/link.toml: this policy cannot be read");
}

#[test]
fn a_link_to_a_folder_that_has_gone_is_a_broken_policy() {
    let sandbox = Sandbox::new();
    sandbox.write("shared/main.toml", NO_FORCE);
    std::os::unix::fs::symlink("shared", sandbox.project.join("policies")).unwrap();
    hook(&sandbox, &bash("make")).assert_silent();
    fs::remove_dir_all(sandbox.project.join("shared")).unwrap();
    hook(&sandbox, &bash("git push -f")).assert_denies("No force.");
}

#[test]
fn a_file_named_policies_does_not_hide_the_folder_above() {
    let sandbox = guarded_by(NO_FORCE);
    sandbox.write("bin/policies", "#!/bin/sh");
    let push = with(bash("git push -f"), json!({ "cwd": sandbox.project.join("bin") }));
    reply_to(sandbox.command(&["run"]).env_remove("CLAUDE_PROJECT_DIR"), &push).assert_denies("No force.");
}
