//! The compiled policies on disk are never trusted over the text.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use super::{NO_FORCE, POLICY, bash, guarded_by, hook, reply_to};
use crate::support::Sandbox;

fn cache_file(sandbox: &Sandbox, extension: &str) -> PathBuf {
    let mut files = fs::read_dir(sandbox.state.join("capt-hook/policies")).unwrap().map(|entry| entry.unwrap().path());
    files.find(|path| path.extension().is_some_and(|found| found == extension)).unwrap()
}

#[test]
fn an_edit_of_the_same_size_and_time_counts_at_once() {
    let sandbox = guarded_by(NO_FORCE);
    hook(&sandbox, &bash("git pull -f")).assert_silent();
    let modified = fs::metadata(sandbox.project.join(POLICY)).unwrap().modified().unwrap();
    let path = sandbox.write(POLICY, NO_FORCE.replace("push", "pull"));
    fs::File::options().write(true).open(path).unwrap().set_modified(modified).unwrap();
    hook(&sandbox, &bash("git pull -f")).assert_denies("No force.");
}

#[test]
fn a_torn_cut_or_foreign_cache_is_rebuilt() {
    let (sandbox, other) = (guarded_by(NO_FORCE), guarded_by(""));
    hook(&sandbox, &bash("ls")).assert_silent();
    hook(&other, &bash("ls")).assert_silent();
    let path = cache_file(&sandbox, "graph");
    let sound = fs::read(&path).unwrap();
    let mut torn = sound.clone();
    torn[memchr::memmem::find(&sound, b"No force.").unwrap()] = b'G';
    let foreign = fs::read(cache_file(&other, "graph")).unwrap();
    let longer = [&sound[..], b"more"].concat();
    for damaged in [&torn[..], &sound[..sound.len() / 2], &sound[..9], b"", &vec![0; sound.len()], &foreign, &longer] {
        fs::write(&path, damaged).unwrap();
        hook(&sandbox, &bash("git push -f")).assert_denies("No force.");
        assert!(fs::read(&path).unwrap() == sound);
    }
}

#[test]
fn a_last_good_text_that_is_damaged_or_open_to_others_is_not_used() {
    let damages: [fn(PathBuf); 2] = [
        |path| fs::write(path, "{\"policies/main.toml\": \"").unwrap(),
        |path| fs::set_permissions(path, fs::Permissions::from_mode(0o666)).unwrap(),
    ];
    for damage in damages {
        let sandbox = guarded_by(NO_FORCE);
        hook(&sandbox, &bash("make")).assert_silent();
        damage(cache_file(&sandbox, "json"));
        sandbox.write(POLICY, "[[hook");
        hook(&sandbox, &bash("make")).assert_denies("does not compile");
    }
}

#[test]
fn a_state_folder_that_cannot_be_written_changes_no_decision() {
    let sandbox = guarded_by(NO_FORCE);
    let state = sandbox.write("a file", "").join("state");
    let run = |command| reply_to(sandbox.command(&["run"]).env("CAPTAIN_HOOK_STATE_DIR", &state), &bash(command));
    run("git push -f").assert_denies("No force.");
    run("ls").assert_silent();
}

#[test]
fn what_is_kept_for_a_deleted_project_is_swept() {
    let sandbox = guarded_by(NO_FORCE);
    let cache = sandbox.state.join("capt-hook/policies");
    let files = || fs::read_dir(&cache).unwrap().count();
    let judge_in = |name: &str| {
        sandbox.write(sandbox.home.join(name).join(POLICY), NO_FORCE);
        let mut command = sandbox.command(&["run"]);
        reply_to(command.env("CLAUDE_PROJECT_DIR", sandbox.home.join(name)), &bash("ls")).assert_silent();
    };
    judge_in("kept");
    let for_one_project = files();
    judge_in("deleted");
    fs::remove_dir_all(sandbox.home.join("deleted")).unwrap();
    let (old, recent) = (sandbox.write(cache.join("old.graph"), ""), sandbox.write(cache.join("recent.json"), ""));
    fs::File::options().write(true).open(&old).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();

    judge_in("new");
    assert!(!old.exists() && recent.exists());
    assert_eq!(files(), 2 * for_one_project + 1);
}
