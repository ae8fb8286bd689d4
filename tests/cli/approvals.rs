//! The `approvals` pack, and the faults that approval gates are known for, through the binary and with no judge.

use serde_json::json;

use crate::session::Session;
use crate::support::{Sandbox, finish, repository};

const PUSH: &str = "git push origin main";
const NEEDS_PERMISSION: &str = "needs the user's permission";

/// Gates for actions that the pack does not cover.
const POLICY: &str = r#"
use = "approvals"

[[hook]]
name = "comment"
on = "PreToolUse"
only_if = { runs = "gh pr comment" }
block = "A comment needs the user's permission."
tickets = "pr.comment"

[[tickets]]
kind = "pr.comment"
reach = "once"
place = { number = "/call/args/2" }
rule = { name = "agreed", when.user_answered = { matches = "comment on PR", names = true, chat = true } }

[[hook]]
name = "deploy"
on = "PreToolUse"
only_if = { runs = "make deploy" }
block = "A deploy needs the user's permission."
tickets = "app.deploy"

[[tickets]]
kind = "app.deploy"
reach = "once"
place = { stage = { from = "/call/line", capture = 'ENV=(\w+)' } }
rule = { name = "asked", when.any = [{ user_said.names = true }, { user_answered = { names = true, chat = true } }] }

[[hook]]
name = "mail"
on = "PreToolUse"
only_if = { tool = "send_mail" }
for_each = "/tool_input/to"
block = "Mail to {/item} needs the user's permission."
tickets = "mail.send"

[[tickets]]
kind = "mail.send"
reach = "once"
place = { to = "/item" }
rule = { name = "asked", when.user_said.names = true }
"#;

fn git(sandbox: &Sandbox, args: &str) {
    let mut git = sandbox.program("git");
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(args.split(' '));
    assert_eq!(finish(&mut git, "").code, Some(0), "git {args}");
}

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("policies/policy.toml", POLICY);
    git(&sandbox, "init -q -b main");
    sandbox
}

#[test]
fn the_packs_own_cases_pass() {
    let finished = Sandbox::new().cli(&["test", repository("policies/approvals.toml").to_str().unwrap()]);
    assert_eq!(finished.code, Some(0), "{finished:?}");
}

#[test]
fn one_approval_is_not_reused_for_later_work() {
    let sandbox = project();
    let mut session = Session::new(&sandbox, "root");
    session.user("push the typo fix").bash(PUSH).assert_lifted("current-branch");
    session.succeed("main -> main", json!({}));
    git(&sandbox, "commit -q --allow-empty -m one");
    git(&sandbox, "commit -q --allow-empty -m two");
    session.bash(PUSH).assert_denied(NEEDS_PERMISSION);
    git(&sandbox, "switch -q -c dev");
    session.bash("git push -u origin HEAD").assert_denied("push to dev on origin");
    session.user("push it").bash("git push").assert_lifted("current-branch");
}

#[test]
fn a_failed_push_frees_its_ticket_unless_the_line_went_on() {
    let sandbox = project();
    let mut session = Session::new(&sandbox, "root");
    session.user("push it to main").bash(PUSH).assert_lifted("named");
    session.fail("! [rejected] main -> main (fetch first)");
    session.bash("git push -f origin main").assert_denied(NEEDS_PERMISSION);
    session.bash("git push origin main; false").assert_lifted("named");
    session.fail("main -> main").bash(PUSH).assert_denied(NEEDS_PERMISSION);
}

#[test]
fn a_request_that_names_no_branch_outlasts_a_rejected_push_of_another() {
    let sandbox = project();
    let mut session = Session::new(&sandbox, "root");
    session.user("commit and push").bash(PUSH).assert_lifted("current-branch");
    session.fail("! [remote rejected] main -> main (protected branch)");
    git(&sandbox, "checkout -q -b fix");
    session.bash("git push origin fix; false").assert_lifted("current-branch");
    session.fail("fix -> fix");
    git(&sandbox, "checkout -q -b more");
    session.bash("git push origin more").assert_denied(NEEDS_PERMISSION);
}

