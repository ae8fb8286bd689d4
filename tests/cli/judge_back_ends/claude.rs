//! `claude -p`, played by a script.

use super::*;

fn court(script: &str) -> Court {
    let court = Court::new();
    court.sandbox.stand_in("claude", &format!("PATH=/usr/bin:/bin\n{script}"));
    court
}

fn printing(result: &Value, status: u8) -> Court {
    let court = court(&format!("cat \"$HOME/result\"; exit {status}"));
    court.sandbox.write(court.sandbox.home.join("result"), result.to_string());
    court
}

fn success(answer: Value) -> Value {
    json!({ "type": "result", "subtype": "success", "is_error": false, "structured_output": answer })
}

#[test]
fn an_allow_counts_only_for_supplied_ids() {
    for (answer, verdict) in answers() {
        assert_eq!(printing(&success(answer), 0).decide(), verdict);
    }
    let verbose = json!([{ "type": "system" }, success(allowing(&[WORDS]))]);
    assert_eq!(printing(&verbose, 0).decide(), allowed(&[WORDS]));
}

#[test]
fn talk_and_failures_are_no_verdict() {
    let talk = json!({ "subtype": "success", "result": allowing(&[WORDS]).to_string() });
    printing(&talk, 0).assert_no_verdict("not a verdict");
    printing(&success(json!({ "allow": true })), 0).assert_no_verdict("not a verdict");
    printing(&success(allowing(&[WORDS])), 1).assert_no_verdict("exit status 1");
    for said in ["Not logged in", "API Error: 401", "API Error: 429", "API Error: 529"] {
        let failed = json!({ "is_error": true, "result": said, "structured_output": allowing(&[WORDS]) });
        printing(&failed, 0).assert_no_verdict(said);
    }
    court("echo 'unknown option' >&2; exit 2").assert_no_verdict("exit status 2, unknown option");
    court("kill -9 $$").assert_no_verdict("exit status 137");
}

#[test]
fn is_stopped_at_the_deadline() {
    let mut court = court("sleep 600");
    court.hearing.deadline = SHORT_DEADLINE;
    court.assert_no_verdict("claude -p: timed out");
}

#[test]
fn runs_apart_from_the_project_with_the_case_on_stdin() {
    let mut court = court(r#"cat > "$HOME/stdin"; { pwd; echo "judge=$CAPT_HOOK_JUDGE"; echo "$*"; } > "$HOME/call""#);
    court.hearing.action.summary = "send @/etc/hostname".into();
    court.assert_no_verdict("not a verdict");
    let read = |name: &str| std::fs::read_to_string(court.sandbox.home.join(name)).unwrap();

    let (stdin, call) = (read("stdin"), read("call"));
    assert!(!stdin.contains('@'));
    assert_eq!(serde_json::from_str::<Value>(&stdin).unwrap()["action"]["summary"], "send @/etc/hostname");
    let start = "/\njudge=off\n-p --safe-mode --settings {\"disableAllHooks\":true} --strict-mcp-config --tools  \
        --disable-slash-commands --no-session-persistence --model haiku ";
    assert!(call.starts_with(start) && !call.contains("C0123"), "{call}");
}

#[test]
fn a_missing_sign_in_and_an_old_client_are_explained() {
    printing(&json!({ "is_error": true, "result": "Not logged in" }), 1).assert_no_verdict("CLAUDE_CODE_OAUTH_TOKEN");
    court("echo \"error: unknown option '--safe-mode'\" >&2; exit 1").assert_no_verdict("2.1.169");
}

#[test]
fn a_client_that_is_not_on_the_path_is_found_by_its_pid() {
    use std::io::Read;
    use std::process::Stdio;

    let mut court = Court::new();
    let script = "$| = 1; if (@ARGV) { print STDERR 'started again'; exit 1 } print 'x'; <STDIN>";
    let bundle = court.sandbox.write("Application Support/claude-code/cli.js", script);
    let mut running = court.sandbox.program("perl");
    let mut running = running.arg(bundle).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    running.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    court.set("CLAUDE_PID", &running.id().to_string());
    court.assert_no_verdict("started again");
    running.wait().unwrap();

    court.set("CLAUDE_PID", &std::process::id().to_string());
    court.assert_no_verdict("not installed");
}
