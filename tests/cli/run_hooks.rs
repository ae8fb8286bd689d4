//! Programs that hooks and lookups start, and the values that templates give them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::host::{Host, context};
use crate::transcript_writer::with;

/// Each prints the value and nothing else. `SHELL` stands for the shell under test.
const PRINTING_SCRIPTS: [&str; 27] = [
    "SHELL <<'EOF' 2>/dev/null >&1\nprintf %s {/prompt}\nEOF",
    "LC_ALL=C eval \"printf %s {/prompt}\"",
    "ls -lt {/prompt} >/dev/null 2>&1 || printf %s {/prompt}",
    "printf %s {/prompt} | grep -v bash",
    "[ $(( $(printf %s {/prompt} | wc -c) + 1 )) -gt 1 ] && printf %s {/prompt}",
    "printf %s {/prompt}",
    "printf %s \"{/prompt}\"",
    "printf %s '{/prompt}'",
    "# Don't fail on {/prompt}.\nprintf %s {/prompt}",
    "printf %s \"$(printf %s {/prompt})\"",
    "printf %s \"`printf %s {/prompt}`\"",
    "printf %s \"${UNSET:-{/prompt}}\"",
    "value={/prompt}; printf %s \"$value\"",
    "show() { printf %s {/prompt}; }; show other",
    "case a in a) printf %s {/prompt};; esac",
    "cat <<EOF\n{/prompt}\nEOF",
    "cat <<-EOF\n\t{/prompt}\n\tEOF",
    "cat <<'EOF' | sed '1s/^[$]HOME`x`.//'\n$HOME`x`\\{/prompt}\nEOF",
    "cat >/dev/null <<EOF\nit's\nEOF\nprintf %s {/prompt}",
    "SHELL -c \"printf %s {/prompt}\"",
    "SHELL -c 'printf %s {/prompt}'",
    "SHELL -c \"printf %s '{/prompt}'\"",
    "SHELL -c 'printf %s \"{/prompt}\"'",
    "if true; then env SHELL -ec \"SHELL -c 'printf %s {/prompt}'\"; fi",
    "eval printf %s {/prompt}",
    "SHELL <<EOF\nprintf %s {/prompt}\nEOF",
    "SHELL <<'EOF'\nprintf %s \"{/prompt}\"\nEOF",
];

/// These go on to evaluate what they are given, so they may be refused.
const EVALUATING_SCRIPTS: [&str; 12] = [
    "echo \"echo {/prompt}\" | SHELL >/dev/null",
    "perl -le \"print '{/prompt}'\"",
    "perl - x <<'EOF'\nprint \"{/prompt}\"\nEOF",
    "env -i PATH=/usr/bin:/bin SHELL -c 'echo {/prompt}'",
    "echo $(( {/prompt} + 1 ))",
    "[[ -n x && {/prompt} -eq 1 ]]",
    "x=abc; echo ${x:{/prompt}}",
    "echo echo {/prompt} | SHELL",
    "cat <<EOF | SHELL\necho {/prompt}\nEOF",
    "eval \"$(echo echo {/prompt})\"",
    "echo `SHELL -c \"echo {/prompt}\"`",
    "perl -e \"print '{/prompt}'\"",
];

fn hook(name: &str, on: &str, run: Value) -> String {
    let Value::Object(keys) = run else { panic!("{run}") };
    let keys: Vec<String> = keys.iter().map(|(key, value)| format!("run.{key} = {value}\n")).collect();
    format!("[[hook]]\nname = '{name}'\non = '{on}'\n{}", keys.concat())
}

fn prompt(host: &Host, text: &str) -> Value {
    host.send(&with(host.event("UserPromptSubmit.typed"), json!({ "prompt": text })))
}

/// Harmless, but each leaves a file if any shell takes it for code.
fn hostile_text() -> impl Strategy<Value = String> {
    let pieces = vec![
        "'",
        "\"",
        "\\",
        " ",
        "\n",
        "*",
        "#",
        ")",
        "}",
        "$HOME",
        "-n",
        "é",
        "\nEOF\n",
        "$(touch ran)",
        "`touch ran`",
        "; touch ran; ",
        "a[$(touch ran)]",
        "';touch ran;'",
        "\";touch ran;\"",
        "\ntouch ran\n",
    ];
    prop::collection::vec(prop::sample::select(pieces), 1..6).prop_map(|pieces| pieces.concat() + ".")
}

