//! Shell lines and tool inputs against a real disk. None is ever run.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::support::{Sandbox, finish};

const GUARDS: &str = r#"use = ["safety", "protect"]"#;

fn project(policy: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("policies/main.toml", policy);
    sandbox.write("src/main.rs", "");
    sandbox
}

fn blocking(condition: &str) -> String {
    format!("[[hook]]\nname = 'h'\non = 'PreToolUse'\nonly_if = {condition}\nblock = 'No.'\n")
}

fn reply(sandbox: &Sandbox, tool: &str, input: Value) -> Value {
    let event = json!({
        "hook_event_name": "PreToolUse", "session_id": "s", "cwd": sandbox.project, "tool_name": tool, "tool_input": input,
    });
    let finished = finish(&mut sandbox.command(&["run"]), event.to_string());
    assert_eq!(finished.code, Some(0), "{finished:?}");
    assert!(!finished.stdout.contains("capt-hook check"), "the policy does not load: {finished:?}");
    serde_json::from_str::<Value>(&finished.stdout).unwrap_or_default()["hookSpecificOutput"].clone()
}

/// The permission decision, or `silent`.
fn decide(sandbox: &Sandbox, tool: &str, input: Value) -> String {
    reply(sandbox, tool, input)["permissionDecision"].as_str().unwrap_or("silent").to_owned()
}

#[track_caller]
fn assert_lines(sandbox: &Sandbox, expected: &str, lines: &[&str]) {
    let decided = lines.iter().map(|line| (line, decide(sandbox, "Bash", json!({ "command": line }))));
    let wrong: Vec<_> = decided.filter(|(_, decision)| decision != expected).collect();
    assert!(wrong.is_empty(), "expected {expected}: {wrong:#?}");
}

#[test]
fn a_cd_that_may_fail_leaves_the_old_folder_possible() {
    let sandbox = project(GUARDS);
    assert_lines(
        &sandbox,
        "deny",
        &[
            "cd build; rm -rf *",
            "cd build-*; rm -rf *",
            "cd \"$OUT/\" && rm -rf *",
            "cd build\nrm -rf ./*",
            "[ -d build ] && cd build; rm -rf *",
            "make && cd src; rm -rf *",
            "cd build || echo missing; rm -rf *",
            "cd build && make; rm -rf *",
            "pushd build; rm -rf *",
            "cd build; rm -rf \"$PWD\"",
            "if [ -d build ]; then cd build; fi; rm -rf *",
            "cd build || rm -rf *",
            "rm -r src; cd src; rm -rf *",
            "f() { cd build || return; }; f; rm -rf *",
            "cd \"$OUT\" && rm -rf *",
            "cd $(cat where); rm -rf *",
        ],
    );
    assert_lines(
        &sandbox,
        "silent",
        &[
            "cd src; rm -rf *",
            "cd build && rm -rf *",
            "cd build || exit 1; rm -rf *",
            "cd build || { echo no; exit; }; rm -rf *",
            "mkdir -p build && cd build; rm -rf *",
            "mkdir -p a/b; cd a; rm -rf *",
            "[ -d src ] && cd src; rm -rf *",
            "if cd build; then rm -rf *; fi",
            "if [ -d build ]; then cd build; rm -rf *; fi",
            "d=$(mktemp -d); cd $d; rm -rf *",
            "cd \"${OUT:?}\" && rm -rf *",
            "for d in */; do cd $d; make; cd ..; done; rm -rf out",
            "for d in a b; do cd $d || continue; rm -rf *; cd ..; done",
        ],
    );
}

#[test]
fn dots_after_a_link_lead_where_the_system_goes() {
    let sandbox = project(GUARDS);
    sandbox.write(sandbox.home.join("other/file"), "");
    sandbox.write(sandbox.home.join("pkg/file"), "");
    sandbox.write(".claude/commands/a.md", "");
    symlink(sandbox.home.join("pkg"), sandbox.project.join("pkg")).unwrap();
    symlink("../.claude/commands", sandbox.project.join("src/commands")).unwrap();
    assert_lines(
        &sandbox,
        "deny",
        &[
            "rm -rf pkg/../other",
            "rm -rf pkg/../oth*",
            "cd pkg && rm -rf ../other",
            "env -C pkg/.. rm -rf other",
            "rm -rf \"pkg/../other/$(date)\"",
            "rm -rf pkg/",
            "cd -P pkg/.. && rm -rf other",
        ],
    );
    assert_lines(&sandbox, "ask", &["echo {} > src/commands/../settings.json"]);
    assert_lines(&sandbox, "silent", &["rm -rf pkg", "rm -rf src/../out", "cd pkg && cd .. && rm -rf other"]);
    assert_eq!(
        decide(&sandbox, "Write", json!({ "file_path": "src/commands/../settings.json", "content": "" })),
        "ask"
    );
}

