//! `check`, the schema, and the policies that ship.

use serde_json::{Value, json};

use crate::host::Host;
use crate::support::{Sandbox, files_in, repository};

fn report(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.cli(&["check", "--format", "json"]).stdout).unwrap()
}

#[test]
fn every_mistake_of_a_file_is_drawn_in_one_run() {
    for path in files_in("tests/data/mistakes") {
        let (sandbox, name) = (Sandbox::new(), path.file_stem().unwrap().to_str().unwrap());
        sandbox.write(format!("policies/{name}.toml"), std::fs::read(&path).unwrap());
        let finished = sandbox.cli(&["check"]);
        assert_eq!(finished.code, Some(i32::from(name != "warnings")), "{name}");
        insta::assert_snapshot!(name, finished.stderr + &finished.stdout);
    }
}

#[test]
fn mistakes_across_files_and_misnamed_files_are_drawn() {
    let sandbox = Sandbox::new();
    for name in ["a.toml", "b.toml", "c.tml", "d.toml.txt", "nested/e.toml", "README.md", ".f.toml.swp"] {
        sandbox.write(format!("policies/{name}"), "[[hook]]\nname = \"same\"\non = \"Stop\"\nwarn = \"Hello.\"\n");
    }
    sandbox.write("policies/latin.toml", b"# caf\xe9\n");
    let finished = sandbox.cli(&["check"]);
    assert_eq!(finished.code, Some(1));
    insta::assert_snapshot!("files", finished.stderr + &finished.stdout);
}

#[test]
fn json_gives_each_mistake_its_line_and_column_in_characters() {
    let sandbox = Sandbox::new();
    sandbox.write("policies/a.toml", "\u{feff}# é\r\nhook = { name = 'привет', on = 'stop', warn = '好' }");
    let mistake = json!({
        "severity": "error", "code": "unknown_event", "message": "there is no event `stop`",
        "file": "policies/a.toml", "line": 2, "column": 32, "help": "did you mean `Stop`? Case matters.",
    });
    let expected = json!({ "ok": false, "files": ["policies/a.toml"], "hooks": 0, "diagnostics": [mistake] });
    assert_eq!(report(&sandbox), expected);
}

#[test]
fn nothing_to_check_is_an_error() {
    let sandbox = Sandbox::new();
    assert_eq!(report(&sandbox)["diagnostics"][0]["code"], "no_policies");
    let finished = sandbox.cli(&["check", "absent.toml"]);
    assert!(finished.code == Some(1) && finished.stderr.contains("absent.toml"), "{finished:?}");
}

#[test]
fn a_policy_means_the_same_however_it_was_saved() {
    let policy = "[[hook]]\nname = 'охрана'\non = 'PreToolUse'\nonly_if.writes = '資料 夾/**'\nblock = '''\nلا\n{/file/relative}'''\n";
    let session = Host::new("");
    for text in [policy, &format!("\u{feff}{policy}"), &policy.replace('\n', "\r\n"), policy.trim_end()] {
        session.sandbox.write("policies/my rules.toml", text);
        let reply = session.send(&session.bash("toolu_1", "touch '資料 夾/é.txt'"));
        assert_eq!(reply["hookSpecificOutput"]["permissionDecisionReason"], "لا\n資料 夾/é.txt", "{text:?}");
    }
    session.sandbox.write("other rules/a b.toml", policy);
    assert_eq!(session.sandbox.cli(&["check", "other rules"]).stdout, "1 file: ok, 1 hook\n");
}

#[test]
fn utf_16_is_refused_by_name() {
    let sandbox = Sandbox::new();
    for (text, order) in [("\u{feff}use = []", u16::to_le_bytes as fn(_) -> _), ("use = []", u16::to_be_bytes)] {
        sandbox.write("policies/a.toml", text.encode_utf16().flat_map(order).collect::<Vec<u8>>());
        assert!(report(&sandbox)["diagnostics"][0]["message"].as_str().unwrap().contains("UTF-16"));
    }
}

#[test]
fn the_schema_command_prints_the_schema_file() {
    let committed = std::fs::read_to_string(repository("schema/policy.schema.json")).unwrap();
    assert!(Sandbox::new().cli(&["schema"]).stdout == committed);
}

