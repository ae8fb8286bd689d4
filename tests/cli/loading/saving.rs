//! Events that arrive while a policy is being written.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, UNIX_EPOCH};

use super::{commit_all, forbids, git};
use crate::failures::{POLICY, bash, event, guarded_by, hook};
use crate::support::Sandbox;

/// Judges forbidden calls for as long as `disturb` is repeated beside them.
fn assert_guard_holds_during(sandbox: &Sandbox, disturb: impl Fn() + Sync) {
    hook(sandbox, &bash("make")).assert_denies("No make.");
    let is_over = AtomicBool::new(false);
    let replies: Vec<_> = std::thread::scope(|threads| {
        threads.spawn(|| {
            while !is_over.load(Ordering::Relaxed) {
                disturb();
            }
        });
        let replies = std::panic::catch_unwind(|| (0..25).map(|_| hook(sandbox, &bash("make"))).collect());
        is_over.store(true, Ordering::Relaxed);
        replies.unwrap()
    });
    for reply in replies {
        reply.assert_denies("No make.");
    }
}

fn pause() {
    std::thread::sleep(Duration::from_millis(3));
}

#[test]
fn the_guard_holds_through_saves_in_place() {
    let (first, second) = (forbids("npm"), forbids("make"));
    let whole = format!("{first}{second}");
    let sandbox = guarded_by(&whole);
    assert_guard_holds_during(&sandbox, || {
        for text in ["", &first, &whole] {
            sandbox.write(POLICY, text);
            pause();
        }
    });
}

#[test]
fn the_guard_holds_while_the_folder_is_replaced() {
    let sandbox = guarded_by(&forbids("make"));
    assert_guard_holds_during(&sandbox, || {
        fs::remove_dir_all(sandbox.project.join("policies")).unwrap();
        pause();
        sandbox.write(POLICY, forbids("make"));
        pause();
    });
}

#[test]
fn the_guard_holds_through_checkouts() {
    let sandbox = guarded_by(&forbids("make"));
    commit_all(&sandbox);
    git(&sandbox, "switch -q -c topic");
    sandbox.write(POLICY, forbids("make") + &forbids("npm"));
    git(&sandbox, "commit -q -a -m more");
    assert_guard_holds_during(&sandbox, || {
        git(&sandbox, "checkout -q main");
        git(&sandbox, "checkout -q topic");
    });
}

#[test]
fn a_file_that_was_just_emptied_keeps_its_hooks_and_its_last_good_text() {
    let sandbox = guarded_by("use = '../common.toml'");
    sandbox.write("common.toml", forbids("make"));
    hook(&sandbox, &bash("ls")).assert_silent();
    sandbox.write(POLICY, "");
    hook(&sandbox, &bash("make")).assert_denies("No make.");
    sandbox.write(POLICY, "[[hook");
    hook(&sandbox, &bash("make")).assert_denies("No make.");
}

#[test]
fn the_user_is_told_once_when_the_last_hook_goes() {
    let removals: [fn(&Sandbox); 3] = [
        |sandbox| fs::remove_file(sandbox.project.join(POLICY)).unwrap(),
        |sandbox| _ = sandbox.write(POLICY, "# None for now."),
        |sandbox| fs::File::create(sandbox.project.join(POLICY)).unwrap().set_modified(UNIX_EPOCH).unwrap(),
    ];
    for remove in removals {
        let sandbox = guarded_by(&forbids("make"));
        hook(&sandbox, &bash("ls")).assert_silent();
        remove(&sandbox);
        // Nobody would see a message on this event.
        hook(&sandbox, &event("SessionEnd")).assert_silent();
        hook(&sandbox, &bash("make")).assert_only_tells("no hook is left in policies, so its guards are off");
        hook(&sandbox, &bash("make")).assert_silent();
    }
}
