//! `recommended` on real repositories: silence where nothing is at stake, and what a block says would be lost.
//! No guarded command is run.

use std::path::Path;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::support::{Sandbox, finish};

/// A repository on `main`, in a session that began an hour ago.
struct Project(Sandbox);

impl Project {
    fn new() -> Self {
        let project = Self(Sandbox::new());
        project.0.write("policies/main.toml", "use = 'recommended'");
        project.0.write(".gitignore", "/ignored\n/data\n.env\n");
        project.0.write("a.txt", "1\n2\n3\n4\n5\n");
        project.0.write("b.txt", "b\n");
        project.git(&["init -q -b main", "add .", "commit -q -m first"]);
        let began = chrono::Utc::now() - chrono::TimeDelta::hours(1);
        let line =
            json!({"type": "user", "uuid": "u1", "timestamp": began.to_rfc3339(), "message": {"content": "Hello."}});
        project.0.write(project.0.home.join("session.jsonl"), format!("{line}\n"));
        project
    }

    fn git(&self, lines: &[&str]) {
        for line in lines {
            let mut command = self.0.program("git");
            command.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(line.split(' '));
            let finished = finish(&mut command, "");
            assert_eq!(finished.code, Some(0), "git {line}: {}", finished.stderr);
        }
    }

    fn commit(&self, path: &str, text: &str) {
        self.0.write(path, text);
        self.git(&[&format!("add {path}"), &format!("commit -q -m {path}")]);
    }

    fn write_before_the_session(&self, path: impl AsRef<Path>) {
        let file = std::fs::File::options().write(true).open(self.0.write(path, "older\n")).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(86_400)).unwrap();
    }

    /// The reason for a denial, or `None` for silence.
    fn denial(&self, command: &str) -> Option<String> {
        let event = json!({
            "hook_event_name": "PreToolUse", "session_id": "session", "tool_use_id": "toolu_1", "cwd": self.0.project,
            "transcript_path": self.0.home.join("session.jsonl"), "tool_name": "Bash", "tool_input": {"command": command},
        });
        let finished = finish(&mut self.0.command(&["run"]), event.to_string());
        assert_eq!(finished.code, Some(0), "{finished:?}");
        if finished.stdout.is_empty() {
            return None;
        }
        let reply: Value = serde_json::from_str(&finished.stdout).unwrap();
        assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "deny", "{command}: {reply}");
        Some(reply["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap().to_owned())
    }

    #[track_caller]
    fn passes(&self, commands: &[&str]) {
        for command in commands {
            assert_eq!(self.denial(command), None, "{command}");
        }
    }

    #[track_caller]
    fn denies(&self, reason: &str, commands: &[&str]) {
        for command in commands {
            let denial = self.denial(command);
            assert!(denial.as_ref().is_some_and(|denial| denial.contains(reason)), "{command}: {denial:?}");
        }
    }
}

#[test]
fn a_discard_is_stopped_only_where_it_would_lose_something() {
    let project = Project::new();
    project.passes(&[
        "git reset --hard",
        "git checkout .",
        "git restore a.txt",
        "git clean -fdx",
        "git checkout -f main",
    ]);
    project.0.write("a.txt", "changed\n");
    project.passes(&["git restore b.txt", "git checkout main -- b.txt", "git checkout main b.txt", "git clean -f"]);
    let discards =
        ["git reset --hard", "git checkout a.txt", "git restore .", "git switch -f main", "git restore '*.txt'"];
    project.denies("uncommitted work in a.txt", &discards);

    project.git(&["add a.txt"]);
    project.passes(&["git restore a.txt"]);
    project.denies("a.txt", &["git restore -SW a.txt", "git checkout HEAD -- a.txt"]);
    project.0.write("ignored/notes", "");
    project.denies("ignored/", &["git clean -fdx"]);
}

#[test]
fn changes_that_status_does_not_show_are_still_at_stake() {
    let project = Project::new();
    project.git(&["switch -q -c other"]);
    project.commit("c.txt", "theirs\n");
    project.git(&["switch -q main"]);
    project.0.write("c.txt", "untracked\n");
    project.denies("c.txt", &["git reset --hard other", "git checkout other -- c.txt", "git checkout -f other"]);
    project.git(&["update-index --assume-unchanged b.txt"]);
    project.0.write("b.txt", "hidden\n");
    project.denies("b.txt", &["git restore b.txt"]);
}

#[test]
fn commits_may_go_once_they_are_merged_pushed_rebased_or_squashed() {
    let project = Project::new();
    for branch in ["merged", "pushed", "rebased", "squashed", "spike"] {
        project.git(&[&format!("switch -q -c {branch} main")]);
        project.commit(&format!("{branch}.txt"), "one\n");
        project.commit(&format!("{branch}.txt"), "two\n");
    }
    project.git(&["branch twin spike", "switch -q squashed"]);
    project.commit("a.txt", "1\n2\n3\n4\nfive\n");
    project.git(&["switch -q main", "merge -q merged", "update-ref refs/remotes/origin/pushed pushed"]);
    project.commit("a.txt", "zero\n1\n2\n3\n4\n5\n");
    project.git(&["cherry-pick rebased~1 rebased", "merge --squash squashed", "commit -q -m squash"]);
    project.commit("squashed.txt", "three\n");

    project.passes(&["git branch -D merged pushed rebased squashed", "git checkout main && git branch -D spike"]);
    project.denies("commits that are kept", &["git branch -D spike twin", "git branch -D spike; git branch -D twin"]);
    project.denies("1 commit that is kept nowhere else", &["git reset --hard HEAD~1"]);
    project.git(&["switch -q squashed"]);
    project.commit("late.txt", "after the squash\n");
    project.git(&["switch -q main"]);
    project.denies("kept nowhere else", &["git branch -D squashed"]);
}

