//! Wiring the clients other than Claude Code.

use super::doctor::finds;
use super::*;

const CODEX: &str = ".codex/hooks.json";
const GEMINI: &str = ".gemini/settings.json";
const COPILOT: &str = ".github/hooks/capt-hook.json";
const OPENCODE: &str = ".opencode/plugins/capt-hook.js";

fn wired(client: &str) -> Sandbox {
    let sandbox = installed();
    sandbox.write("policies/mine.toml", POLICY);
    succeeded(sandbox.cli(&["init", "--client", client]));
    sandbox
}

#[test]
fn each_client_gets_lines_in_its_own_spelling() {
    let codex = json(&wired("codex"), CODEX);
    let command = "capt-hook run PreToolUse --client codex";
    let hook = json!({ "type": "command", "command": command, "timeout": 60, "onFailure": "block" });
    assert_eq!(codex["hooks"]["PreToolUse"], json!([{ "hooks": [hook] }]));
    assert_eq!(codex["hooks"]["SessionEnd"][0]["hooks"][0]["timeout"], 3);
    assert_eq!(codex["hooks"].get("Notification"), None);

    let hook = json!({ "type": "command", "command": "capt-hook run PreToolUse --client gemini", "timeout": 60000 });
    assert_eq!(json(&wired("gemini"), GEMINI)["hooks"]["BeforeTool"], json!([{ "hooks": [hook] }]));

    let copilot = json(&wired("copilot"), COPILOT);
    let args = ["run", "PreToolUse", "--client", "copilot"];
    let hook = json!({ "type": "command", "exec": "capt-hook", "args": args, "timeoutSec": 60 });
    assert_eq!((&copilot["version"], &copilot["hooks"]["PreToolUse"]), (&json!(1), &json!([hook])));

    let command = r#"const COMMAND = ["capt-hook","run","--client","opencode"];"#;
    assert!(text(&wired("opencode"), OPENCODE).lines().any(|line| line == command));
}

#[test]
fn the_lines_answer_a_second_run_changes_nothing_and_remove_takes_them_out() {
    for (client, project_file, user_file) in [
        ("codex", CODEX, "../.codex/hooks.json"),
        ("gemini", GEMINI, "../.gemini/settings.json"),
        ("copilot", COPILOT, "../.copilot/hooks/capt-hook.json"),
        ("opencode", OPENCODE, "../.config/opencode/plugins/capt-hook.js"),
    ] {
        for (scope, file) in [(&[][..], project_file), (&["--user"], user_file)] {
            let sandbox = installed();
            let init = |more: &[&str]| succeeded(sandbox.cli(&[&["init", "--client", client], scope, more].concat()));
            init(&[]);
            assert_eq!(text(&sandbox, file).contains("~/.claude/policies"), !scope.is_empty());
            assert_eq!(finds(&sandbox, "ok", "answers")["client"], client);
            assert!(init(&[]).starts_with("Nothing to do"), "{client}");
            init(&["--remove"]);
            let left = std::fs::read_to_string(sandbox.project.join(file)).ok();
            assert_eq!(left.as_deref(), ["codex", "gemini"].contains(&client).then_some("{}\n"), "{client}");
        }
    }
}

#[test]
fn other_settings_and_geminis_comments_are_kept() {
    let gemini = "{\n  // mine\n  \"theme\": \"dark\", /* for now */\n  \"hooks\": {\n    \"BeforeTool\": [\n      // lint\n      \
                  { \"hooks\": [{ \"type\": \"command\", \"command\": \"./lint\" }] }\n    ]\n  }\n}\n";
    let copilot =
        "{\n  \"version\": 1,\n  \"hooks\": {\n    \"Stop\": [\n      { \"bash\": \"./bell\" }\n    ]\n  }\n}\n";
    for (client, file, original) in [("gemini", GEMINI, gemini), ("copilot", COPILOT, copilot)] {
        let sandbox = installed();
        sandbox.write(file, original);
        succeeded(sandbox.cli(&["init", "--client", client]));
        finds(&sandbox, "ok", "answers");
        succeeded(sandbox.cli(&["init", "--client", client, "--remove"]));
        assert_eq!(text(&sandbox, file), original);
    }
}

#[test]
fn someone_elses_plugin_of_the_same_name_is_not_replaced() {
    let sandbox = installed();
    sandbox.write(OPENCODE, "export const Mine = 1;\n");
    assert_eq!(sandbox.cli(&["init", "--client", "opencode"]).code, Some(1));
    succeeded(sandbox.cli(&["init", "--client", "opencode", "--remove"]));
    assert_eq!(text(&sandbox, OPENCODE), "export const Mine = 1;\n");
}