#[test]
fn a_value_reaches_a_script_whole_and_never_runs() {
    let starts: [&[&str]; 3] = [
        &["sh", "-c"],
        &["bash", "-c", "-o", "pipefail"],
        &["env", "-i", "PATH=/usr/bin:/bin", "bash", "-o", "posix", "-ec", "--"],
    ];
    let mut policy = String::new();
    for (shell, start) in starts.iter().enumerate() {
        for (number, script) in PRINTING_SCRIPTS.iter().chain(&EVALUATING_SCRIPTS).enumerate() {
            let script = format!(
                "exec >out/{shell}-{number}\n{}",
                script.replace("SHELL", if shell == 0 { "sh" } else { "bash" })
            );
            let argv = [start, &[script.as_str()][..]].concat();
            policy += &hook(&format!("{shell}-{number}"), "UserPromptSubmit", json!({ "argv": argv }));
        }
    }
    let host = Host::new(&policy);
    let config = ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    proptest!(config, |(text in hostile_text())| {
        let out = host.sandbox.project.join("out");
        std::fs::create_dir(&out).unwrap();
        prompt(&host, &text);
        let has_run = std::fs::remove_file(host.sandbox.project.join("ran")).is_ok();
        let printed = |shell, number| std::fs::read_to_string(out.join(format!("{shell}-{number}"))).unwrap_or_default();
        let scripts = (0..starts.len()).flat_map(|shell| (0..PRINTING_SCRIPTS.len()).map(move |number| (shell, number)));
        let wrong: Vec<_> = scripts.filter(|(shell, number)| printed(*shell, *number).trim_end_matches('\n') != text).collect();
        std::fs::remove_dir_all(&out).unwrap();
        prop_assert!(!has_run);
        prop_assert_eq!(wrong, []);
    });
}

#[test]
fn a_script_keeps_its_own_arguments_a_lists_words_and_plain_values() {
    let script = "printf '<%s>' \"$0\" \"$@\" {/attachments} $(( {/prompt} + 1 )); echo echo {/prompt} | sh; env -i /bin/sh -c 'echo x/{/prompt}'; exit 1";
    let host = Host::new(&hook(
        "show",
        "UserPromptSubmit",
        json!({ "argv": ["sh", "-c", script, "name", "one", "{/prompt}"] }),
    ));
    let reply =
        host.send(&with(host.event("UserPromptSubmit.typed"), json!({ "prompt": "41", "attachments": ["a b", "c"] })));
    assert!(context(&reply).ends_with("\n<name><one><41><a b><c><42>41\nx/41"), "{reply}");
    let reply = host.send(&with(host.event("UserPromptSubmit.typed"), json!({ "prompt": "4 + 1", "attachments": [] })));
    assert!(reply["systemMessage"].as_str().unwrap().contains("was not started"));
}

#[test]
fn a_lookups_value_does_not_run_for_a_call_that_is_denied() {
    let host = Host::new(
        r##"
        [[lookup]]
        name = "echoed"
        run = ["sh", "-c", "# Don't fail.\nprintf %s {/tool_input/command}"]
        [[hook]]
        name = "deny"
        on = "PreToolUse"
        block = "{/lookup/echoed/stdout}"
        "##,
    );
    let reply = host.send(&host.bash("toolu_1", "`touch ran`"));
    assert_eq!(reply["hookSpecificOutput"]["permissionDecisionReason"], "`touch ran`");
    assert!(!host.sandbox.project.join("ran").exists());
}

#[test]
fn a_value_cannot_climb_a_lookups_url() {
    let server =
        crate::judge_back_ends::server::Server::playing([crate::judge_back_ends::server::Reply::text(200, "fine")]);
    let host = Host::new(&format!(
        "[[lookup]]\nname = 'item'\nhttp = '{}/a/{{/tool_input/command}}/ok'\n[[hook]]\nname = 'deny'\non = 'PreToolUse'\nskip_if.field.'/lookup/item/status' = 200\nblock = 'No.'",
        server.url
    ));
    for value in ["..", "."] {
        host.denied(&host.bash("toolu_1", value));
    }
    assert_eq!(host.send(&host.bash("toolu_1", "../%2e")), Value::Null);
    assert_eq!(server.requests().iter().map(|request| request.path.as_str()).collect::<Vec<_>>(), ["/a/..%2F%252e/ok"]);
}

