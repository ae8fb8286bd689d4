//! What `run` answers on each event, and the values that a policy can read there.

use serde_json::{Value, json};

use crate::host::{Host, context, recorded};
use crate::judge_back_ends::server::{Reply, Server};
use crate::support::{files_in, finish};
use crate::transcript_writer::with;

/// One recorded payload for each event but `ConfigChange`.
const SAMPLES: [&str; 12] = [
    "SessionStart.startup",
    "UserPromptSubmit.typed",
    "PreToolUse.bash",
    "PermissionRequest.bash",
    "PostToolUse.bash",
    "PostToolUseFailure.bash",
    "Stop.plain",
    "SubagentStart.plain",
    "SubagentStop.plain",
    "PreCompact.manual",
    "Notification.idle",
    "SessionEnd.exit",
];

fn event_of(sample: &str) -> &str {
    sample.split('.').next().unwrap()
}

fn hook(on: &[&str], rest: &str) -> String {
    format!("[[hook]]\nname = 'only'\non = {on:?}\n{rest}\n")
}

fn specific(event: &str, fields: Value) -> Value {
    json!({ "hookSpecificOutput": with(json!({ "hookEventName": event }), fields) })
}

#[test]
fn a_warning_reaches_the_agent_or_else_the_user_on_every_recorded_payload() {
    let session = Host::new(&hook(&SAMPLES.map(event_of), "warn = 'On {/hook_event_name}.'"));
    let payloads = files_in("tests/data/payloads");
    assert!(payloads.len() > 60);
    for path in payloads {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let (event, text) = (event_of(name), format!("On {}.", event_of(name)));
        let expected = match event {
            "SessionStart" | "UserPromptSubmit" | "PreToolUse" | "PostToolUse" | "PostToolUseFailure"
            | "SubagentStart" => specific(event, json!({ "additionalContext": text })),
            _ if SAMPLES.map(event_of).contains(&event) => json!({ "systemMessage": text }),
            _ => Value::Null,
        };
        assert_eq!(session.send(&recorded(name)), expected, "{name}");
    }
}

#[test]
fn each_effect_has_its_reply_where_it_works_and_is_refused_elsewhere() {
    let input = json!({ "command": "ls -a", "description": "List" });
    let dialog = |decision: Value| specific("PermissionRequest", json!({ "decision": decision }));
    let before = |fields: Value| specific("PreToolUse", fields);
    let go_on = json!({ "decision": "block", "reason": "No." });
    let effects = [
        (
            "block = 'No.'",
            vec![
                ("PreToolUse", before(json!({ "permissionDecision": "deny", "permissionDecisionReason": "No." }))),
                ("PermissionRequest", dialog(json!({ "behavior": "deny", "message": "No." }))),
                ("Stop", go_on.clone()),
                ("SubagentStop", go_on),
            ],
        ),
        (
            "ask = 'Sure?'",
            vec![("PreToolUse", before(json!({ "permissionDecision": "ask", "permissionDecisionReason": "Sure?" })))],
        ),
        (
            "allow = true",
            vec![
                ("PreToolUse", before(json!({ "permissionDecision": "allow" }))),
                ("PermissionRequest", dialog(json!({ "behavior": "allow" }))),
            ],
        ),
        (
            "rewrite = { '/tool_input/command' = 'ls -a' }",
            vec![
                ("PreToolUse", before(json!({ "updatedInput": input }))),
                ("PermissionRequest", dialog(json!({ "behavior": "allow", "updatedInput": input }))),
            ],
        ),
    ];
    for (effect, replies) in effects {
        let session = Host::new(&hook(&replies.iter().map(|(event, _)| *event).collect::<Vec<_>>(), effect));
        for sample in SAMPLES {
            let event = with(recorded(sample), json!({ "tool_input": { "command": "ls", "description": "List" } }));
            let expected = replies.iter().find(|(event, _)| *event == event_of(sample)).map(|(_, reply)| reply);
            let mut reply = session.send(&event);
            let notice = reply.as_object_mut().and_then(|reply| reply.shift_remove("systemMessage"));
            assert_eq!(&reply, expected.unwrap_or(&Value::Null), "{effect} on {sample}");
            let blocks_a_call = effect.starts_with("block") && reply.get("hookSpecificOutput").is_some();
            assert_eq!(notice.is_some(), blocks_a_call, "{effect} on {sample}");
        }
        session.sandbox.write("policies/policy.toml", hook(&SAMPLES.map(event_of), effect));
        let refused = session.sandbox.cli(&["check"]).stderr.matches("capt_hook::wrong_event").count();
        assert_eq!(refused, SAMPLES.len() - replies.len(), "{effect}");
    }
}

