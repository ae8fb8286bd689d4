//! The programs and requests under the back ends, which lookups use too.

use std::path::Path;

use capt_hook::host::http;
use capt_hook::sys::program::{self, Failure, OUTPUT_CAP, Output, Run};

use super::*;
use crate::support::finish;

const PATIENT: Duration = Duration::from_secs(60);

fn shell(script: &str, run: Run) -> Result<Output, Failure> {
    program::run(&Run { argv: &["/bin/sh".into(), "-c".into(), script.into()], ..run })
}

fn patient<'a>() -> Run<'a> {
    Run { timeout: PATIENT, ..Run::default() }
}

/// A killed process may stay on as a zombie until something reaps it.
fn assert_ends(pid: &str) {
    let ended = (0..200).any(|_| {
        std::thread::sleep(Duration::from_millis(25));
        let state = finish(Sandbox::new().program("ps").args(["-o", "stat=", "-p", pid.trim()]), "").stdout;
        state.trim().is_empty() || state.trim().starts_with('Z')
    });
    assert!(ended, "process {pid} is still running");
}

/// Runs one test again as a process of its own, for a test that changes something process-wide.
fn passes_alone(test: &str, variables: &[(&str, &str)]) {
    let mut command = Sandbox::new().program(std::env::current_exe().unwrap());
    command.args(["--exact", &format!("judge_back_ends::host::{test}")]).current_dir("/");
    let finished = finish(command.env("ALONE", "1").envs(variables.iter().copied()), "");
    assert!(finished.stdout.contains("1 passed"), "{finished:?}");
}

#[test]
fn a_program_gets_its_folder_and_variables_and_gives_its_status() {
    let env = vec![("ADDED".into(), Some("a b".into())), ("HOME".into(), None)];
    let run = Run { cwd: Some(Path::new("/")), env, ..patient() };
    let output = shell(r#"echo "$PWD|$ADDED|$HOME"; printf '\377' >&2; exit 3"#, run).unwrap();
    assert_eq!(output, Output { status: 3, stdout: "/|a b|\n".into(), stderr: "\u{fffd}".into(), truncated: false });
    assert_eq!(shell("kill -TERM $$", patient()).unwrap().status, 143);
}

#[test]
fn a_missing_program_is_told_from_a_missing_folder() {
    assert_eq!(program::run(&Run { argv: &["/no/such/program".into()], ..patient() }), Err(Failure::NotInstalled));
    let nowhere = Run { cwd: Some(Path::new("/no/such/folder")), ..patient() };
    assert!(matches!(shell("true", nowhere), Err(Failure::Other(_))));
    assert!(matches!(program::run(&patient()), Err(Failure::Other(_))));
}

#[test]
fn large_input_and_output_do_not_deadlock() {
    let stdin = &vec![b'x'; OUTPUT_CAP + 1];
    let whole = shell("cat", Run { stdin: &stdin[1..], ..patient() }).unwrap();
    assert_eq!((whole.stdout.len(), whole.truncated), (OUTPUT_CAP, false));
    let capped = shell("cat >&2; echo done", Run { stdin, ..patient() }).unwrap();
    assert_eq!((capped.stderr.len(), capped.truncated, capped.stdout.as_str()), (OUTPUT_CAP, true, "done\n"));
    assert_eq!(shell("echo unread", Run { stdin, ..patient() }).unwrap().stdout, "unread\n");
}

#[test]
fn a_grandchild_neither_holds_us_nor_outlives_the_program() {
    assert_ends(&shell("sleep 600 & echo $!", patient()).unwrap().stdout);
}

#[test]
fn the_time_out_kills_the_whole_group() {
    let sandbox = Sandbox::new();
    let run = Run { cwd: Some(&sandbox.project), timeout: SHORT_DEADLINE, ..patient() };
    assert_eq!(shell("trap '' TERM; sleep 600 & echo $! > pid; wait", run), Err(Failure::TimedOut));
    assert_ends(&std::fs::read_to_string(sandbox.project.join("pid")).unwrap());
}

#[test]
fn the_watchdog_can_kill_what_is_running() {
    if std::env::var_os("ALONE").is_none() {
        return passes_alone("the_watchdog_can_kill_what_is_running", &[]);
    }
    let running = std::thread::spawn(|| shell("sleep 600", patient()));
    while !running.is_finished() {
        program::kill_running();
        std::thread::sleep(Duration::from_millis(10));
    }
    assert_eq!(running.join().unwrap().unwrap().status, 137);
}

#[test]
fn get_gives_any_status_and_refuses_an_oversized_body() {
    let server = Server::playing([Reply::text(404, "gone"), Reply::text(200, &"x".repeat(http::BODY_CAP + 1))]);
    assert_eq!(http::get(&server.url, Duration::MAX), Ok((404, "gone".into())));
    assert_eq!(http::get(&server.url, PATIENT).unwrap_err(), "the reply is longer than 4 MB");
    assert!(http::get("ftp://127.0.0.1/", PATIENT).unwrap_err().contains("must start with http"));
}

#[test]
fn an_error_does_not_repeat_the_url() {
    let server = Server::playing([Reply::Dropped]);
    let error = http::get(&format!("{}/?token=secret", server.url), PATIENT).unwrap_err();
    assert!(error.starts_with("lost the connection") && !error.contains("secret"), "{error}");
}

#[test]
fn loopback_bypasses_a_proxy() {
    if std::env::var_os("ALONE").is_none() {
        let proxy = Server::playing([Reply::text(200, "proxied")]);
        return passes_alone("loopback_bypasses_a_proxy", &[("HTTP_PROXY", &proxy.url), ("ALL_PROXY", &proxy.url)]);
    }
    let server = Server::playing([Reply::text(200, "direct")]);
    assert_eq!(http::get(&server.url, PATIENT), Ok((200, "direct".into())));
}
