//! Hangs, panics and fatal signals.

use std::io::{Read, Write};
use std::process::Stdio;

use capt_hook::hook::failsafe;
use serde_json::json;

use super::{NO_FORCE, Reply, bash, capped, event, guarded_by, hook, reply_to, with};
use crate::support::{Sandbox, finish};

/// Blocks only when the helper succeeds, so a helper that merely dies would let the call through.
const ASKS_A_HELPER: &str = r#"
lookup = { name = "helper", run = ["helper"], timeout = "40s" }

[[hook]]
name = "guard"
on = ["PreToolUse", "PermissionRequest", "Stop"]
only_if.field."/lookup/helper/status" = 0
block = "The helper objects."
"#;

#[test]
fn the_watchdog_denies_and_leaves_no_child() {
    let sandbox = guarded_by(ASKS_A_HELPER);
    hook(&sandbox, &event("SessionStart")).assert_silent();
    let pipe = sandbox.home.join("held");
    assert!(sandbox.program("mkfifo").arg(&pipe).status().unwrap().success());
    // Its own wait would end before the watchdog, so the helper sets that off.
    sandbox.stand_in("helper", "exec 3>~/held; sleep 30 & kill -ALRM $PPID; sleep 30; echo survived >&3");
    for (name, decision) in [("PreToolUse", "deny"), ("PermissionRequest", "deny"), ("Stop", "")] {
        let pipe = pipe.clone();
        // The read ends once no process holds the pipe.
        let left = std::thread::spawn(move || std::fs::read_to_string(pipe).unwrap());
        let reply = reply_to(&mut sandbox.command(&["run"]), &with(bash("ls"), event(name)));
        assert!(reply.decision() == decision && reply.notice().contains("did not finish in time"), "{reply:?}");
        assert_eq!(left.join().unwrap(), "");
    }
}

#[test]
fn under_a_shorter_watchdog_a_slow_program_costs_no_redaction() {
    let sandbox = guarded_by(
        "[[hook]]\nname = 'mask'\non = 'PostToolUse'\nredact = true\n\
         [[hook]]\nname = 'slow'\non = 'PostToolUse'\nrun.argv = ['sleep', '30']\n\
         [[hook]]\nname = 'git'\non = 'PostToolUse'\nonly_if.field.'/git/loss'.exists = true\nwarn = 'Lost.'",
    );
    assert!(sandbox.program("git").args(["init", "--quiet"]).status().unwrap().success());
    sandbox.stand_in("git", "sleep 30");
    sandbox.write(".env", "PAYMENTS_API_KEY=made-up-4711\n");
    let result = serde_json::json!({ "tool_response": { "stdout": "made-up-4711" } });
    let call = with(with(bash("git reset --hard"), event("PostToolUse")), result);
    let Reply(reply) = reply_to(sandbox.command(&["run"]).env("CAPT_HOOK_WATCHDOG", "8s"), &call);
    assert_eq!(reply["hookSpecificOutput"]["updatedToolOutput"]["stdout"], "[capt-hook-masked:PAYMENTS_API_KEY]");
}

#[test]
fn a_helper_past_its_own_time_out_keeps_the_block() {
    let sandbox = guarded_by(&ASKS_A_HELPER.replace("40s", "1s"));
    sandbox.stand_in("helper", "sleep 30");
    hook(&sandbox, &bash("ls")).assert_denies("timed out");
}

#[test]
fn stdin_that_never_closes_ends_in_a_deny() {
    let sandbox = guarded_by(NO_FORCE);
    let mut command = sandbox.command(&["run", "PreToolUse"]);
    let mut child =
        command.env("CAPT_HOOK_WATCHDOG", "1s").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.as_ref().unwrap().write_all(b"{").unwrap();
    let mut stdout = String::new();
    child.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
    assert!(child.wait().unwrap().success());
    Reply(serde_json::from_str(&stdout).unwrap()).assert_denies("did not finish");
}

/// No input is known to crash the product, so this test starts itself again and crashes there, under the hook's guard.
#[test]
fn a_crash_denies_on_the_gates_only() {
    fn descend(depth: u64) -> u64 {
        if std::hint::black_box(depth) == u64::MAX { 0 } else { std::hint::black_box(descend(depth + 1)) }
    }
    if let Some((name, how)) = std::env::var("CRASH").ok().as_deref().and_then(|crash| crash.split_once(' ')) {
        failsafe::arm(capt_hook::event::Client::Claude, Some(name));
        if let Ok(signal) = how.parse() {
            // SAFETY: it only runs the handler under test.
            #[allow(unsafe_code)]
            let _ = unsafe { libc::raise(signal) };
            std::process::exit(1);
        }
        panic!("on purpose {}", if how == "overflow" { descend(0) } else { 0 });
    }
    let sandbox = Sandbox::new();
    for (name, decision) in [("PreToolUse", "deny"), ("PermissionRequest", "deny"), ("Stop", "")] {
        let signals = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE].map(|signal| signal.to_string());
        for how in ["panic", "overflow"].into_iter().chain(signals.iter().map(String::as_str)) {
            let mut again = sandbox.program(std::env::current_exe().unwrap());
            again.args(["a_crash_denies", "--nocapture"]).env("CRASH", format!("{name} {how}"));
            let finished = finish(&mut again, "");
            assert_eq!(finished.code, Some(0), "{finished:?}");
            let reply = Reply(serde_json::from_str(&finished.stdout[finished.stdout.find('{').unwrap()..]).unwrap());
            assert!(reply.decision() == decision && reply.notice().contains("it crashed"), "{reply:?}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_denies() {
    let sandbox = guarded_by(NO_FORCE);
    let start = with(bash("ls"), json!({ "numbers": "LIST" })).to_string();
    let stdin = start.replace("\"LIST\"", &format!("[{}0]", "0,".repeat(8 << 20)));
    let finished = finish(&mut capped(&sandbox, &["-v 250000"]), stdin);
    assert_eq!(finished.code, Some(0), "{finished:?}");
    Reply(serde_json::from_str(&finished.stdout).unwrap()).assert_denies("it crashed");
}

#[test]
fn a_cap_on_file_size_does_not_end_the_hook() {
    let sandbox = guarded_by(NO_FORCE);
    reply_to(&mut capped(&sandbox, &["-f 0"]), &bash("git push -f")).assert_denies("No force.");
    reply_to(&mut capped(&sandbox, &["-f 0"]), &bash("ls")).assert_silent();
}

#[test]
fn closed_streams_do_not_end_the_hook_with_a_signal() {
    let sandbox = guarded_by(NO_FORCE);
    let mut shell = sandbox.program("/bin/sh");
    shell.args(["-c", r#"exec "$0" run PreToolUse <&-"#, env!("CARGO_BIN_EXE_capt-hook")]);
    Reply(serde_json::from_str(&finish(&mut shell, "").stdout).unwrap()).assert_denies("not readable JSON");

    let mut hook =
        sandbox.command(&["run", "PreToolUse"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    drop(hook.stdout.take());
    hook.stdin.take().unwrap().write_all(bash("git push -f").to_string().as_bytes()).unwrap();
    assert_eq!(hook.wait().unwrap().code(), Some(0));
}
