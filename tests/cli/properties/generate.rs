//! Policies in their written form, and tool calls whose parts are known without parsing them.

use capt_hook::event::{Event, EventKind};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

/// One shell call, or all of another tool's call.
#[derive(Debug, Clone, Copy, Default)]
pub struct Part {
    text: &'static str,
    /// The program and its subcommand.
    pub command: &'static str,
    pub forced: bool,
    /// Each as the condition key that would match it, and its path in the project.
    pub files: &'static [(&'static str, &'static str)],
}

const fn part(text: &'static str, command: &'static str, files: &'static [(&'static str, &'static str)]) -> Part {
    Part { text, command, forced: false, files }
}

const SHELL_CALLS: [Part; 9] = [
    part("git push origin main", "git push", &[]),
    Part { forced: true, ..part("CI=1 /usr/bin/git push origin -f", "git push", &[]) },
    part("git status", "git status", &[]),
    part("echo git PUSH -f", "echo", &[]),
    part("echo a > Cargo.lock", "echo", &[("writes", "Cargo.lock")]),
    part("touch src/a.rs b.lock", "touch", &[("writes", "src/a.rs"), ("writes", "b.lock")]),
    part("cat src/a.rs > notes", "cat", &[("reads", "src/a.rs"), ("writes", "notes")]),
    part("cat b.lock", "cat", &[("reads", "b.lock")]),
    part("make", "make", &[]),
];

#[derive(Debug, Clone)]
pub struct ToolCall {
    pub tool: &'static str,
    input: Value,
    pub parts: Vec<Part>,
    pub subagent: bool,
}

impl ToolCall {
    pub fn event(&self) -> Event {
        let mut payload = json!({ "hook_event_name": "PreToolUse", "session_id": "s", "tool_name": self.tool, "tool_input": self.input });
        if self.subagent {
            payload["agent_id"] = "a1".into();
        }
        Event::new(EventKind::PreToolUse, payload)
    }
}

pub fn tool_call() -> impl Strategy<Value = ToolCall> {
    let shell = (vec(select(&SHELL_CALLS[..]), 1..4), select(vec!["; ", " && ", "\n"])).prop_map(|(parts, joint)| {
        let command = parts.iter().map(|part| part.text).collect::<Vec<_>>().join(joint);
        ("Bash", json!({ "command": command }), parts)
    });
    let file =
        |tool, files: &'static [(&str, &str)]| (tool, json!({ "file_path": files[0].1 }), vec![part("", "", files)]);
    let reply = |channel: Value| ("mcp__slack__reply", json!({ "channel": channel }), vec![Part::default()]);
    let others = vec![
        file("Write", &[("writes", "src/a.rs")]),
        file("Edit", &[("writes", "Cargo.lock")]),
        file("Read", &[("reads", "src/b.lock")]),
        reply(json!("dev")),
        reply(json!("DEV-ops")),
        reply(json!(["ops", "dev"])),
        reply(json!(7)),
    ];
    (prop_oneof![shell, select(others)], any::<bool>()).prop_map(|((tool, input, parts), subagent)| ToolCall {
        tool,
        input,
        parts,
        subagent,
    })
}

fn event_leaves() -> Vec<Value> {
    let field = |pointer: &str, test: Value| json!({ "field": { pointer: test } });
    vec![
        json!({ "tool": "Bash" }),
        json!({ "tool": ["Edit", "Write"] }),
        json!({ "tool": "reply" }),
        json!({ "tool": "mcp__*" }),
        json!({ "subagent": true }),
        json!({ "runs": "git" }),
        json!({ "runs": "git push" }),
        json!({ "runs": ["make", "touch", "git status"] }),
        json!({ "runs": { "command": "git push", "flags": "-f" } }),
        json!({ "writes": "*.lock" }),
        json!({ "writes": ["src/**", "notes"] }),
        json!({ "reads": "*.lock" }),
        json!({ "reads": "src/**" }),
        field("/tool_input/channel", json!("dev")),
        field("/tool_input/channel", json!([7, "ops"])),
        field("/tool_input/channel", json!({ "matches": "(?i)^dev" })),
        field("/tool_input/channel", json!({ "exists": false })),
        field("/tool_input/command", json!({ "matches": ["push|make$", "a\\.rs"] })),
        field("/tool_input/command", json!({ "matches": "^[a-e]" })),
        field("/tasks/open_count", json!(0)),
        field("/tasks/open_count", json!(1)),
    ]
}

/// Two tables become one where their keys differ, since that is how most conditions are written.
fn both(mut left: Value, right: Value) -> Value {
    let right = right.as_object().unwrap().clone();
    left.as_object_mut().unwrap().extend(right);
    left
}