#[test]
fn unknown_fields_and_odd_inputs_never_disarm_a_guard() {
    let session = Host::new(&hook(&["PreToolUse"], "only_if.runs = 'git push'\nblock = 'No.'"));
    for fields in [
        json!({ "novel": [null], "permission_mode": "novel", "effort": 7 }),
        json!({ "hook_event_name": "preToolUse" }),
        json!({ "session_id": null, "transcript_path": 7, "cwd": "" }),
        json!({ "tool_input": { "command": ["git", "push"] } }),
        json!({ "tool_name": "mcp__remote__shell" }),
    ] {
        session.denied(&with(session.bash("toolu_1", "git push"), fields));
    }
    assert_eq!(session.send(&with(session.bash("toolu_1", ""), json!({ "tool_input": null }))), Value::Null);
}

#[test]
fn max_fires_is_counted_across_processes() {
    let session = Host::new(&hook(&["PreToolUse"], "max_fires = 2\nwarn = 'Hello.'"));
    let heard = |name| context(&session.send(&session.event(name))) == "Hello.";
    let order = ["PreToolUse.bash", "PreToolUse.read", "PreToolUse.bash", "PreToolUse.bash-in-subagent"];
    assert_eq!(order.map(heard), [true, true, false, true]);
}

#[test]
fn a_pack_loads_once_and_loses_only_the_hook_that_is_disabled() {
    let session = Host::new("use = 'safety'");
    let (reset, force) = (session.bash("toolu_1", "git reset --hard"), session.bash("toolu_2", "git push --force"));
    let alone = session.send(&force);
    session.sandbox.write("policies/again.toml", "use = ['safety', 'safety']");
    assert_eq!(session.send(&force), alone);

    let explained = finish(&mut session.sandbox.command(&["explain", "--json"]), force.to_string());
    let hooks = serde_json::from_str::<Value>(&explained.stdout).unwrap()["hooks"].take();
    session.sandbox.write("policies/again.toml", format!("disable = {hooks}"));
    assert_eq!([&alone, &session.send(&force), &session.send(&reset)].map(Value::is_null), [false, true, false]);
}

#[test]
fn waiting_means_work_other_than_the_agents_own() {
    let session = Host::new(&hook(&["Stop", "SubagentStop"], "skip_if.waiting = true\nblock = 'Go on.'"));
    let stops = ["Stop.plain", "Stop.background-task", "Stop.cron", "SubagentStop.plain", "SubagentStop.compaction"];
    assert_eq!(
        stops.map(|name| session.send(&recorded(name))["decision"] == "block"),
        [true, false, false, true, false]
    );
}

