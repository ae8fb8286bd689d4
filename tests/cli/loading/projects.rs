//! Finding the project and its policies from wherever the client was started.

use std::path::Path;

use serde_json::json;

use super::{commit_all, forbids, git};
use crate::failures::{POLICY, Reply, bash, guarded_by, reply_to, with};
use crate::support::Sandbox;

/// As Claude Code starts a hook: it names the folder that it was started in.
fn named(sandbox: &Sandbox, folder: &Path, options: &[&str], command: &str) -> Reply {
    let mut hook = sandbox.command(&["run"]);
    hook.args(options).current_dir(folder).env("CLAUDE_PROJECT_DIR", folder);
    reply_to(&mut hook, &with(bash(command), json!({ "cwd": folder })))
}

fn unnamed(sandbox: &Sandbox, folder: &Path, options: &[&str], command: &str) -> Reply {
    let mut hook = sandbox.command(&["run"]);
    hook.args(options).current_dir(folder).env_remove("CLAUDE_PROJECT_DIR");
    reply_to(&mut hook, &with(bash(command), json!({ "cwd": folder })))
}

const SCHEMA_IS_FIXED: &str =
    "hook = { name = 'h', on = 'PreToolUse', only_if.writes = '/db/schema', block = 'Fixed.' }";

#[test]
fn another_tools_policies_folder_hides_nothing() {
    let sandbox = guarded_by(&forbids("make"));
    sandbox.write("app/policies/post_policy.rb", "class PostPolicy; end");
    sandbox.write("app/policies/retention.toml", "days = 30\n[settings]\nuser = 'a'");
    unnamed(&sandbox, &sandbox.project.join("app"), &[], "make").assert_denies("No make.");
    unnamed(&sandbox, &sandbox.project.join("app/policies"), &[], "ls").assert_silent();
}

#[test]
fn a_subfolders_own_policies_come_first_even_when_broken() {
    let sandbox = guarded_by(&forbids("make"));
    commit_all(&sandbox);
    sandbox.write("web/policies/own.toml", forbids("npm"));
    sandbox.write("api/policies/own.toml", "[[hook");
    for start in [named, unnamed] {
        start(&sandbox, &sandbox.project.join("web"), &[], "npm test").assert_denies("No npm.");
        start(&sandbox, &sandbox.project.join("api"), &[], "npm test").assert_denies("does not compile");
    }
}

#[test]
fn from_a_subfolder_the_policies_at_the_top_load_and_their_paths_start_there() {
    for (file, options) in [(POLICY, &[][..]), (".claude/policies/main.toml", &["--policies", ".claude/policies"])] {
        let sandbox = Sandbox::new();
        sandbox.write(file, SCHEMA_IS_FIXED);
        sandbox.write("db/.claude/settings.local.json", "{}");
        commit_all(&sandbox);
        for start in [named, unnamed] {
            start(&sandbox, &sandbox.project.join("db"), options, "touch schema").assert_denies("Fixed.");
        }
    }
}

#[test]
fn a_named_project_takes_no_policies_from_outside_its_repository() {
    let sandbox = guarded_by(&forbids("make"));
    git(&sandbox, "init -q cloned");
    sandbox.write("plain/notes.txt", "");
    for folder in ["cloned", "plain"] {
        named(&sandbox, &sandbox.project.join(folder), &[], "make").assert_silent();
    }
}

#[test]
fn a_worktree_loads_the_main_checkouts_untracked_policies_until_it_has_its_own() {
    for (file, options) in [(POLICY, &[][..]), (".claude/policies/main.toml", &["--policies", ".claude/policies"])] {
        for place in ["../beside", ".claude/worktrees/inside"] {
            let sandbox = Sandbox::new();
            commit_all(&sandbox);
            git(&sandbox, &format!("worktree add -q {place}"));
            sandbox.write(file, SCHEMA_IS_FIXED);
            let worktree = sandbox.project.join(place).canonicalize().unwrap();
            for start in [named, unnamed] {
                start(&sandbox, &worktree, options, "touch db/schema").assert_denies("Fixed.");
            }
            sandbox.write(worktree.join(file), forbids("touch"));
            named(&sandbox, &worktree, options, "touch db/schema").assert_denies("No touch.");
        }
    }
}

#[test]
fn a_worktree_uses_the_main_checkouts_neighbours() {
    let sandbox = guarded_by("use = '../../team'");
    sandbox.write("../team/shared.toml", forbids("make"));
    commit_all(&sandbox);
    git(&sandbox, "worktree add -q .claude/worktrees/topic");
    named(&sandbox, &sandbox.project.join(".claude/worktrees/topic"), &[], "make").assert_denies("No make.");
}
