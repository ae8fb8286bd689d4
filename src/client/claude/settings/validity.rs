//! Values that Claude Code rejects, as seen with 2.1.358. Its own schema has more keys than are checked here.

use serde_json::{Map, Value};

use self::Shape::{Flag, List, Object, OneOf, Positive, Text, Words};

#[derive(Clone, Copy)]
enum Shape {
    Flag,
    List,
    Object,
    OneOf(&'static [&'static str]),
    Positive,
    Text,
    Words,
}

/// One malformed hook on these voids the file.
const GATES: [&str; 2] = ["PreToolUse", "PermissionRequest"];

const MODES: &[&str] = &["default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"];

const SETTINGS: [(&str, Shape); 18] = [
    ("$schema", Text),
    ("alwaysThinkingEnabled", Flag),
    ("apiKeyHelper", Text),
    ("cleanupPeriodDays", Positive),
    ("disableAllHooks", Flag),
    ("disabledMcpjsonServers", List),
    ("enableAllProjectMcpServers", Flag),
    ("enabledMcpjsonServers", List),
    ("enabledPlugins", Object),
    ("env", Object),
    ("includeCoAuthoredBy", Flag),
    ("language", Text),
    ("model", Text),
    ("outputStyle", Text),
    ("permissions", Object),
    ("respectGitignore", Flag),
    ("sandbox", Object),
    ("statusLine", Object),
];

const PERMISSIONS: [(&str, Shape); 5] =
    [("additionalDirectories", List), ("allow", List), ("ask", List), ("defaultMode", OneOf(MODES)), ("deny", List)];

const HOOK: [(&str, Shape); 5] = [
    ("args", Words),
    ("async", Flag),
    ("onFailure", OneOf(&["block", "continue"])),
    ("statusMessage", Text),
    ("timeout", Positive),
];

impl Shape {
    fn fits(self, value: &Value) -> bool {
        match self {
            Flag => value.is_boolean(),
            List => value.is_array(),
            Object => value.is_object(),
            OneOf(names) => names.iter().any(|name| value == name),
            Positive => value.as_f64().is_some_and(|number| number > 0.0),
            Text => value.is_string(),
            Words => value.as_array().is_some_and(|words| words.iter().all(Value::is_string)),
        }
    }

    fn demand(self, key: &str) -> String {
        let wanted = match self {
            Flag => "true or false",
            List => "a list",
            Object => "an object",
            OneOf(names) => &format!("one of {}", names.join(", ")),
            Positive => "a number above zero",
            Text => "a string",
            Words => "a list of strings",
        };
        format!("`{key}` must be {wanted}")
    }
}

pub struct Mistake {
    pub clause: String,
    /// Claude Code skips the whole file. Otherwise it skips only the wrong entry.
    pub voids_file: bool,
}

pub fn mistakes(keys: &Map<String, Value>) -> Vec<Mistake> {
    let mut voiding = misfits(Some(keys), "", &SETTINGS);
    voiding.extend(misfits(keys.get("permissions").and_then(Value::as_object), "permissions.", &PERMISSIONS));
    voiding.extend(misfits(Some(keys), "", &[("hooks", Object)]));
    let mut mistakes: Vec<_> = voiding.into_iter().map(|clause| Mistake { clause, voids_file: true }).collect();
    for (event, groups) in keys.get("hooks").and_then(Value::as_object).into_iter().flatten() {
        let voids_file = GATES.contains(&event.as_str());
        let clauses = event_mistakes(groups, &format!("hooks.{event}"));
        mistakes.extend(clauses.into_iter().map(|clause| Mistake { clause, voids_file }));
    }
    mistakes
}

fn event_mistakes(groups: &Value, at: &str) -> Vec<String> {
    let Some(groups) = groups.as_array() else { return vec![List.demand(at)] };
    let mut clauses = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        let at = format!("{at}[{index}].");
        clauses.extend(misfits(group.as_object(), &at, &[("matcher", Text)]));
        let Some(hooks) = group.get("hooks").and_then(Value::as_array) else {
            clauses.push(List.demand(&format!("{at}hooks")));
            continue;
        };
        for (index, hook) in hooks.iter().enumerate() {
            clauses.extend(hook_mistakes(hook, &format!("{at}hooks[{index}].")));
        }
    }
    clauses
}

/// Hooks of other types, such as prompts, have keys of their own and are left alone.
pub fn hook_mistakes(hook: &Value, at: &str) -> Vec<String> {
    match (hook.get("type").and_then(Value::as_str), hook.get("command").is_some_and(Value::is_string)) {
        (Some("command"), true) => misfits(hook.as_object(), at, &HOOK),
        (Some("command"), false) => vec![Text.demand(&format!("{at}command"))],
        (None, _) | (Some(_), true) => vec![format!("`{at}type` must be \"command\"")],
        (Some(_), false) => Vec::new(),
    }
}

fn misfits(object: Option<&Map<String, Value>>, at: &str, shapes: &[(&str, Shape)]) -> Vec<String> {
    let is_wrong = |(key, shape): &&(&str, Shape)| object.and_then(|it| it.get(*key)).is_some_and(|it| !shape.fits(it));
    shapes.iter().filter(is_wrong).map(|(key, shape)| shape.demand(&format!("{at}{key}"))).collect()
}
