use std::fs;

use super::*;

pub fn guarded() -> Sandbox {
    let sandbox = installed();
    sandbox.write("policies/mine.toml", POLICY);
    succeeded(sandbox.cli(&["init"]));
    sandbox
}

/// Asserts the exit code, and that some finding of this status holds `words` and comes with a fix.
#[track_caller]
pub fn finds(sandbox: &Sandbox, status: &str, words: &str) -> Value {
    let finished = doctor(sandbox, &["--json"]);
    let report: Value = finished.stdout.parse().unwrap();
    let healthy = status != "error";
    assert_eq!((finished.code, &report["ok"]), (Some(i32::from(!healthy)), &json!(healthy)), "{report:#}");
    let is_it = |finding: &&Value| finding["status"] == status && finding["message"].as_str().unwrap().contains(words);
    let finding = report["findings"].as_array().unwrap().iter().find(is_it);
    let finding = finding.unwrap_or_else(|| panic!("no {status} with {words}: {report:#}"));
    assert_eq!(finding["fix"].is_string(), status != "ok");
    finding.clone()
}

fn shell_line(settings: &mut Value, command: &str) {
    *gate(settings) = json!({ "type": "command", "command": command, "onFailure": "block" });
}

#[test]
fn a_fresh_setup_is_healthy_and_an_empty_one_is_not() {
    let sandbox = installed();
    finds(&sandbox, "error", "No usable settings file");
    succeeded(sandbox.cli(&["init"]));
    assert_eq!(finds(&sandbox, "ok", "answers")["events"].as_array().unwrap().len(), 14);
    assert!(succeeded(doctor(&sandbox, &[])).ends_with("\nThe guard is on.\n"));
}

#[test]
fn init_repairs_each_fault_whose_fix_names_it() {
    type Damage = fn(&mut Value);
    let faults: [(&str, Damage); 12] = [
        ("/moved/capt-hook was not found", |settings| gate(settings)["command"] = json!("/moved/capt-hook")),
        ("cannot start", |settings| shell_line(settings, "/moved/capt-hook run")),
        ("--strict", |settings| gate(settings)["args"] = json!(["run", "PreToolUse", "--strict"])),
        ("did not answer", |settings| gate(settings)["args"] = json!([])),
        ("`run Stop`", |settings| gate(settings)["args"] = json!(["run", "Stop"])),
        ("\"async\"", |settings| gate(settings)["async"] = json!(true)),
        ("\"asyncRewake\"", |settings| gate(settings)["asyncRewake"] = json!(true)),
        ("\"if\"", |settings| gate(settings)["if"] = json!("Bash(git *)")),
        ("matcher \"Bash\"", |settings| settings["hooks"]["PreToolUse"][0]["matcher"] = json!("Bash")),
        ("No line", |settings| settings["hooks"]["PreToolUse"] = json!([])),
        ("No usable settings file", |settings| *settings = json!({})),
        ("capitals count", |settings| {
            settings["hooks"]["preToolUse"] = settings["hooks"].as_object_mut().unwrap().remove("PreToolUse").unwrap();
        }),
    ];
    for (words, damage) in faults {
        let sandbox = guarded();
        edit(&sandbox, SETTINGS, damage);
        assert!(finds(&sandbox, "error", words)["fix"].as_str().unwrap().contains("`capt-hook init`"), "{words}");
        succeeded(sandbox.cli(&["init"]));
        assert!(succeeded(doctor(&sandbox, &[])).ends_with("The guard is on.\n"), "{words}");
    }
}

#[test]
fn a_line_whose_answer_is_lost_is_a_fault() {
    for command in ["capt-hook run >/dev/null", "capt-hook run </dev/null", "capt-hook run; exit 2"] {
        let sandbox = guarded();
        edit(&sandbox, SETTINGS, |settings| shell_line(settings, command));
        assert_eq!(finds(&sandbox, "error", "did not answer")["events"], json!(["PreToolUse"]));
    }
}