#[test]
fn every_key_in_the_schema_has_a_description() {
    fn keys(schema: &Value, found: &mut Vec<(String, bool)>) {
        let properties = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
        found.extend(properties.map(|(key, about)| (key.clone(), about["description"].is_string())));
        let inner = schema.as_object().into_iter().flat_map(|table| table.values());
        inner.chain(schema.as_array().into_iter().flatten()).for_each(|inner| keys(inner, found));
    }
    let mut found = Vec::new();
    keys(&capt_hook::syntax::schema::generate(), &mut found);
    assert!(found.len() > 200);
    found.retain(|(_, is_described)| !is_described);
    assert_eq!(found, []);
}

#[test]
fn every_shipped_policy_is_clean_passes_its_cases_and_names_the_schema() {
    let sandbox = Sandbox::new();
    let mut policies = files_in("policies");
    policies.retain(|path| path.extension().is_some_and(|end| end == "toml"));
    for path in &policies {
        let (text, name) = (std::fs::read_to_string(path).unwrap(), path.to_str().unwrap());
        assert!(text.starts_with("#:schema ../schema/policy.schema.json\n"), "{name}");
        let checked = sandbox.cli(&["check", name]);
        assert_eq!((checked.code, checked.stderr.as_str()), (Some(0), ""), "{name}");
        if text.contains("[[hook]]") || text.contains("[[test]]") {
            let tested = sandbox.cli(&["test", name]);
            assert_eq!(tested.code, Some(0), "{}{}", tested.stdout, tested.stderr);
        }
    }
    let names = policies.iter().map(|path| path.to_str().unwrap());
    let together = sandbox.cli(&["check"].into_iter().chain(names).collect::<Vec<_>>());
    assert_eq!((together.code, together.stderr.as_str()), (Some(0), ""));
}

#[test]
fn github_gets_one_annotation_for_each_mistake_and_no_command_from_a_policy() {
    let sandbox = Sandbox::new();
    sandbox.write("policies/a,b.toml", "hook = { name = 'a', on = \"50%\\n::stop-commands::x\", warn = 'b' }");
    let finished = sandbox.cli(&["check", "--format", "github"]);
    let [annotation, summary] = finished.stdout.lines().collect::<Vec<_>>()[..] else { panic!("{finished:?}") };
    let start = "::error file=policies/a%2Cb.toml,line=1,col=27,title=unknown_event::there is no event `50%25\\n::stop";
    assert!(annotation.starts_with(start), "{annotation}");
    assert_eq!((summary, finished.code), ("1 file: 1 error", Some(1)));
}

#[test]
fn a_warning_fails_only_on_request() {
    let sandbox = Sandbox::new();
    sandbox.write("policies/a.toml", "hook = { name = 'a', on = 'Stop', warn = 'b' }");
    assert_eq!(sandbox.cli(&["check", "--deny-warnings"]).code, Some(0));
    sandbox.write("policies/b.tml", "");
    assert_eq!(sandbox.cli(&["check"]).code, Some(0));
    let denied = sandbox.cli(&["check", "--deny-warnings", "--json"]);
    assert_eq!((denied.code, &denied.stdout.parse::<Value>().unwrap()["ok"]), (Some(1), &json!(false)));
}

#[test]
fn packs_lists_each_packs_own_hooks_and_prints_its_text() {
    let sandbox = Sandbox::new();
    let packs: Value = sandbox.cli(&["packs", "--json"]).stdout.parse().unwrap();
    for pack in packs.as_array().unwrap() {
        let name = pack["name"].as_str().unwrap();
        let text = std::fs::read_to_string(repository(&format!("policies/{name}.toml"))).unwrap();
        assert_eq!(sandbox.cli(&["packs", name]).stdout, text);
        assert_eq!(pack["hooks"].as_array().unwrap().len(), text.lines().filter(|line| *line == "[[hook]]").count());
        assert!(pack["about"].as_str().unwrap().ends_with('.'), "{pack}");
    }
    let listed = sandbox.cli(&["packs"]).stdout;
    assert!(
        listed.lines().any(|line| line.split_whitespace().eq(["protect.state", "block", "PreToolUse"])),
        "{listed}"
    );
    assert_eq!(sandbox.cli(&["packs", "nothing"]).code, Some(2));
}