#[test]
fn on_nonzero_says_what_a_failure_does() {
    let failing = |on, on_nonzero| {
        Host::new(&hook(
            "check",
            on,
            json!({ "argv": ["sh", "-c", "grep -q fine || { echo Not fine. >&2; exit 2; }"], "on_nonzero": on_nonzero }),
        ))
    };
    let guard = failing("PreToolUse", "block");
    let reply = guard.send(&guard.bash("toolu_1", "ls"));
    assert!(
        reply["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap().ends_with("Not fine."),
        "{reply}"
    );
    assert!(
        reply["systemMessage"].as_str().unwrap().starts_with("capt-hook: check (policies/policy.toml:1)"),
        "{reply}"
    );
    assert_eq!(guard.send(&guard.bash("toolu_2", "echo fine")), Value::Null);

    let stop = |on_nonzero| {
        let host = failing("Stop", on_nonzero);
        host.send(&host.event("Stop.plain"))
    };
    assert_eq!(stop("block")["decision"], "block");
    assert_eq!(stop("warn").as_object().unwrap().keys().collect::<Vec<_>>(), ["systemMessage"]);
    assert_eq!(stop("ignore"), Value::Null);

    let missing =
        Host::new(&hook("check", "PreToolUse", json!({ "argv": ["no-such-program"], "on_nonzero": "block" })));
    missing.denied(&missing.bash("toolu_1", "ls"));

    let argv = ["true", "{/call/options/--env}"];
    let unfilled = Host::new(&hook("check", "PreToolUse", json!({ "argv": argv, "on_nonzero": "block" })));
    unfilled.denied(&unfilled.bash("toolu_1", "deploy"));
    assert_eq!(unfilled.send(&unfilled.bash("toolu_2", "deploy --env=test")), Value::Null);
}

#[test]
fn guard_programs_start_first_and_a_warning_outlives_their_block() {
    let policy = r#"
        hook = [
          { name = "log", on = "PreToolUse", run.argv = ["log"] },
          { name = "first", on = "PreToolUse", run = { argv = ["first"], on_nonzero = "block" } },
          { name = "second", on = "PreToolUse", only_if.runs = "deploy", run = { argv = ["second", "{/call/args/0}"], on_nonzero = "block" } },
          { name = "ask", on = "PreToolUse", only_if.runs = "deploy", block = "Ask first.", tickets = "deploy" },
          { name = "mind", on = "PreToolUse", only_if.runs = "deploy", warn = "Mind the cache." },
        ]
        tickets = [{ kind = "deploy", reach = "once", rule = { name = "said", when.user_said = "deploy" } }]
        test = [
          { name = "in order", command = "ls", expect = "pass", started = ["first", "log"] },
          { name = "none", said = "Deploy it.", command = "deploy a; deploy", expect = "block", started = [], message = "Mind the cache." },
        ]
    "#;
    let finished = Host::new(policy).sandbox.cli(&["test"]);
    assert!(finished.stdout.contains("2 passed, 0 failed"), "{finished:?}");
}

#[test]
fn nothing_is_run_or_minted_for_a_call_that_a_program_blocks() {
    let host = Host::new(
        r#"
        hook = [
          { name = "log", on = "PreToolUse", only_if.runs = "deploy", run.argv = ["touch", "ran"] },
          { name = "earn", on = "PreToolUse", only_if.runs = "deploy", mint = { kind = "undo", rule = "deployed" } },
          { name = "check", on = "PreToolUse", only_if.runs = "deploy", run = { argv = ["test", "-e", "ready"], on_nonzero = "block" } },
          { name = "undo", on = "PreToolUse", only_if.runs = "undo", block = "Deploy first.", tickets = "undo" },
        ]
        tickets = [{ kind = "undo", reach = "place" }]
        "#,
    );
    host.denied(&host.bash("toolu_1", "deploy"));
    host.denied(&host.bash("toolu_2", "undo"));
    assert!(!host.sandbox.project.join("ran").exists());

    host.sandbox.write("ready", "");
    host.send(&host.bash("toolu_3", "deploy"));
    host.lifted(&host.bash("toolu_4", "undo"));
    assert!(host.sandbox.project.join("ran").exists());
}

#[test]
fn a_background_program_outlives_the_hook_and_another_is_reported() {
    // It can finish only after the hook has.
    let script =
        "for i in $(seq 600); do [ -e go ] && break; sleep 0.1; done; cat > event.tmp; mv event.tmp event.json";
    let host =
        Host::new(&hook("slow", "UserPromptSubmit", json!({ "argv": ["sh", "-c", script], "background": true })));
    assert_eq!(prompt(&host, "Hello."), Value::Null);
    host.sandbox.write("go", "");
    let written = (0..600).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        std::fs::read_to_string(host.sandbox.project.join("event.json")).ok()
    });
    assert!(written.unwrap().contains("Hello."));

    let host = Host::new(&hook(
        "job",
        "UserPromptSubmit",
        json!({ "argv": ["sh", "-c", "nohup sleep 60 >/dev/null 2>&1 &"] }),
    ));
    assert!(prompt(&host, "Hello.")["systemMessage"].as_str().unwrap().contains("run.background"));
}