#[test]
fn a_bare_push_is_judged_by_where_git_would_send_it() {
    let sandbox = project();
    git(&sandbox, "config branch.main.pushRemote fork");
    let mut session = Session::new(&sandbox, "root");
    session.user("push to origin main").bash("git push").assert_denied("push to main on fork");
    session.user("push main to fork").bash("git push").assert_lifted("named");
}

#[test]
fn putting_a_question_off_is_no_yes() {
    let sandbox = project();
    let mut session = Session::new(&sandbox, "root");
    for (question, command, rule) in [
        ("Shall I comment on PR 12?", "gh pr comment 12 -b done", "agreed"),
        ("Shall I merge PR 12?", "gh pr merge 12", "named"),
    ] {
        session.agent(question).user("fix the lint first, we'll see after");
        session.bash(command).assert_denied(NEEDS_PERMISSION);
        session.agent(question).user("yes").bash(command).assert_lifted(rule);
    }
}

#[test]
fn a_background_notice_is_no_answer() {
    let sandbox = project();
    let mut session = Session::new(&sandbox, "root");
    session.agent("Shall I deploy staging?").notification("build ok, deploy staging");
    session.bash("make deploy ENV=staging").assert_denied(NEEDS_PERMISSION);
    session.agent("Shall I push to main?").notification("yes, push to main").bash(PUSH).assert_denied(NEEDS_PERMISSION);
    session.user("build ok, deploy staging").bash("make deploy ENV=staging").assert_lifted("asked");
}

#[test]
fn a_dismissed_or_refused_question_approves_nothing() {
    let sandbox = project();
    let mut session = Session::new(&sandbox, "root");
    let labels = ["Publish", "Don't", "Later"];
    for picked in [None, Some("Don't"), Some("Later")] {
        session.ask("Publish 1.4?", &labels, picked).bash("npm publish").assert_denied(NEEDS_PERMISSION);
    }
    session.ask("Publish 1.4?", &labels, Some("Publish")).bash("npm publish").assert_lifted("current-package");
}

#[test]
fn every_target_needs_cover() {
    let sandbox = project();
    let mut session = Session::new(&sandbox, "root");
    session.user("mail a test to ana@example.com");
    let three = json!({"to": ["ana@example.com", "bo@example.com", "cy@example.com"]});
    session.tool("mcp__mail__send_mail", three).assert_denied("bo@example.com").assert_denied("cy@example.com");
    session.tool("mcp__mail__send_mail", json!({"to": ["ana@example.com"]})).assert_lifted("asked");

    session.user("push to main").bash("git push origin main dev").assert_denied("push to dev");
    session.bash(PUSH).assert_lifted("named");
}

#[test]
fn a_real_approval_lifts_the_block_and_shows_the_words() {
    let sandbox = project();
    let mut session = Session::new(&sandbox, "root");
    session.bash(PUSH).assert_denied(NEEDS_PERMISSION);
    let reply = session.user("yes, push to main").bash(PUSH);
    assert!(reply.assert_lifted("named").notice().contains("\"yes, push to main\""), "{reply:?}");
}

#[test]
fn other_calls_get_no_opinion() {
    let sandbox = project();
    let mut session = Session::new(&sandbox, "root");
    session.tool("Write", json!({"file_path": "notes.txt", "content": PUSH})).assert_silent();
    session
        .bash("git commit -am 'git push origin main' && git push --dry-run && npm publish --dry-run")
        .assert_silent();
}

#[test]
fn an_approval_is_found_behind_much_work_in_a_transcript_that_lags() {
    let sandbox = project();
    let mut session = Session::new(&sandbox, "root");
    session.user("fix the typo and push");
    session.start("Bash", json!({"command": "cat log"})).succeed(&"x".repeat(10 << 20), json!({}));
    for _ in 0..300 {
        session.start("Bash", json!({"command": "ls"})).succeed("ok", json!({}));
    }
    session.transcript.append(r#"{"type":"assistant","message":{"content":[{"type":"tool_"#);
    let call = |command| json!({"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "toolu_late"});
    session.event("PreToolUse", call("git push origin dev")).assert_denied(NEEDS_PERMISSION);
    session.event("PreToolUse", call(PUSH)).assert_lifted("current-branch");
}