#[test]
fn a_second_client_loads_the_policies_of_the_first_and_a_shell_reads_them_as_one_word() {
    let sandbox = installed();
    let line = json!({ "type": "command", "command": "capt-hook", "args": ["run", "--policies", "it's $mine; ok"] });
    sandbox.write(SETTINGS, json!({ "hooks": { "PreToolUse": [{ "hooks": [line] }] } }).to_string());
    succeeded(sandbox.cli(&["init", "--client", "codex"]));
    assert!(sandbox.project.join("it's $mine; ok/policy.toml").exists() && !sandbox.project.join("policies").exists());
    assert!(succeeded(doctor(&sandbox, &["--client", "codex"])).contains("answers"));
    assert!(succeeded(sandbox.cli(&["init", "--client", "codex"])).starts_with("Nothing to do"));
}

#[test]
fn a_second_client_does_not_get_this_machines_path_for_a_variable() {
    let sandbox = installed();
    let args = ["run", "--policies", "${CLAUDE_PROJECT_DIR}/rules"];
    let line = json!({ "type": "command", "command": "capt-hook", "args": args });
    sandbox.write(SETTINGS, json!({ "hooks": { "PreToolUse": [{ "hooks": [line] }] } }).to_string());
    succeeded(sandbox.cli(&["init", "--client", "codex"]));
    assert_eq!(gate(&mut json(&sandbox, CODEX))["command"], "capt-hook run PreToolUse --client codex --policies rules");
}

#[test]
fn doctor_names_the_trust_step_until_it_is_taken() {
    let is_on = |sandbox: &Sandbox| succeeded(doctor(sandbox, &[])).ends_with("The guard is on.\n");
    for (client, file) in [("gemini", "../.gemini/trustedFolders.json"), ("copilot", "../.copilot/config.json")] {
        let sandbox = wired(client);
        assert_eq!(finds(&sandbox, "warning", "does not trust")["area"], "trust");
        assert!(succeeded(doctor(&sandbox, &[])).ends_with("only once the client trusts it.\n"));
        let project = sandbox.project.to_str().unwrap();
        let trusted = if client == "gemini" {
            json!({ project: "TRUST_FOLDER" })
        } else {
            json!({ "trustedFolders": [project] })
        };
        sandbox.write(file, trusted.to_string());
        assert!(is_on(&sandbox), "{client}");
    }

    let sandbox = wired("codex");
    finds(&sandbox, "warning", "does not trust");
    let project = sandbox.project.display();
    let mut config = format!("[projects.'{project}']\ntrust_level = 'trusted'\n");
    sandbox.write("../.codex/config.toml", &config);
    finds(&sandbox, "warning", "not reviewed");
    let events = "session_start user_prompt_submit pre_tool_use permission_request post_tool_use stop subagent_start \
                  subagent_stop pre_compact session_end";
    for event in events.split(' ') {
        config += &format!("[hooks.state.'{project}/{CODEX}:{event}:0:0']\ntrusted_hash = 'sha256:1'\n");
    }
    sandbox.write("../.codex/config.toml", &config);
    assert!(is_on(&sandbox));
    sandbox.write("../.codex/config.toml", config + "enabled = false\n");
    finds(&sandbox, "error", "switched off");
}

#[test]
fn doctor_finds_what_turns_each_client_off_and_init_repairs_the_lines() {
    let sandbox = wired("gemini");
    edit(&sandbox, GEMINI, |settings| settings["hooks"]["BeforeTool"][0]["hooks"][0]["timeout"] = json!(60));
    finds(&sandbox, "warning", "timeout of 0.06 s");
    edit(&sandbox, GEMINI, |settings| settings["hooksConfig"] = json!({ "enabled": false }));
    finds(&sandbox, "error", "hooksConfig.enabled");

    let sandbox = wired("codex");
    edit(&sandbox, CODEX, |settings| gate(settings)["command"] = json!("capt-hook run PreToolUse"));
    assert!(finds(&sandbox, "error", "as for Claude Code")["fix"].as_str().unwrap().contains("init --client codex"));
    succeeded(sandbox.cli(&["init", "--client", "codex"]));
    succeeded(doctor(&sandbox, &[]));
    sandbox.write(CODEX, text(&sandbox, CODEX) + ",");
    assert_eq!(finds(&sandbox, "error", "not valid JSON")["client"], "codex");

    let sandbox = wired("copilot");
    edit(&sandbox, COPILOT, |settings| settings["hooks"]["PreToolUse"][0]["matcher"] = json!("Bash"));
    finds(&sandbox, "error", "matcher");
    succeeded(sandbox.cli(&["init", "--client", "copilot"]));
    succeeded(doctor(&sandbox, &[]));

    let sandbox = wired("opencode");
    sandbox.write(OPENCODE, text(&sandbox, OPENCODE).replace("throw ", "void "));
    finds(&sandbox, "warning", "was edited");
}

#[test]
fn doctor_checks_claude_codes_lines_for_copilot() {
    let sandbox = wired("claude");
    let said = succeeded(doctor(&sandbox, &["--client", "copilot"]));
    assert!(said.contains("runs the project's lines for Claude Code") && said.contains("does not trust"), "{said}");
    assert_eq!(doctor(&sandbox, &["--client", "codex"]).code, Some(1));
}