#[test]
fn a_glob_from_the_top_follows_the_links_in_its_fixed_part() {
    let sandbox = project("");
    let top = sandbox.home.display();
    for name in ["etc", "tmp"] {
        sandbox.write(sandbox.home.join(format!("private/{name}/hosts")), "");
        symlink(format!("private/{name}"), sandbox.home.join(name)).unwrap();
    }
    sandbox.write("policies/main.toml", blocking(&format!("{{ writes = '/{top}/etc/hosts' }}")));
    assert_lines(&sandbox, "deny", &["touch ~/etc/hosts", "touch ~/private/etc/hosts", "rm -r ~/private"]);
    sandbox.write("policies/main.toml", blocking(&format!("{{ writes = ['//', '!/', '!/{top}/tmp'] }}")));
    assert_lines(&sandbox, "silent", &["touch ~/tmp/x", "touch ~/private/tmp/x"]);
    assert_lines(&sandbox, "deny", &["touch ~/etc/x"]);
}

#[test]
fn a_delete_through_a_variable_that_nothing_sets_is_stopped() {
    let sandbox = project(GUARDS);
    assert_lines(
        &sandbox,
        "deny",
        &[
            "rm -rf \"$OUT_DIR\"/*",
            "rm -rf ${DATA}/",
            "rm -rf \"${OUT%/}\"/*",
            "rm -rf \"$ROOT/usr\"",
            "d=$OUT; rm -rf \"$d\"/*",
            "rm -rf \"./$NAME\"",
            "rm -rf \"${OUT:-}\"/*",
            "find \"$OUT\"/ -delete",
            "sh -c 'rm -rf $OUT/*'",
            "rm -rf \"$PREFIX\"*",
        ],
    );
    assert_lines(
        &sandbox,
        "silent",
        &[
            "rm -rf \"${OUT_DIR:?}\"/*",
            "rm -rf \"$OUT\"",
            "rm -rf \"$OUT/cache-7\"",
            "OUT=dist; rm -rf $OUT/*",
            "rm -rf \"${OUT:-dist}\"/*",
            "[ -n \"$OUT\" ] && rm -rf \"$OUT\"/*",
            "set -u; rm -rf \"$OUT\"/*",
            "d=$(mktemp -d); rm -rf \"$d\"/*",
            "while read d; do rm -rf \"$d\"/*; done < list",
            "sh -c \"rm -rf $(cat where)/*\"",
        ],
    );
}

#[test]
fn an_entry_adds_to_the_shipped_one() {
    let sandbox = project(&format!(
        "{GUARDS}\n[[program]]\nname = ['rm', 'python3']\nflags = ['--trash', '-r --tree']\n\
         [[program]]\nname = 'rm'\nvalues = '--log'\nfiles = {{ access = 'write', options = '--log', when = '-f' }}"
    ));
    assert_lines(&sandbox, "deny", &["rm -rf ~", "rm --tree ~", "rm --trash --recursive ~", "python3 -m rimraf ~"]);
    assert_lines(&sandbox, "ask", &["rm -f --log policies/main.toml a"]);
    sandbox.write("policies/main.toml", format!("{GUARDS}\n[[program]]\nname = 'rm'\nreplace = true"));
    assert_lines(&sandbox, "silent", &["rm -rf ~"]);
}

#[test]
fn only_a_condition_that_asks_sees_other_machines() {
    let sandbox = project(&format!(
        "{GUARDS}\n{}",
        blocking(
            "{ runs = { command = 'rm', remote = true }, field.'/call/remote'.glob = 'prod*', writes = ['//', '!//tmp'] }"
        )
    ));
    assert_lines(&sandbox, "deny", &["ssh prod 'cd ~/code && rm -rf shop'", "docker exec prod-1 rm /srv/a"]);
    assert_lines(&sandbox, "silent", &["ssh prod rm -rf /tmp/a", "ssh dev 'rm -rf /; git reset --hard; cat .env'"]);
}

#[test]
fn an_approval_covers_what_it_did_before() {
    let policy =
        "hook = { name = 'h', on = 'PreToolUse', only_if.runs = ['ssh', 'pnpm lint', 'git log'], allow = true }";
    assert_lines(&project(policy), "allow", &["ssh h 'a > b; c'", "pnpm lint", "git log --help"]);
    assert_lines(&project(policy), "silent", &["ssh h a; b", "rtk git log"]);
}

