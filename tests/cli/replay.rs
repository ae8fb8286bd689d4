//! `capt-hook replay`.

use serde_json::{Value, json};

use crate::support::{Sandbox, repository};
use crate::transcript_writer::Transcript;

const PUSHES: &str = r#"
[[hook]]
name = "pushes"
on = "PreToolUse"
only_if = { runs = "git push" }
block = "Ask first."
tickets = "git.push"

[[tickets]]
kind = "git.push"
reach = "once"
single_use = true
place = { branch = "/git/push/branch" }
rule = [{ name = "asked", when = { user_said = { matches = "push", names = true } } }]

[[hook]]
name = "idle"
on = "PreToolUse"
only_if = { runs = "terraform destroy" }
block = "No."
"#;

/// A string is a prompt, and a list of one is a Bash call that succeeds.
fn record(sandbox: &Sandbox, steps: Value) {
    let mut transcript = Transcript::new(sandbox, "s1");
    for (number, step) in steps.as_array().unwrap().iter().enumerate() {
        let Some(command) = step.get(0) else {
            transcript.prompt(step.as_str().unwrap());
            continue;
        };
        let call =
            json!({"tool_use_id": format!("toolu_{number}"), "tool_name": "Bash", "tool_input": {"command": command}});
        transcript.call(&call);
        transcript.result(&call, "ok", false, json!({}));
    }
}

fn replay(sandbox: &Sandbox, args: &[&str]) -> (Vec<Value>, Value) {
    let finished = sandbox.cli(&[&["replay", "--json"], args].concat());
    assert_eq!(finished.code, Some(0), "{}", finished.stderr);
    let mut lines: Vec<Value> = finished.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let totals = lines.pop().unwrap()["totals"].take();
    (lines, totals)
}

#[test]
fn each_call_sees_only_what_came_before_it() {
    let sandbox = Sandbox::new();
    sandbox.write("policies/p.toml", PUSHES);
    let push = ["git push origin main"];
    let steps = json!(["fix the typo", ["ls"], push, "push it to main", push, push]);
    record(&sandbox, steps);

    let (listed, totals) = replay(&sandbox, &[]);
    assert_eq!(listed.iter().map(|line| &line["decision"]).collect::<Vec<_>>(), ["block", "lift", "block"]);
    assert_eq!((&totals["calls"], &totals["never_fired"]), (&json!(4), &json!(["idle"])));
    assert_eq!(totals["hooks"], json!({"pushes": {"block": 2, "lift": 1}}));
    assert_eq!(std::fs::read_dir(&sandbox.state).unwrap().count(), 0);
}

#[test]
fn against_lists_only_the_differences() {
    let sandbox = Sandbox::new();
    sandbox.write("policies/p.toml", PUSHES);
    sandbox.write("old.toml", PUSHES.replace("terraform destroy", "ls"));
    record(&sandbox, json!(["go", ["ls"], ["git push origin main"]]));
    let text = sandbox.cli(&["replay", "--against", "old.toml"]).stdout;
    assert!(text.contains("block by idle → pass  Bash ls") && !text.contains("git push"), "{text}");
}

#[test]
fn starts_nothing_and_marks_what_it_cannot_tell() {
    let sandbox = Sandbox::new();
    sandbox.stand_in("probe", "touch \"$HOME/started\"");
    let policy = r#"
        lookup = { name = "probe", run = ["probe"] }
        hook = [
          { name = "guard", on = "PreToolUse", only_if.field."/lookup/probe/status" = 1, block = "No." },
          { name = "runner", on = "PreToolUse", run = ["probe"] },
        ]"#;
    sandbox.write("policies/p.toml", policy);
    record(&sandbox, json!(["go", ["ls \u{1b}[2J"]]));
    let (listed, totals) = replay(&sandbox, &[]);
    assert_eq!((&listed[0]["unknown"], &totals["unsure"]), (&json!(["a lookup's result"]), &json!(1)));
    assert!(!sandbox.cli(&["replay"]).stdout.contains('\u{1b}'));
    assert!(!sandbox.home.join("started").exists());
}