#[test]
fn without_proof_the_block_stays() {
    let project = Project::new();
    let unproven = [
        "git stash pop && git reset --hard",
        "git reset HEAD~1 && git checkout .",
        "mv notes.md a.txt; git restore a.txt",
        "git switch other && git reset --hard HEAD~1",
        "git branch -m main old && git branch -D old",
        "git branch -D @{-1}",
        "git --git-dir=../other/.git reset --hard",
        "GIT_WORK_TREE=~ git checkout .",
        "git restore \"$file\"",
        "git reset --hard origin/unknown",
    ];
    project.denies("cannot be listed beforehand", &unproven);
    project.0.stand_in("git", "exit 128");
    project.denies("git failed", &["git reset --hard"]);
}

#[test]
fn a_scratch_repository_is_free_unless_it_is_a_worktree_of_another() {
    let project = Project::new();
    let temp = tempfile::tempdir_in("/tmp").unwrap();
    let temp = temp.path().display();
    project.git(&[&format!("clone -q . {temp}/clone"), &format!("worktree add -q {temp}/linked")]);
    project.passes(&[&format!("git worktree remove --force {temp}/linked")]);
    for folder in ["clone", "linked"] {
        project.0.write(format!("{temp}/{folder}/a.txt"), "changed\n");
    }
    project.passes(&[&format!("cd {temp}/clone && git reset --hard && git stash clear")]);
    project.denies(
        "a.txt",
        &[&format!("git -C {temp}/linked reset --hard"), &format!("git worktree remove -f {temp}/linked")],
    );
}

#[test]
fn a_delete_is_stopped_where_no_other_copy_exists() {
    let project = Project::new();
    for path in
        ["scans/a.pdf", "ignored/a.js", "data/app.db", "dist/a.js", ".env", "../notes.txt", "clone/c.txt", "b.txt"]
    {
        project.write_before_the_session(path);
    }
    project.git(&["commit -q -m older b.txt", "-C clone init -q", "-C clone add .", "-C clone commit -q -m only"]);
    project.0.write("mine/new.txt", "");
    project.0.write("../mine.txt", "");
    project.passes(&["rm -rf mine ignored dist b.txt missing", "rm ~/mine.txt", "mv scans old", "echo A=1 >> .env"]);
    project.denies("scans/a.pdf", &["rm -r scans", "rm scans/*", "find scans -name '*.pdf' -delete"]);
    project.denies("database", &["rm -rf data", "rm data/app.db"]);
    project.denies("outside the project", &["rm ~/notes.txt"]);
    project.denies("settings", &["rm .env", "echo A=1 > .env"]);
    project.denies("1 commit", &["rm -rf clone"]);
    project.git(&["-C clone update-ref refs/remotes/origin/main HEAD"]);
    project.passes(&["rm -rf clone"]);
}

#[test]
fn settings_and_the_default_branch_decide_what_a_push_risks() {
    let project = Project::new();
    project.git(&[
        "update-ref refs/remotes/origin/live HEAD",
        "symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/live",
    ]);
    project.passes(&["git push backup", "git push --force-with-lease origin topic"]);
    project.denies("default branch", &["git push --force-with-lease origin live", "git push --force-with-lease"]);
    project.git(&["config remote.backup.mirror true"]);
    project.denies("forced push", &["git push backup"]);
}

#[test]
fn ordinary_calls_start_no_program() {
    let project = Project::new();
    project.write_before_the_session("node_modules/a/index.js");
    project.0.write("mine.txt", "");
    project.0.stand_in("git", r#"touch "$HOME/started""#);
    let ordinary =
        ["git commit -am x && git push", "git checkout topic", "rm -rf node_modules mine.txt", "npm test > out.txt"];
    project.passes(&ordinary);
    assert!(!project.0.home.join("started").exists());
}

#[test]
fn a_push_pointed_elsewhere_is_could_not_tell() {
    let project = Project::new();
    let policy = "[[hook]]\nname = 'main'\non = 'PreToolUse'\nonly_if.field.'/git/push/branch' = 'live'\nblock = 'No.'";
    project.0.write("policies/main.toml", policy);
    project.passes(&["git push", "git -c color.ui=never push"]);
    project.denies(
        "another repository",
        &["git --git-dir=../x push", "GIT_DIR=../x git push", "export GIT_DIR=x; git push"],
    );
    project.denies("settings of its own", &["GIT_CONFIG_COUNT=1 git push", "git -c remote.origin.push=HEAD:live push"]);
}

#[test]
fn the_pointers_for_edits_and_time_work_in_a_policys_tests() {
    let path = crate::support::repository("tests/data/packs/pointers.toml");
    let finished = Sandbox::new().cli(&["test", path.to_str().unwrap()]);
    assert_eq!(finished.code, Some(0), "{}{}", finished.stdout, finished.stderr);
}