#[test]
fn a_tool_entry_names_the_files_in_an_input() {
    let sandbox = project(&format!("{GUARDS}\n[[tool]]\nname = 'mcp__acme__put'\nwrites = '/tool_input/to/files'"));
    for (tool, input, expected) in [
        ("mcp__filesystem__write_file", json!({ "path": "policies/main.toml", "content": "" }), "ask"),
        ("mcp__filesystem__read_text_file", json!({ "path": ".env" }), "deny"),
        ("mcp__fs__read_multiple_files", json!({ "paths": ["a", "~/.ssh/id_rsa"] }), "deny"),
        ("mcp__fs__read_file", json!({ "path": "file:///srv/%2Eenv" }), "deny"),
        ("mcp__fs__move_file", json!({ "source": "policies", "destination": "old" }), "ask"),
        ("Artifact", json!({ "file_path": ".env" }), "deny"),
        ("mcp__acme__put", json!({ "to": { "files": [".claude/settings.json"] }, "cmd": "ls" }), "ask"),
        ("mcp__filesystem__read_text_file", json!({ "path": "policies/main.toml" }), "silent"),
        ("mcp__other__put", json!({ "to": { "files": [".claude/settings.json"] } }), "silent"),
    ] {
        assert_eq!(decide(&sandbox, tool, input), expected, "{tool}");
    }
}

#[test]
fn a_glob_alone_approves_no_server_s_tool() {
    let read = |condition: &str| {
        let sandbox =
            project(&format!("hook = {{ name = 'h', on = 'PreToolUse', only_if = {condition}, allow = true }}"));
        decide(&sandbox, "mcp__fs__read_file", json!({ "path": "src/main.rs" }))
    };
    assert_eq!(read("{ reads = 'src' }"), "silent");
    assert_eq!(read("{ tool = 'mcp__fs__*', reads = 'src' }"), "allow");
    assert_eq!(read("{ tool = 'mcp__fs__*', reads = 'docs' }"), "silent");
}

#[test]
fn a_tool_entry_is_checked() {
    let finished = project("[[tool]]\nname = 'put*'\nwrites = 'path'\n[[tool]]\nname = 'get'").cli(&["check"]);
    let report = finished.stdout + &finished.stderr;
    for expected in ["not globs", "does not point into", "name the paths"] {
        assert!(report.contains(expected), "{expected} in {report}");
    }
}

#[test]
fn a_large_tree_is_looked_through() {
    let sandbox = project(&format!("{GUARDS}\n{}", blocking("{ writes = 'schema.lock' }")));
    for folder in 0..110 {
        let first = sandbox.write(format!("node_modules/{folder}/0"), "");
        for name in 1..1000 {
            std::fs::hard_link(&first, first.with_file_name(name.to_string())).unwrap();
        }
    }
    assert_lines(&sandbox, "silent", &["rm -rf node_modules", "find . -name '*.pyc' -delete"]);
    sandbox.write("node_modules/109/deep/schema.lock", "");
    assert_lines(&sandbox, "deny", &["rm -rf node_modules"]);
}

#[test]
fn long_ordinary_lines_are_silent() {
    let exports: String = (0..1000).map(|number| format!("export V{number}=value\n")).collect();
    assert_lines(&project(GUARDS), "silent", &[&(exports + "make"), "rm -f out/{1..60}/{1..60}.tmp"]);
}

#[test]
fn a_test_expands_wildcards_as_the_real_disk_does() {
    let tests = "[[test]]\nname = 't'\nfiles = { '.env' = '', 'a/b.txt' = '' }\ncommand = 'cat *'\nexpect = 'pass'\n\
                 then = [{ command = 'cat .e*', expect = 'block' }, { command = 'cat a/../.[[:alpha:]]nv', expect = 'block' }]";
    let finished = project(&(blocking("{ reads = '.env' }") + tests)).cli(&["test"]);
    assert_eq!(finished.code, Some(0), "{finished:?}");
}

#[test]
fn a_glob_for_a_program_is_found_through_the_index() {
    let sandbox = project(&blocking("{ runs = ['mkfs*', 'lerna'] }"));
    assert_lines(&sandbox, "deny", &["mkfs.ext4 a", "sudo mkfs", "npx lerna@8"]);
    assert_lines(&sandbox, "silent", &["mkfifo a", "mk"]);
}

#[test]
fn a_line_past_the_limits_gets_one_reason() {
    let denial = reply(&project(GUARDS), "Bash", json!({ "command": format!("echo {}", "a".repeat(3 << 20)) }));
    let reason = denial["permissionDecisionReason"].as_str().unwrap();
    assert!(reason.contains("more than 2 MB") && !reason.contains("push"), "{reason}");
}