#[test]
fn reads_every_recording_with_its_subagents() {
    let sandbox = Sandbox::new();
    sandbox.write("policies/p.toml", "[[hook]]\nname = 'all'\non = 'PreToolUse'\nwarn = 'seen'");
    let (listed, totals) = replay(&sandbox, &[repository("tests/data/transcripts").to_str().unwrap()]);
    assert_eq!((&totals["sessions"], &totals["calls"]), (&json!(14), &json!(47)));
    assert!(listed.iter().any(|line| line["agent"] == "a578d3b78c7ac8978"));
}

#[test]
fn says_so_when_there_is_nothing_to_replay() {
    let sandbox = Sandbox::new();
    sandbox.write("policies/p.toml", PUSHES);
    let finished = sandbox.cli(&["replay"]);
    assert!(finished.code == Some(1) && finished.stderr.contains("there are no transcripts in"), "{finished:?}");
    assert!(finished.stderr.contains(".claude/projects/"), "{finished:?}");
}

#[test]
fn a_repeated_call_is_judged_again_when_history_matters() {
    let sandbox = Sandbox::new();
    let policy = "[[hook]]\nname = 'h'\non = 'PreToolUse'\nonly_if = { runs = 'ls', ran = 'make' }\nblock = 'No.'";
    sandbox.write("policies/p.toml", policy);
    record(&sandbox, json!(["go", ["ls"], ["make"], ["ls"]]));
    let (listed, _) = replay(&sandbox, &[]);
    assert_eq!(listed.iter().map(|line| &line["call"]).collect::<Vec<_>>(), ["toolu_3"]);
}

#[test]
fn a_pass_is_never_listed_however_unsure() {
    let sandbox = Sandbox::new();
    let policy = "[[hook]]\nname = 'long'\non = 'PreToolUse'\nonly_if.field.'/file/lines'.gt = 900\nwarn = 'Long.'";
    sandbox.write("policies/p.toml", policy);
    record(&sandbox, json!(["go", ["cat README.md"]]));
    let (listed, totals) = replay(&sandbox, &[]);
    assert_eq!((listed.len(), &totals["listed"], &totals["unsure"]), (0, &json!(0), &json!(1)));
}

