//! The packs on a real disk. Their own examples cover each hook.

use serde_json::json;

use super::{Answer, expect, git, project, tool_event};
use crate::support::{Sandbox, repository};

const BOTH: &str = "use = ['safety', 'protect']";

fn lines(text: &str) -> Vec<&str> {
    text.lines().filter(|line| !line.is_empty()).collect()
}

#[test]
fn they_pass_their_own_examples_and_every_hook_is_documented() {
    for pack in ["safety", "protect", "data", "infra", "outbound", "recommended"] {
        let path = repository(&format!("policies/{pack}.toml"));
        let finished = Sandbox::new().cli(&["test", path.to_str().unwrap()]);
        assert_eq!(finished.code, Some(0), "{}{}", finished.stdout, finished.stderr);
        let page = if pack == "recommended" { "README" } else { pack };
        let page = std::fs::read_to_string(repository(&format!("docs/packs/{page}.md"))).unwrap();
        for hook in std::fs::read_to_string(path).unwrap().split("[[hook]]\nname = \"").skip(1) {
            let name = hook.split('"').next().unwrap();
            assert!(page.contains(&format!("`{name}`")), "{name}");
        }
    }
}

#[test]
fn ordinary_work_is_met_with_silence() {
    expect(&project(BOTH), "silence", &lines(include_str!("../../data/commands/ordinary.txt")));
}

#[test]
fn destructive_commands_are_denied() {
    expect(&project("use = 'safety'"), "deny", &lines(include_str!("../../data/commands/destructive.txt")));
}

#[test]
fn data_and_infra_know_each_familys_common_tools() {
    let sandbox = project("use = ['data', 'infra']");
    expect(&sandbox, "deny", &lines(include_str!("../../data/commands/at_stake.txt")));
    expect(&sandbox, "silence", &lines(include_str!("../../data/commands/nothing_at_stake.txt")));
}

#[test]
fn ordinary_and_commonly_blocked_commands_start_no_program() {
    let sandbox = project(BOTH);
    sandbox.stand_in("git", r#"touch "$HOME/started""#);
    expect(&sandbox, "silence", &["git checkout topic", "git push", "rm -rf lib"]);
    expect(&sandbox, "deny", &["git push -f", "git reset --hard v1", "git checkout .", "rm -rf ~/notes"]);
    assert!(!sandbox.home.join("started").exists());
}

#[test]
fn a_search_too_large_to_list_is_still_ordinary_work() {
    let sandbox = project("use = 'safety'");
    // Each link leads back to the folder, so a few entries make more paths than are ever listed.
    for name in 0..20 {
        std::os::unix::fs::symlink(".", sandbox.project.join(format!("lib/{name}"))).unwrap();
    }
    expect(&sandbox, "silence", &["cat lib/*/*/*/*/*.rb", "rm -rf lib/*/*/*/*/*.pyc"]);
    expect(&sandbox, "deny", &["cat lib/*/*/*/*/*/.env", "rm -rf ~/*/*/*/*/*/*/*.pyc"]);
}

#[test]
fn links_and_worktrees_are_judged_by_where_they_lead() {
    let sandbox = project("use = 'safety'");
    sandbox.write(sandbox.home.join("notes/a"), "");
    let key = sandbox.write(sandbox.home.join(".ssh/deploy"), "");
    std::os::unix::fs::symlink(sandbox.home.join("notes"), sandbox.project.join("notes")).unwrap();
    std::os::unix::fs::symlink(key, sandbox.project.join("plain.txt")).unwrap();
    git(&sandbox, "worktree add -q -b topic ../linked");
    expect(&sandbox, "deny", &["rm -rf notes/", "rm -rf notes/*", "cat plain.txt", "rm -rf ../linked"]);
    expect(&sandbox, "silence", &["rm -rf notes", "rm -rf ../linked/lib"]);
}

#[test]
fn home_and_the_project_stay_guarded_inside_a_temp_folder() {
    let root = tempfile::tempdir_in("/tmp").unwrap();
    let mut sandbox = Sandbox::new();
    (sandbox.home, sandbox.project) = (root.path().join("home"), root.path().join("work/app"));
    sandbox.write("policies/main.toml", "use = 'safety'");
    sandbox.write(sandbox.home.join("notes/a"), "");
    let guarded = ["rm -rf ~", "rm -rf ~/notes", "rm -rf .", "rm -rf ..", "rm -rf ../*", "rm -rf ../..", "rm -rf /tmp"];
    expect(&sandbox, "deny", &guarded);
    expect(&sandbox, "silence", &["rm -rf build", "rm -rf ../scratch", "rm -rf /tmp/scratch"]);
}

#[test]
fn the_temp_folder_is_where_the_environment_says() {
    let sandbox = project("use = 'safety'");
    for (command, decision) in [("rm -rf $TMPDIR/build", "silence"), ("rm -rf $TMPDIR/../build", "deny")] {
        let event = tool_event(&sandbox.project, "Bash", json!({"command": command}));
        Answer::of(sandbox.command(&["run"]).env("TMPDIR", "/scratch/me"), event).assert(decision, "");
    }
}
