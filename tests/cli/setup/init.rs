use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use capt_hook::event::EventKind;

use super::*;

const LIVED_IN: &str = r#"{
    "permissions": {"allow": ["Bash(ls:*)", "Read"]},
    "hooks": {
        "Stop": [
            {"hooks": [{"type": "command", "command": "uvx capt-hook run Stop"}]}
        ],
        "PreToolUse": [
            {"matcher": "Edit", "hooks": [{"type": "command", "command": "./caf\u00e9.sh", "timeout": 1.50}]}
        ]
    },
    "cleanupPeriodDays": 7
}
"#;

#[test]
fn wires_every_event_to_a_starter_that_passes_its_tests() {
    let sandbox = installed();
    succeeded(sandbox.cli(&["init"]));
    let settings = json(&sandbox, SETTINGS);
    assert_eq!(settings["hooks"].as_object().unwrap().len(), 14);
    for event in EventKind::ALL.map(EventKind::name).into_iter().chain(["PreSkillShellCommand"]) {
        let mut hook = json!({ "type": "command", "command": "capt-hook", "args": ["run", event], "timeout": 60 });
        if ["PreToolUse", "PermissionRequest", "PreSkillShellCommand", "ConfigChange"].contains(&event) {
            hook["onFailure"] = json!("block");
        }
        assert_eq!(settings["hooks"][event][0], json!({ "hooks": [hook] }));
        assert_eq!(settings["hooks"][event].as_array().unwrap().len(), if event == "SessionStart" { 2 } else { 1 });
    }
    assert!(text(&sandbox, "policies/policy.toml").starts_with("#:schema ./policy.schema.json\n"));
    assert_eq!(
        json(&sandbox, "policies/policy.schema.json"),
        succeeded(sandbox.cli(&["schema"])).parse::<Value>().unwrap()
    );
    let checked: Value = succeeded(sandbox.cli(&["check", "--format", "json"])).parse().unwrap();
    assert_eq!(checked["diagnostics"], json!([]));
    succeeded(sandbox.cli(&["test"]));
}

