//! Commands use the policies that the hook lines load.

use super::*;

const ASKING: &str =
    "[[hook]]\nname = 'q'\non = 'PreToolUse'\nonly_if.runs = 'ls'\nask = 'Sure?'\nexamples.match = ['ls']\n";

fn checked(sandbox: &Sandbox) -> Value {
    sandbox.cli(&["check", "--json"]).stdout.parse().unwrap()
}

fn decision(sandbox: &Sandbox, command: &str) -> Value {
    succeeded(sandbox.cli(&["explain", "--json", "--command", command])).parse::<Value>().unwrap()["decision"].take()
}

#[test]
fn the_users_policies_and_the_spare_folder_are_found() {
    for (init, folder) in [(&["init", "--user"][..], "../.claude/policies"), (&["init"], ".claude/policies")] {
        let sandbox = installed();
        sandbox.write("policies/access.rego", "package access");
        sandbox.write(format!("{folder}/mine.toml"), ASKING);
        succeeded(sandbox.cli(init));
        assert_eq!(succeeded(sandbox.cli(&["check"])), "1 file: ok, 1 hook\n");
        assert_eq!(succeeded(sandbox.cli(&["test"])), "1 passed, 0 failed\n");
        assert_eq!(decision(&sandbox, "ls"), "ask");
    }
}

#[test]
fn the_users_and_the_projects_policies_are_checked_apart_as_they_run() {
    let sandbox = installed();
    sandbox.write("../.claude/policies/mine.toml", ASKING);
    succeeded(sandbox.cli(&["init", "--user"]));
    sandbox.write("policies/ours.toml", ASKING);
    for is_wired in [false, true] {
        let report = checked(&sandbox);
        assert_eq!((&report["ok"], &report["hooks"]), (&json!(true), &json!(2)), "{is_wired}: {report}");
        assert_eq!(succeeded(sandbox.cli(&["test", "--json"])).parse::<Value>().unwrap()["passed"], 2);
        succeeded(sandbox.cli(&["init"]));
    }
}

#[test]
fn check_warns_of_a_hook_that_needs_a_tool_which_a_wired_client_lacks() {
    let sandbox = installed();
    succeeded(sandbox.cli(&["init", "--client", "codex"]));
    for (condition, is_lacking) in [
        ("tool = 'Read', reads = '*.pem'", true),
        ("any = [{ tool = 'Grep' }, { tool = 'WebFetch' }]", true),
        ("tool = ['Read', 'Bash']", false),
        ("any = [{ tool = 'Read' }, { runs = 'cat' }]", false),
        ("not.tool = 'Read'", false),
        ("tool = 'mcp__slack__reply'", false),
    ] {
        let hook =
            format!("[[hook]]\nname = 'mine'\non = 'PreToolUse'\nonly_if = {{ {condition} }}\nwarn = 'Careful.'");
        sandbox.write("policies/mine.toml", hook);
        let report = checked(&sandbox);
        assert_eq!(report["ok"], true, "{report}");
        assert_eq!(report.to_string().contains("which that client lacks"), is_lacking, "{condition}: {report}");
    }
}

#[test]
fn check_warns_about_what_a_wired_client_lacks() {
    let sandbox = installed();
    sandbox.write("policies/mine.toml", format!("use = 'protect'\n{ASKING}"));
    succeeded(sandbox.cli(&["init"]));
    assert_eq!(checked(&sandbox)["diagnostics"], json!([]));
    succeeded(sandbox.cli(&["init", "--client", "codex"]));
    let report = checked(&sandbox);
    let [warning] = report["diagnostics"].as_array().unwrap().as_slice() else { panic!("{report}") };
    assert_eq!((&warning["code"], &warning["file"]), (&json!("client_lacks"), &json!("policies/mine.toml")));
    assert!(warning["message"].as_str().unwrap().contains("Codex") && warning["line"].is_number());
    assert_eq!(sandbox.cli(&["check", "policies/mine.toml", "--deny-warnings"]).code, Some(1));
}