#[test]
fn the_mounts_read_the_real_world() {
    let template = "{/git/branch} {/git/dirty} {/tasks/open_count} {/tasks/open/0/subject} {/env/STAGE} \
                    {/session/tree} {/session/agent} {/session/lane} {/session/parent_agent_type}";
    let mut session = Host::new(&hook(&["PreToolUse"], &format!("warn = '{template}'")));
    let outside_git = with(session.event("PreToolUse.bash"), json!({ "cwd": "/" }));
    assert_eq!(context(&session.send(&outside_git)), "  0   root main false ");

    let sandbox = &session.sandbox;
    assert!(sandbox.program("git").args(["init", "-q", "-b", "trunk"]).status().unwrap().success());
    sandbox.write(sandbox.home.join(".claude/tasks/root/1.json"), r#"{"id":"1","subject":"Ship","status":"pending"}"#);
    session.variables.push(("STAGE", "test".to_owned()));
    let event = with(session.event("PreToolUse.bash-in-subagent"), json!({ "agent_id": "a1" }));
    assert_eq!(context(&session.send(&event)), "trunk true 1 Ship test root a1 true general-purpose");
}

#[test]
fn skip_permissions_is_read_from_the_clients_command_line() {
    let session = Host::new(&hook(&["PreToolUse"], "only_if.skip_permissions = true\nwarn = 'Unattended.'"));
    // A shell under the client's name. The `exit` keeps it from replacing itself with the hook.
    let client = session.sandbox.bin.join("claude");
    std::os::unix::fs::symlink("/bin/sh", &client).unwrap();
    let warns = |flag: &str| {
        let mut command = session.sandbox.program(&client);
        command.args(["-c", "\"$0\" run; exit", env!("CARGO_BIN_EXE_capt-hook"), flag]);
        finish(&mut command, session.event("PreToolUse.bash").to_string()).stdout.contains("Unattended.")
    };
    let flags = ["--dangerously-skip-permissions", "--allow-dangerously-skip-permissions", "--verbose"];
    assert_eq!(flags.map(warns), [true, true, false]);
}

#[test]
fn lookups_are_fetched_once_when_needed_and_their_arguments_stay_text() {
    let server = Server::playing([Reply::json(200, json!({ "owner": "ops" }))]);
    let session = Host::new(&format!(
        r#"
        lookup = [
            {{ name = "program", run = ["describe", "{{/tool_input/name}}"] }},
            {{ name = "file", file = "owners.json" }},
            {{ name = "page", http = "{}/owners/{{/tool_input/name}}" }},
        ]
        [[hook]]
        name = "report"
        on = "PreToolUse"
        only_if = {{ field."/lookup/program/status" = 3, tool = "Deploy" }}
        warn = "{{/lookup/program/stdout}}|{{/lookup/file/json/web}}|{{/lookup/page/status}}|{{/lookup/page/json/owner}}"
        "#,
        server.url
    ));
    session.sandbox.stand_in("describe", "echo asked >> calls; echo \"$# $1\"; exit 3");
    session.sandbox.write("owners.json", r#"{"web":"dev"}"#);
    let event = with(session.event("PreToolUse.bash"), json!({ "tool_input": { "name": "a/b $(c)?" } }));
    assert_eq!(session.send(&event), Value::Null);
    let reply = session.send(&with(event, json!({ "tool_name": "Deploy" })));
    assert_eq!(context(&reply), "1 a/b $(c)?|dev|200|ops");
    assert_eq!(std::fs::read_to_string(session.sandbox.project.join("calls")).unwrap(), "asked\n");
    let paths: Vec<String> = server.requests().into_iter().map(|request| request.path).collect();
    assert_eq!(paths, ["/owners/a%2Fb%20%24%28c%29%3F"]);
}

#[test]
fn a_program_gets_the_event_and_only_its_failure_is_reported() {
    let session = Host::new(&hook(&["PostToolUse", "Stop"], "run = 'verify'"));
    let (edit, stop) = (session.event("PostToolUse.edit"), session.event("Stop.plain"));
    let reply = session.send(&stop);
    assert_eq!(reply.as_object().unwrap().len(), 1);
    assert!(reply["systemMessage"].as_str().unwrap().starts_with("only: `verify` did not run"), "{reply}");

    session.sandbox.stand_in("verify", "cat > seen.json; echo chatter");
    assert_eq!(session.send(&edit), Value::Null);
    let seen = std::fs::read(session.sandbox.project.join("seen.json")).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&seen).unwrap(), edit);

    session.sandbox.stand_in("verify", "echo out; echo err >&2; exit 2");
    let report = "only: `verify` exited with status 2.\nout\nerr";
    assert_eq!(session.send(&edit), specific("PostToolUse", json!({ "additionalContext": report })));
    assert_eq!(session.send(&stop), json!({ "decision": "block", "reason": report }));
}

#[test]
fn a_value_in_a_shells_script_stays_text_and_a_missing_one_starts_nothing() {
    let script = r#"printf '%s|' {/tool_input/text} "<{/tool_input/text}>" '[{/tool_input/text}]' > seen"#;
    let session = Host::new(&hook(&["PostToolUse"], &format!("run = ['sh', '-c', {script:?}]")));
    let seen = session.sandbox.project.join("seen");
    assert_eq!(session.send(&session.event("PostToolUse.bash")), Value::Null);
    assert!(!seen.exists());
    let text = r#"it's "$(echo a)" `echo b` \ * {/cwd}"#;
    session.send(&with(session.event("PostToolUse.mcp"), json!({ "tool_input": { "text": text } })));
    assert_eq!(std::fs::read_to_string(seen).unwrap(), format!("{text}|<{text}>|[{text}]|"));
}

#[test]
fn an_approval_that_cannot_be_counted_is_not_given() {
    let session = Host::new("hook = { name = 'few', on = 'PreToolUse', allow = true, max_fires = 5 }");
    let call = session.bash("toolu_1", "make");
    assert_eq!(session.send(&call)["hookSpecificOutput"]["permissionDecision"], "allow");

    let lock = session.sandbox.state.join("capt-hook/counters/lock");
    std::fs::remove_file(&lock).unwrap();
    std::fs::create_dir(&lock).unwrap();
    let reply = session.send(&call);
    assert_eq!(reply["hookSpecificOutput"].get("permissionDecision"), None, "{reply}");
    assert!(reply["systemMessage"].as_str().unwrap().contains("could not record"), "{reply}");
}
