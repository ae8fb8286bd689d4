use capt_hook::client::claude::tasks;
use capt_hook::host::environment::Environment;
use serde_json::{Value, json};

use super::{at, environment, set_modified};
use crate::support::Sandbox;

fn list(sandbox: &Sandbox, environment: &Environment) -> Value {
    tasks::list(environment, "0a1b2c3d-ffff", &sandbox.project.join("t.jsonl")).unwrap().unwrap()
}

#[test]
fn tasks_are_sorted_and_the_open_ones_counted() {
    let sandbox = Sandbox::new();
    assert_eq!(list(&sandbox, &environment(&sandbox)), json!({"all": [], "open": [], "open_count": 0}));
    for (name, task) in [
        ("x.json", r#"{"id":"x","status":"in_progress"}"#),
        ("10.json", r#"{"id":"10"}"#),
        ("2.json", r#"{"id":"2","status":"completed"}"#),
        ("3.json", r#"{"id":"#),
        (".lock", "{}"),
    ] {
        sandbox.write(sandbox.home.join(".claude/tasks/0a1b2c3d-ffff").join(name), task);
    }
    let open = [json!({"id": "10", "status": "pending"}), json!({"id": "x", "status": "in_progress"})];
    let all = json!([{"id": "2", "status": "completed"}, open[0], open[1]]);
    assert_eq!(list(&sandbox, &environment(&sandbox)), json!({"all": all, "open": open, "open_count": 2}));
}

#[test]
fn the_list_is_the_named_one_then_the_teams_then_the_sessions() {
    let sandbox = Sandbox::new();
    for name in ["session-0a1b2c3d", "---my-team", "named"] {
        sandbox.write(format!("config/tasks/{name}/1.json"), json!({"id": name}).to_string());
    }
    sandbox.write("elsewhere/named/1.json", r#"{"id":"moved"}"#);
    let first = |environment: &Environment| list(&sandbox, environment)["all"][0]["id"].clone();

    let environment = environment(&sandbox).with("CLAUDE_CONFIG_DIR", at(&sandbox, "config"));
    assert_eq!(first(&environment), "session-0a1b2c3d");
    for (age, record) in [r#"{"teamName":"old"}"#, r#"{"teamName":"../my team"}"#, "{}"].iter().enumerate() {
        set_modified(&sandbox.write(format!("t/subagents/agent-{age}.meta.json"), record), age as u64);
    }
    assert_eq!(first(&environment), "---my-team");
    let environment = environment.with("CLAUDE_CODE_TASK_LIST_ID", "named");
    assert_eq!(first(&environment), "named");
    assert_eq!(first(&environment.with("CAPTAIN_HOOK_TASKS_DIR", at(&sandbox, "elsewhere"))), "moved");
}