#[test]
fn a_second_run_changes_nothing_and_remove_gives_back_every_byte() {
    let compact = r#"{"model":"x","env":{"A":"1"}}"#.to_owned();
    let windows = format!("\u{feff}{}", LIVED_IN.replace('\n', "\r\n"));
    for original in [LIVED_IN.to_owned(), LIVED_IN.replace("    ", "\t"), windows, compact] {
        let sandbox = installed();
        sandbox.write(SETTINGS, &original);
        succeeded(sandbox.cli(&["init"]));
        let wired = text(&sandbox, SETTINGS);
        assert_eq!(wired.matches(r#""capt-hook""#).count(), 14);
        assert_eq!(wired.matches("\r\n").count(), wired.matches('\n').count() * usize::from(original.contains('\r')));
        assert!(succeeded(sandbox.cli(&["init"])).starts_with("Nothing to do"));
        assert_eq!(text(&sandbox, SETTINGS), wired);
        succeeded(sandbox.cli(&["init", "--remove"]));
        assert_eq!(text(&sandbox, SETTINGS), original);
        assert!(sandbox.project.join("policies/policy.toml").exists());
    }
}

#[test]
fn refuses_a_file_that_it_cannot_keep_whole() {
    let utf16: Vec<u8> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (contents, cause) in [
        (&b"{\n  \"a\": 1,\n}"[..], "trailing comma at line 3"),
        (b"{ // mine\n}", "no comments"),
        (&utf16, "UTF-16"),
        (&utf16[2..], "UTF-16"),
        (b"{\"a\": \"caf\xe9\"}", "Save it as UTF-8"),
        (b"[]", "JSON object"),
        (br#"{"a": "\ud83d"}"#, "surrogate"),
        (br#"{"hooks": []}"#, "`hooks` must be an object"),
        (br#"{"hooks": {"Stop": {"command": "x"}}}"#, "`hooks.Stop` must be a list"),
        (br#"{"env": {"A": "1"}, "env": {}}"#, "\"env\" twice"),
    ] {
        let sandbox = installed();
        let path = sandbox.write(SETTINGS, contents);
        let refused = sandbox.cli(&["init"]);
        assert!(refused.code == Some(1) && refused.stderr.contains(cause), "{cause}: {refused:?}");
        assert_eq!(fs::read(path).unwrap(), contents);
        assert!(!sandbox.project.join("policies").exists());
    }
}

#[test]
fn writes_through_a_link_and_keeps_the_mode() {
    let sandbox = installed();
    let target = sandbox.write("../dotfiles/claude.json", "{}");
    fs::create_dir(sandbox.project.join(".claude")).unwrap();
    symlink("../../dotfiles/claude.json", sandbox.project.join(SETTINGS)).unwrap();

    fs::set_permissions(&target, Permissions::from_mode(0o444)).unwrap();
    assert!(sandbox.cli(&["init"]).stderr.contains("read-only"));
    assert!(!sandbox.project.join("policies").exists());

    fs::set_permissions(&target, Permissions::from_mode(0o640)).unwrap();
    succeeded(sandbox.cli(&["init"]));
    assert!(sandbox.project.join(SETTINGS).is_symlink() && text(&sandbox, &target).contains("PreToolUse"));
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(target.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_dry_run_and_a_needless_remove_write_nothing() {
    let sandbox = installed();
    let said = succeeded(sandbox.cli(&["init", "--dry-run"]));
    assert!(said.contains("Would create policies/policy.toml") && said.contains(r#"["run", "Stop"]"#), "{said}");
    assert!(succeeded(sandbox.cli(&["init", "--remove"])).starts_with("Nothing to do"));
    assert_eq!(fs::read_dir(&sandbox.project).unwrap().count(), 0);
}

#[test]
fn the_users_line_names_the_users_policies() {
    let sandbox = installed();
    let in_home = finish(sandbox.command(&["init"]).env_remove("CLAUDE_PROJECT_DIR").current_dir(&sandbox.home), "");
    assert!(in_home.code == Some(1) && in_home.stderr.contains("--user"), "{in_home:?}");

    succeeded(sandbox.cli(&["init", "--user"]));
    let args = json!(["run", "PreToolUse", "--policies", "~/.claude/policies"]);
    assert_eq!(gate(&mut json(&sandbox, USER_SETTINGS))["args"], args);
    assert!(sandbox.home.join(".claude/policies/policy.toml").exists());
    assert_eq!(fs::read_dir(&sandbox.project).unwrap().count(), 0);
    succeeded(doctor(&sandbox, &[]));

    succeeded(finish(sandbox.command(&["init", "--user"]).env("CLAUDE_CONFIG_DIR", sandbox.home.join("work")), ""));
    assert_eq!(gate(&mut json(&sandbox, "../work/settings.json"))["args"], args);
}

#[test]
fn finds_the_project_from_a_folder_inside_it() {
    let sandbox = installed();
    sandbox.write(".git/HEAD", "");
    let inside = sandbox.write("src/deep/file", "");
    let mut init = sandbox.command(&["init"]);
    succeeded(finish(init.env_remove("CLAUDE_PROJECT_DIR").current_dir(inside.parent().unwrap()), ""));
    assert!(sandbox.project.join(SETTINGS).exists() && sandbox.project.join("policies").exists());
}

#[test]
fn leaves_another_tools_policies_alone() {
    for (name, contents) in [("access.rego", "package access"), ("retention.toml", "[bucket]\ndays = 7")] {
        let sandbox = installed();
        sandbox.write(format!("policies/{name}"), contents);
        assert!(succeeded(sandbox.cli(&["init"])).contains("another tool"));
        let args = json!(["run", "PreToolUse", "--policies", ".claude/policies"]);
        assert_eq!(gate(&mut json(&sandbox, SETTINGS))["args"], args);
        assert_eq!(fs::read_dir(sandbox.project.join("policies")).unwrap().count(), 1);
        assert!(succeeded(sandbox.cli(&["init"])).starts_with("Nothing to do"));
        succeeded(doctor(&sandbox, &[]));
    }
}

#[test]
fn adds_no_starter_beside_policies_even_broken_ones() {
    for policy in [POLICY, "[[hook]]\nname ="] {
        let sandbox = installed();
        sandbox.write("policies/mine.toml", policy);
        succeeded(sandbox.cli(&["init"]));
        assert_eq!(fs::read_dir(sandbox.project.join("policies")).unwrap().count(), 1);
        assert_eq!(gate(&mut json(&sandbox, SETTINGS))["args"], json!(["run", "PreToolUse"]));
    }
}

#[test]
fn names_the_binary_in_full_when_path_leads_elsewhere() {
    let sandbox = Sandbox::new();
    sandbox.stand_in("capt-hook", "exit 0");
    let binary = sandbox.home.join("it's my $tools/capt-hook");
    fs::create_dir(binary.parent().unwrap()).unwrap();
    fs::hard_link(BINARY, &binary).unwrap();
    succeeded(finish(sandbox.program(&binary).arg("init"), ""));
    assert_eq!(gate(&mut json(&sandbox, SETTINGS))["command"], binary.to_str().unwrap());
    succeeded(doctor(&sandbox, &[]));
}

#[test]
fn repairs_its_lines_and_keeps_what_their_author_chose() {
    let sandbox = installed();
    let theirs = json!({ "type": "command", "command": "./lint" });
    let old = json!({
        "type": "command", "command": "/gone/capt-hook run --policies 'my rules'", "async": true, "statusMessage": "…",
    });
    let custom = json!({ "type": "command", "command": "A=1 capt-hook run --policies 'my rules'", "timeout": 90 });
    let hooks =
        json!({ "PreToolUse": [{ "matcher": "Bash", "hooks": [old, theirs] }], "stop": [{ "hooks": [custom] }] });
    sandbox.write(SETTINGS, json!({ "hooks": hooks }).to_string());
    succeeded(sandbox.cli(&["init"]));

    let hooks = &json(&sandbox, SETTINGS)["hooks"];
    let repaired = json!({
        "type": "command", "command": "capt-hook", "args": ["run", "PreToolUse", "--policies", "my rules"],
        "statusMessage": "…", "timeout": 60, "onFailure": "block",
    });
    assert_eq!(hooks["PreToolUse"], json!([{ "matcher": "Bash", "hooks": [theirs] }, { "hooks": [repaired] }]));
    assert_eq!((&hooks["Stop"], hooks.get("stop")), (&json!([{ "hooks": [custom] }]), None));
    assert_eq!(hooks["SessionEnd"][0]["hooks"][0]["args"][3], "my rules");
    assert!(sandbox.project.join("my rules/policy.toml").exists());
    succeeded(doctor(&sandbox, &[]));
}

#[test]
fn a_line_that_also_runs_something_else_is_never_changed() {
    let sandbox = installed();
    let line = json!({ "type": "command", "command": "./bell; capt-hook run", "async": true });
    let shared = json!({ "hooks": { "PostToolUse": [{ "matcher": "Edit", "hooks": [line] }] } });
    sandbox.write(SETTINGS, shared.to_string());
    succeeded(sandbox.cli(&["init"]));
    assert!(succeeded(sandbox.cli(&["init", "--remove"])).contains("by hand"));
    assert_eq!(json(&sandbox, SETTINGS), shared);
}

#[test]
fn values_that_it_does_not_change_keep_their_spelling() {
    let sandbox = installed();
    let odd = r#"[ 1.50,1E3 , "\u00e9\/\ud83d\ude80",{"a":1,"a":2} ]"#;
    sandbox.write(SETTINGS, format!("{{\n  \"z\": {odd}\n}}"));
    succeeded(sandbox.cli(&["init"]));
    assert!(text(&sandbox, SETTINGS).contains(odd));
}

#[test]
fn local_settings_name_the_binary_in_full_and_stay_out_of_git() {
    let sandbox = installed();
    succeeded(finish(sandbox.program("git").arg("init"), ""));
    succeeded(sandbox.cli(&["init", "--local"]));
    let local = ".claude/settings.local.json";
    assert_eq!(gate(&mut json(&sandbox, local))["command"], sandbox.bin.join("capt-hook").to_str().unwrap());
    assert!(!sandbox.project.join(SETTINGS).exists());
    succeeded(finish(sandbox.program("git").args(["check-ignore", local]), ""));
    assert!(succeeded(doctor(&sandbox, &[])).ends_with("The guard is on.\n"));
    succeeded(sandbox.cli(&["init", "--local", "--remove"]));
    assert_eq!(json(&sandbox, local), json!({}));

    let refused = sandbox.cli(&["init", "--local", "--client", "codex"]);
    assert!(refused.code == Some(1) && refused.stderr.contains("--user"), "{refused:?}");
}

#[test]
fn a_teammate_without_the_binary_is_told_how_to_install_it() {
    let sandbox = installed();
    let start_a_session = || {
        let notice = &json(&sandbox, SETTINGS)["hooks"]["SessionStart"][1]["hooks"][0];
        succeeded(finish(sandbox.program("/bin/sh").args(["-c", notice["command"].as_str().unwrap()]), ""))
    };
    let install = r#"./get-it 'now' "$(touch ran)" \n %s"#;
    succeeded(sandbox.cli(&["init", "--install-command", install]));
    assert!(succeeded(sandbox.cli(&["init"])).starts_with("Nothing to do"));
    assert_eq!(start_a_session(), "");

    fs::remove_file(sandbox.bin.join("capt-hook")).unwrap();
    let reply: Value = start_a_session().parse().unwrap();
    assert!(reply["systemMessage"].as_str().unwrap().ends_with(install), "{reply}");
    assert!(!sandbox.project.join("ran").exists());
}

#[test]
fn an_older_claude_code_is_spared_the_key_that_it_does_not_know() {
    let sandbox = installed();
    sandbox.stand_in("claude", "echo '2.1.300 (Claude Code)'");
    assert!(succeeded(sandbox.cli(&["init"])).contains("2.1.332"));
    assert_eq!(json(&sandbox, SETTINGS)["hooks"].get("PreSkillShellCommand"), None);
    sandbox.stand_in("claude", "echo '2.1.332 (Claude Code)'");
    succeeded(sandbox.cli(&["init"]));
    assert!(json(&sandbox, SETTINGS)["hooks"]["PreSkillShellCommand"].is_array());
}