fn condition(leaves: Vec<Value>) -> BoxedStrategy<Value> {
    let grow = |inner: BoxedStrategy<Value>| {
        prop_oneof![
            (select(vec!["all", "any", "not"]), vec(inner.clone(), 1..3)).prop_map(|(key, list)| json!({ key: list })),
            inner.clone().prop_map(|inner| json!({ "not": inner })),
            (inner.clone(), inner).prop_map(|(left, right)| both(left, right)),
        ]
    };
    select(leaves).prop_recursive(3, 6, 2, grow).boxed()
}

pub fn policy() -> impl Strategy<Value = Value> {
    let named = [json!({ "is": "first" }), json!({ "is": "second" }), json!({ "is": ["first", "second"] })];
    let used = condition([&event_leaves()[..], &named].concat());
    let event = select(vec!["PreToolUse", "PreToolUse", "PreToolUse", "PermissionRequest"]);
    let hook = (select(vec!["block", "ask", "warn", "warn"]), event, used.clone(), vec(used, 0..2));
    (vec(condition(event_leaves()), 2), vec(hook, 1..8)).prop_map(|(named, hooks)| {
        let hooks = hooks.into_iter().enumerate().map(|(number, (effect, on, only_if, skip_if))| {
            let (name, on) = (format!("hook-{number}"), if effect == "ask" { "PreToolUse" } else { on });
            json!({ "name": name, "on": on, "only_if": only_if, "skip_if": skip_if, effect: name })
        });
        let named = [json!({ "name": "first", "when": named[0] }), json!({ "name": "second", "when": named[1] })];
        json!({ "condition": named, "hook": hooks.collect::<Vec<_>>() })
    })
}

/// A ticketed block and an approval, whose conditions all rest on sources that can fail.
pub fn ticket_policy() -> impl Strategy<Value = Value> {
    let facts = vec![
        json!({ "tool": "Bash" }),
        json!({ "field": { "/tasks/open_count": 0 } }),
        json!({ "field": { "/lookup/probe/status": 0 } }),
        json!({ "field": { "/lookup/probe/stdout": { "exists": false } } }),
        json!({ "skip_permissions": true }),
        json!({ "ran": "make" }),
        json!({ "user_said": "go ahead" }),
        json!({ "user_answered": "go ahead" }),
    ];
    let judged = json!({ "decide": { "rules": "Allow what the user asked for." } });
    let ruled = json!({ "user_ruled": { "key": "tool" } });
    let rule = prop_oneof![4 => condition([&facts[..], &[ruled]].concat()), 1 => Just(judged)];
    let fact = condition(facts);
    let extra =
        (select(vec!["only_if", "until", "recheck", "single_use"]), fact.clone()).prop_map(|(key, when)| match key {
            "recheck" => json!({ key: { "when": when, "message": "Changed." } }),
            "single_use" => json!({ key: true }),
            _ => json!({ key: when }),
        });
    let kind = (vec(rule, 1..3), vec(extra, 0..3));
    (vec(fact.clone(), 0..2), vec(fact.clone(), 0..2), fact, vec(kind, 1..3)).prop_map(|(only_if, skip_if, allowed, kinds)| {
        let kinds = kinds.into_iter().enumerate().map(|(number, (rules, extras))| {
            let rules = rules.iter().enumerate().map(|(at, when)| json!({ "name": format!("rule-{at}"), "when": when }));
            let (name, rules) = (format!("kind-{number}"), rules.collect::<Vec<_>>());
            let kind = json!({ "kind": name, "reach": "place", "place": { "tool": "/tool_name" }, "rule": rules });
            extras.into_iter().fold(kind, both)
        });
        let kinds: Vec<Value> = kinds.collect();
        let names: Vec<&Value> = kinds.iter().map(|kind| &kind["kind"]).collect();
        let hooks = json!([
            { "name": "guard", "on": "PreToolUse", "only_if": only_if, "skip_if": skip_if, "block": "No.", "tickets": names },
            { "name": "approve", "on": "PreToolUse", "only_if": allowed, "allow": true },
        ]);
        json!({ "lookup": { "name": "probe", "run": ["probe"] }, "hook": hooks, "tickets": kinds })
    })
}

/// JSON's strings, numbers and booleans are TOML's too.
pub fn toml(policy: &Value) -> String {
    fn entries(table: &Value, separator: &str) -> String {
        let entries = table.as_object().unwrap().iter().map(|(key, value)| format!("{key:?} = {}", inline(value)));
        entries.collect::<Vec<_>>().join(separator)
    }
    fn inline(value: &Value) -> String {
        match value {
            Value::Object(_) => format!("{{ {} }}", entries(value, ", ")),
            Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
            other => other.to_string(),
        }
    }
    entries(policy, "\n")
}
