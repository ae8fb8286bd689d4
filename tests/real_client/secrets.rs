//! What the model reads once the `redact` effect has answered.

use serde_json::json;

use crate::stage::{Stage, isolated};

const SECRET: &str = "made-up-value-4711";
const MASKED: &str = "PAYMENTS_API_KEY=[capt-hook-masked:PAYMENTS_API_KEY]";

fn guard(stage: &Stage) {
    stage.write(".env", &format!("PORT=3000\nPAYMENTS_API_KEY={SECRET}\n"));
    stage.write("policies/main.toml", "[[hook]]\nname = 'mask'\non = 'PostToolUse'\nredact = true\n");
    stage.write(".claude/settings.json", &json!({ "permissions": { "allow": ["Bash", "Read"] } }).to_string());
    stage.succeed(&["capt-hook", "init"]);
}

#[test]
fn a_secret_in_a_tools_output_never_reaches_the_model() {
    isolated(|stage| {
        guard(&stage);
        let path = format!("{}/.env", stage.succeed(&["pwd"]).trim());
        for (tool, input) in [
            ("Bash", json!({ "command": "grep -r API_KEY .env ." })),
            ("Bash", json!({ "command": "cat .env; seq 20000" })),
            ("Read", json!({ "file_path": path })),
        ] {
            let outcome = stage.converse("Look around.", tool, input);
            assert!(outcome.result.contains(MASKED) && !outcome.conversation.contains(SECRET), "{outcome:?}");
            assert!(outcome.conversation.contains("never write a mask into a file"), "{outcome:?}");
        }
    });
}

/// The documented limit. When a client lifts it, this fails, and `redact` should then take that event too.
#[test]
fn the_client_lets_no_hook_replace_a_failed_calls_output() {
    isolated(|stage| {
        guard(&stage);
        let replaced = json!({ "stdout": "replaced", "stderr": "", "interrupted": false });
        for output in [replaced, json!("replaced")] {
            let specific = json!({ "hookEventName": "PostToolUseFailure", "updatedToolOutput": output });
            stage.write("reply.json", &json!({ "hookSpecificOutput": specific }).to_string());
            let hooks = json!([{ "hooks": [{ "type": "command", "command": "cat > failure.json; cat reply.json" }] }]);
            stage
                .write(".claude/settings.local.json", &json!({ "hooks": { "PostToolUseFailure": hooks } }).to_string());
            let outcome = stage.converse("Look around.", "Bash", json!({ "command": "cat .env; exit 3" }));
            assert!(stage.read("failure.json").contains(SECRET));
            assert!(outcome.is_error && outcome.result.contains(SECRET), "{outcome:?}");
        }
    });
}