#[test]
fn another_program_of_the_same_name_gets_one_event_and_cannot_write_to_the_terminal() {
    let sandbox = guarded();
    fs::remove_file(sandbox.bin.join("capt-hook")).unwrap();
    sandbox.stand_in("capt-hook", r#"echo "$2" >> seen; printf '\033[2Jhello'"#);
    let finished = doctor(&sandbox, &[]);
    assert!(finished.code == Some(1) && finished.stdout.contains(r"\u{1b}[2Jhello"), "{finished:?}");
    assert_eq!(text(&sandbox, "seen"), "PreToolUse\n");
}

#[test]
fn starts_nothing_but_capt_hook() {
    let sandbox = guarded();
    sandbox.write("policies/run.toml", "[[hook]]\nname = 'r'\non = ['Stop', 'PreToolUse']\nrun = ['touch', 'ran']");
    edit(&sandbox, SETTINGS, |settings| {
        settings["hooks"]["Notification"][0]["hooks"] = json!([
            { "type": "command", "command": "touch ran" },
            { "type": "command", "command": "touch ran; capt-hook run" },
        ]);
    });
    finds(&sandbox, "warning", "not tried");
    assert!(!sandbox.project.join("ran").exists() && !sandbox.state.join("hooks").exists());
    assert_eq!(succeeded(sandbox.cli(&["log", "--json"])), "");
}

#[test]
fn every_settings_file_can_turn_the_guard_off() {
    let managed = ["managed/managed-settings.json", "managed/managed-settings.d/10-team.json"];
    for file in [USER_SETTINGS, ".claude/settings.local.json"].into_iter().chain(managed) {
        let sandbox = guarded();
        for (contents, words) in [
            (r#"{"disableAllHooks": true}"#, "disableAllHooks"),
            ("{,}", "not valid JSON"),
            (r#"{"permissions": {"allow": "Read"}}"#, "`permissions.allow` must be a list"),
            (r#"{"hooks": {"PreToolUse": [{"command": "x"}]}}"#, "`hooks.PreToolUse[0].hooks` must be a list"),
        ] {
            sandbox.write(file, contents);
            let found = finds(&sandbox, "error", words);
            assert!(found["file"].as_str().unwrap().ends_with(file.trim_start_matches("../")), "{found}");
        }
    }
    let sandbox = guarded();
    sandbox.write(managed[0], r#"{"allowManagedHooksOnly": true}"#);
    finds(&sandbox, "error", "allowManagedHooksOnly");
}

#[test]
fn what_claude_code_puts_up_with_is_no_error() {
    let sandbox = guarded();
    edit(&sandbox, SETTINGS, |settings| settings["hooks"]["Stop"][0]["hooks"][0]["timeout"] = json!("60"));
    finds(&sandbox, "warning", "skips that entry");
    let wide = format!("\u{feff}{}", text(&sandbox, SETTINGS));
    sandbox.write(SETTINGS, wide.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    finds(&sandbox, "ok", "answers");
}

#[test]
fn a_missing_event_is_an_error_once_a_policy_uses_it() {
    let sandbox = guarded();
    edit(&sandbox, SETTINGS, |settings| settings["hooks"]["Stop"] = json!([]));
    finds(&sandbox, "warning", "No line");
    sandbox.write("policies/stop.toml", "[[hook]]\nname = 's'\non = 'Stop'\nblock = 'Go on.'");
    assert_eq!(finds(&sandbox, "error", "No line")["events"], json!(["Stop"]));
}

#[test]
fn weak_lines_are_warnings() {
    let sandbox = guarded();
    edit(&sandbox, SETTINGS, |settings| {
        *gate(settings) = json!({ "type": "command", "command": "capt-hook run", "timeout": 5 });
    });
    finds(&sandbox, "warning", "the tool call goes ahead");
    finds(&sandbox, "warning", "timeout of 5 s");
    sandbox.write(".claude/settings.local.json", text(&sandbox, SETTINGS).replace("hook run", "hook run PreToolUse"));
    finds(&sandbox, "warning", "fires twice");
}

#[test]
fn broken_missing_and_unwired_policies_are_errors() {
    let sandbox = guarded();
    sandbox.write("policies/mine.toml", POLICY.replace("only_if", "onlyif"));
    assert_eq!(finds(&sandbox, "error", "onlyif")["file"], "policies/mine.toml:4");
    sandbox.write("policies/mine.toml", "");
    finds(&sandbox, "error", "no hooks");
    fs::remove_dir_all(sandbox.project.join("policies")).unwrap();
    finds(&sandbox, "error", "does not exist");

    let sandbox = installed();
    succeeded(sandbox.cli(&["init", "--user"]));
    sandbox.write("policies/mine.toml", POLICY);
    finds(&sandbox, "error", "this project's policies/");
}

#[test]
fn a_users_line_must_not_load_the_open_projects_policies() {
    let sandbox = guarded();
    let wired = text(&sandbox, SETTINGS);
    sandbox.write(USER_SETTINGS, wired.replace(r#""run","#, r#""run", "--policies", "policies","#));
    finds(&sandbox, "error", "whatever project is open");
    sandbox.write(USER_SETTINGS, wired);
    assert_eq!(finds(&sandbox, "error", "whatever project is open")["file"], "~/.claude/settings.json");
    succeeded(sandbox.cli(&["init", "--user"]));
    succeeded(doctor(&sandbox, &[]));
}

#[test]
fn the_store_and_the_judge_are_seen_with_the_settings_variables() {
    let sandbox = guarded();
    finds(&sandbox, "ok", "No policy asks a judge");
    sandbox.write("policies/slack.toml", include_str!("../../../policies/slack_replies.toml"));
    edit(&sandbox, SETTINGS, |settings| settings["env"] = json!({ "PATH": sandbox.bin }));
    finds(&sandbox, "warning", "claude was not found");
    sandbox.stand_in("claude", "exit 1");
    edit(&sandbox, SETTINGS, |settings| settings["env"]["CLAUDE_CODE_OAUTH_TOKEN"] = json!("made-up-token"));
    finds(&sandbox, "warning", "not given CLAUDE_CODE_OAUTH_TOKEN");
    edit(&sandbox, SETTINGS, |settings| settings["env"] = json!({ "PATH": sandbox.bin }));
    edit(&sandbox, SETTINGS, |settings| settings["env"]["ANTHROPIC_API_KEY"] = json!("made-up-key"));
    finds(&sandbox, "ok", "the Messages API");

    sandbox.write("../elsewhere/hooks/tickets.db", "This is not a database, though it is long enough for a header.");
    edit(&sandbox, SETTINGS, |settings| settings["env"]["CAPTAIN_HOOK_STATE_DIR"] = json!("~/elsewhere"));
    finds(&sandbox, "error", "elsewhere/hooks/tickets.db");
}

#[test]
fn says_what_an_older_claude_code_lacks() {
    let sandbox = guarded();
    for (version, status, words) in [
        ("2.1.138", "error", "drops `args`"),
        ("2.1.294", "warning", "2.1.295"),
        ("2.1.331", "warning", "commands in skills"),
        ("2.2.0", "ok", "Claude Code 2.2.0"),
    ] {
        sandbox.stand_in("claude", &format!("echo '{version} (Claude Code)'"));
        finds(&sandbox, status, words);
    }
}

#[test]
fn the_first_releases_twelve_lines_get_a_warning_for_each_newer_one() {
    let sandbox = guarded();
    edit(&sandbox, SETTINGS, |settings| {
        settings["hooks"]
            .as_object_mut()
            .unwrap()
            .retain(|key, _| !["ConfigChange", "PreSkillShellCommand"].contains(&&**key));
    });
    finds(&sandbox, "warning", "commands in skills");
    finds(&sandbox, "warning", "switch it off mid-session");
}

#[test]
fn points_from_safety_to_recommended() {
    let sandbox = guarded();
    sandbox.write("policies/mine.toml", "use = 'safety'");
    finds(&sandbox, "ok", "use = \"recommended\"");

    sandbox.write("policies/mine.toml", "use = 'recommended'");
    assert!(!succeeded(doctor(&sandbox, &[])).contains("`safety`"));
    sandbox.write("../.claude/policies/mine.toml", "use = 'safety'");
    succeeded(sandbox.cli(&["init", "--user"]));
    assert_eq!(finds(&sandbox, "warning", "overrules `recommended` in policies")["file"], "~/.claude/policies");
}
