//! Reads a policy as it is written, with no index, sharing, reordering or shell parser.

use std::collections::BTreeSet;

use capt_hook::value::json::as_text;
use serde_json::Value;

use super::generate::{Part, ToolCall};

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub decision: String,
    /// The hooks whose message is given.
    pub spoke: BTreeSet<String>,
}

/// In this order, "all" is the least and "any" the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Truth {
    False,
    Unknown,
    True,
}

impl Truth {
    fn of(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }

    fn not(self) -> Self {
        if self == Self::Unknown { self } else { Self::of(self == Self::False) }
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn named<'p>(policy: &'p Value, name: &Value) -> &'p Value {
    &list(&policy["condition"]).iter().find(|condition| condition["name"] == *name).unwrap()["when"]
}

fn mentions(policy: &Value, conditions: &Value, wanted: &str) -> bool {
    list(conditions).iter().flat_map(|condition| condition.as_object().unwrap()).any(|(key, value)| {
        match key.as_str() {
            "all" | "any" | "not" => mentions(policy, value, wanted),
            "is" => list(value).iter().any(|name| mentions(policy, named(policy, name), wanted)),
            key => key == wanted,
        }
    })
}

struct Subject<'s> {
    policy: &'s Value,
    call: &'s ToolCall,
    part: &'s Part,
    file: Option<&'s (&'s str, &'s str)>,
    tasks_readable: bool,
}

impl Subject<'_> {
    fn all(&self, conditions: &Value) -> Truth {
        let keys = list(conditions).iter().flat_map(|condition| condition.as_object().unwrap());
        keys.map(|(key, value)| self.key(key, value)).min().unwrap_or(Truth::True)
    }

    fn any(&self, conditions: &Value) -> Truth {
        list(conditions).iter().map(|condition| self.all(condition)).max().unwrap_or(Truth::False)
    }

    fn key(&self, key: &str, value: &Value) -> Truth {
        let some = |fits: &dyn Fn(&str) -> bool| Truth::of(list(value).iter().any(|item| fits(item.as_str().unwrap())));
        let (tool, command) = (self.call.tool, self.part.command);
        match key {
            "all" => self.all(value),
            "any" => self.any(value),
            "not" => self.any(value).not(),
            "is" => list(value).iter().map(|name| self.all(named(self.policy, name))).min().unwrap(),
            "subagent" => Truth::of(*value == self.call.subagent),
            "tool" => some(&|name| fast_glob::glob_match(name, tool) || tool.ends_with(&format!("__{name}"))),
            "runs" if value.is_object() => Truth::of(value["command"] == command && self.part.forced),
            "runs" => some(&|wanted| format!("{command} ").starts_with(&format!("{wanted} "))),
            "reads" | "writes" => some(&|glob| {
                let glob = if glob.contains('/') { glob.to_owned() } else { format!("**/{glob}") };
                self.file.is_some_and(|(access, path)| *access == key && fast_glob::glob_match(&glob, path))
            }),
            "field" => {
                value.as_object().unwrap().iter().map(|(pointer, tests)| self.field(pointer, tests)).min().unwrap()
            }
            _ => panic!("no reading of `{key}`"),
        }
    }

    fn field(&self, pointer: &str, tests: &Value) -> Truth {
        if pointer.starts_with("/tasks") {
            return if self.tasks_readable { Truth::of(*tests == 0) } else { Truth::Unknown };
        }
        let event = self.call.event();
        let items = event.payload.pointer(pointer).map(list).unwrap_or_default();
        Truth::of(list(tests).iter().any(|test| match (test.get("matches"), test.get("exists")) {
            (Some(sources), _) => list(sources).iter().any(|source| {
                let regex = regex::Regex::new(source.as_str().unwrap()).unwrap();
                items.iter().any(|item| regex.is_match(&as_text(item)))
            }),
            (_, Some(exists)) => *exists != items.is_empty(),
            _ => items.contains(test),
        }))
    }
}

/// The best answer over each call, and each file of that call that is of a sort the hook asks about.
fn truth(policy: &Value, hook: &Value, call: &ToolCall, tasks_readable: bool) -> Truth {
    let asks_about = |access: &str| ["only_if", "skip_if"].iter().any(|key| mentions(policy, &hook[key], access));
    let mut best = Truth::False;
    for part in &call.parts {
        let files: Vec<_> = part.files.iter().filter(|(access, _)| asks_about(access)).map(Some).collect();
        for file in if files.is_empty() { vec![None] } else { files } {
            let subject = Subject { policy, call, part, file, tasks_readable };
            best = best.max(subject.all(&hook["only_if"]).min(subject.any(&hook["skip_if"]).not()));
        }
    }
    best
}

pub fn judge(policy: &Value, call: &ToolCall, tasks_readable: bool) -> Outcome {
    let firing = |effect: &str, least: Truth| -> BTreeSet<String> {
        let hooks = list(&policy["hook"]).iter().filter(|hook| hook["on"] == "PreToolUse");
        let hooks =
            hooks.filter(|hook| hook.get(effect).is_some() && truth(policy, hook, call, tasks_readable) >= least);
        hooks.map(|hook| as_text(&hook["name"]).into_owned()).collect()
    };
    let (decision, mut spoke) = match (firing("block", Truth::Unknown), firing("ask", Truth::Unknown)) {
        (blocks, _) if !blocks.is_empty() => ("deny", blocks),
        (_, asks) if !asks.is_empty() => ("ask", asks),
        _ => ("", BTreeSet::new()),
    };
    spoke.extend(firing("warn", Truth::True));
    Outcome { decision: decision.to_owned(), spoke }
}
