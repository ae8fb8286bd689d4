use serde_json::{Value, json};

use super::masking::github_token;
use crate::support::{Sandbox, finish};

const ENV_FILE: &str = "\u{feff}export PAYMENTS_API_KEY='made-up-4711' # live\r
PORT=3000\r
DB_PASSWORD=postgres\r
DATABASE_URL=\"postgres://app:app@db/shop\"\r
NEXT_PUBLIC_MAPS_KEY=shown-in-the-browser-1\r
SESSION_SECRET=changeme-please\r
# OLD_TOKEN=retired-0815\r
";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("policies/p.toml", "[[hook]]\nname = 'mask'\non = 'PostToolUse'\nredact = true");
    sandbox.write(".env", ENV_FILE);
    sandbox
}

/// The part of the reply that is about the tool, or null for silence.
fn reply(sandbox: &Sandbox, response: &Value) -> Value {
    let event = json!({
        "hook_event_name": "PostToolUse", "session_id": "s1", "cwd": sandbox.project, "tool_name": "Bash",
        "tool_input": {"command": "make"}, "tool_response": response,
    });
    let finished = finish(&mut sandbox.command(&["run", "PostToolUse"]), event.to_string());
    assert_eq!(finished.code, Some(0), "{finished:?}");
    serde_json::from_str::<Value>(&finished.stdout).unwrap_or_default()["hookSpecificOutput"].take()
}

fn shown(sandbox: &Sandbox, stdout: &str) -> String {
    let reply = reply(sandbox, &json!({"stdout": stdout}));
    reply["updatedToolOutput"]["stdout"].as_str().unwrap_or(stdout).replace("capt-hook-masked:", "")
}

#[test]
fn the_response_keeps_its_shape_and_the_agent_is_told() {
    let sandbox = project();
    let response = |token: &str, key: &str| json!({"stdout": token, "parts": [{"text": key}], "interrupted": false});
    let reply = reply(&sandbox, &response(&github_token(), "made-up-4711"));
    let masked = response("[capt-hook-masked:github-token]", "[capt-hook-masked:PAYMENTS_API_KEY]");
    assert_eq!(reply["updatedToolOutput"], masked);
    assert!(reply["additionalContext"].as_str().unwrap().contains("PAYMENTS_API_KEY, github-token"), "{reply}");
    let log = sandbox.cli(&["log", "--json"]).stdout;
    assert!(log.contains("redact") && !log.contains("made-up") && !log.contains("Zq7x"), "{log}");
}

#[test]
fn a_value_that_is_an_everyday_word_is_masked_only_after_its_name() {
    let sandbox = project();
    assert_eq!(shown(&sandbox, "postgres: DB_PASSWORD: \"postgres\""), "postgres: DB_PASSWORD: \"[DB_PASSWORD]\"");
    assert_eq!(shown(&sandbox, "app at postgres://app:app@db/shop"), "app at postgres://app:[DATABASE_URL]@db/shop");
    assert_eq!(shown(&sandbox, "was retired-0815"), "was [OLD_TOKEN]");
}

#[test]
fn code_settings_and_pictures_are_left_alone() {
    let sandbox = project();
    let code = "token = next(); password: string; PORT=3000 shown-in-the-browser-1 changeme-please";
    assert_eq!(reply(&sandbox, &json!({"stdout": code})), Value::Null);
    assert_eq!(reply(&sandbox, &json!([{"type": "image", "data": github_token()}])), Value::Null);
}

#[test]
fn env_files_are_found_in_the_usual_places_and_where_the_output_names_them() {
    let sandbox = project();
    sandbox.write(".env.example", "API_KEY=example-value-1");
    sandbox.write("apps/web/.env.local", "WEB_SECRET=value-of-web-1");
    sandbox.write("deploy/eu/live/prod.env", "EU_TOKEN=value-of-eu-1");
    assert_eq!(shown(&sandbox, "example-value-1 value-of-web-1"), "example-value-1 [WEB_SECRET]");
    let line = "./deploy/eu/live/prod.env:1:EU_TOKEN=";
    assert_eq!(shown(&sandbox, &format!("{line}value-of-eu-1")), format!("{line}[EU_TOKEN]"));
}