fn bash_call(id: &str, command: &str) -> Value {
    json!([{"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}}])
}

#[test]
fn a_push_is_judged_from_the_recorded_branch() {
    let sandbox = Sandbox::new();
    let policy = "[[hook]]\nname = 'h'\non = 'PreToolUse'\nblock = 'No.'
        only_if = { runs = 'git push', field.'/git/push/branches' = ['main', 'HEAD'] }";
    sandbox.write("policies/p.toml", policy);
    let mut transcript = Transcript::new(&sandbox, "s1");
    for (id, branch, command) in [
        ("topic", "topic", "git push"),
        ("bare", "main", "git push"),
        ("remote", "main", "git push -u origin"),
        ("head", "main", "git push origin +HEAD"),
        ("renamed", "topic", "git push origin HEAD:main"),
        ("tags", "main", "git push --tags"),
        ("detached", "HEAD", "git push"),
        ("elsewhere", "topic", "git -C /srv/other push"),
    ] {
        transcript.line("assistant", bash_call(id, command), json!({"gitBranch": branch}));
    }
    let (listed, _) = replay(&sandbox, &[]);
    let seen: Vec<_> =
        listed.iter().map(|line| (line["call"].as_str().unwrap(), line["unknown"] == json!([]))).collect();
    let sure = [("bare", true), ("remote", true), ("head", true), ("renamed", true)];
    assert_eq!(seen, [&sure[..], &[("detached", false), ("elsewhere", false)]].concat());
}

#[test]
fn a_subagents_call_in_a_progress_line_is_judged_once_on_earlier_words() {
    let sandbox = Sandbox::new();
    sandbox.write("policies/p.toml", PUSHES);
    let mut transcript = Transcript::new(&sandbox, "s1");
    let message = |id| json!({"type": "assistant", "message": {"content": bash_call(id, "git push origin main")}});
    let progress = |id| json!({"data": {"type": "agent_progress", "agentId": "a1", "message": message(id)}});
    transcript.prompt("fix the typo");
    transcript.line("progress", Value::Null, progress("early"));
    transcript.line("progress", Value::Null, progress("early"));
    transcript.prompt("push it to main");
    transcript.line("progress", Value::Null, progress("late"));

    let (listed, _) = replay(&sandbox, &[]);
    let seen: Vec<_> = listed.iter().map(|line| json!([line["call"], line["agent"], line["decision"]])).collect();
    assert_eq!(json!(seen), json!([["early", "a1", "block"], ["late", "a1", "lift"]]));

    sandbox.write(transcript.path.with_extension("").join("subagents/agent-a1.jsonl"), message("early").to_string());
    assert_eq!(replay(&sandbox, &[]).1["calls"], 2);
}

#[test]
fn every_hook_line_is_replayed_and_so_is_a_hook_that_only_observes() {
    let sandbox = Sandbox::new();
    let hook = |name: &str, effect: &str| {
        format!("[[hook]]\nname = '{name}'\non = 'PreToolUse'\nonly_if.runs = ['{name}', 'both']\n{effect}\n")
    };
    sandbox.write("policies/p.toml", hook("project", "warn = 'Hm.'") + &hook("trial", "block = 'No.'\nobserve = true"));
    sandbox.write(sandbox.home.join(".claude/policies/mine.toml"), hook("user", "block = 'No.'"));
    assert_eq!(sandbox.cli(&["init", "--user"]).code, Some(0));
    record(&sandbox, json!(["go", ["both"], ["project"], ["trial"]]));
    let (listed, totals) = replay(&sandbox, &[]);
    let seen: Vec<_> = listed.iter().map(|line| json!([line["decision"], line["hooks"], line["observed"]])).collect();
    let expected = json!([["block", ["user"], false], ["warn", ["project"], false], ["block", ["trial"], true]]);
    assert_eq!((json!(seen), &totals["hooks"]["trial"]), (expected, &json!({"block": 2})));
}

#[test]
fn reads_codexs_sessions_of_this_project() {
    let sandbox = Sandbox::new();
    sandbox.write("policies/p.toml", PUSHES);
    let arguments = json!({"cmd": "terraform destroy"}).to_string();
    let lines = [
        ("session_meta", json!({"id": "t1", "cwd": sandbox.project, "source": "cli"})),
        (
            "response_item",
            json!({"type": "function_call", "name": "exec_command", "arguments": arguments, "call_id": "c1"}),
        ),
    ];
    let lines =
        lines.map(|(kind, payload)| json!({"timestamp": "2026-03-02T09:15:00Z", "type": kind, "payload": payload}));
    let rollout = sandbox.home.join(".codex/sessions/2026/03/02/rollout-2026-03-02T09-15-00-t1.jsonl");
    sandbox.write(rollout, format!("{}\n{}\n", lines[0], lines[1]));
    let (listed, _) = replay(&sandbox, &["--client", "codex"]);
    let seen: Vec<_> = listed.iter().map(|line| json!([line["call"], line["subject"], line["hooks"]])).collect();
    assert_eq!(json!(seen), json!([["c1", "terraform destroy", ["idle"]]]));
}

#[test]
fn approvals_wants_only_the_judge_for_a_push() {
    let sandbox = Sandbox::new();
    sandbox.write("policies/p.toml", "use = 'approvals'");
    let mut transcript = Transcript::new(&sandbox, "s1");
    for (id, said) in [("unasked", "fix the typo"), ("asked", "commit and push")] {
        transcript.prompt(said);
        transcript.line("assistant", bash_call(id, "git push"), json!({"gitBranch": "topic"}));
    }
    let (listed, _) = replay(&sandbox, &[]);
    assert_eq!(listed.iter().map(|line| &line["decision"]).collect::<Vec<_>>(), ["block", "lift"]);
    assert!(!json!(listed).to_string().contains("the state of git"), "{listed:?}");
}
