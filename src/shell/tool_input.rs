//! Command lines in the input of tools other than the shell's own.

use serde_json::{Map, Value};

use super::line::Line;
use super::program::Programs;
use super::start::Start;
use super::walk::read_all;
use super::word::quote;

const COMMAND_KEYS: [&str; 7] = ["command", "cmd", "script", "shell", "exec", "run", "code"];
const ARGUMENT_KEYS: [&str; 2] = ["args", "argv"];

/// The calls in every command line and argument list of `input`. They have no spans, and none runs once.
pub fn read_tool_input(
    input: &Value,
    start: &Start,
    programs: &dyn Programs,
    is_folder: &dyn Fn(&str) -> bool,
) -> Line {
    let mut texts = Vec::new();
    collect(input, &mut texts);
    read_all(&texts, start, programs, is_folder)
}

/// The JSON parser has already bounded the depth.
fn collect(value: &Value, texts: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            for item in items {
                collect(item, texts);
            }
        }
        Value::Object(fields) => {
            texts.extend(joined(fields));
            for (key, value) in fields {
                if is_one_of(key, &COMMAND_KEYS) || is_one_of(key, &ARGUMENT_KEYS) {
                    collect_commands(value, texts);
                } else {
                    collect(value, texts);
                }
            }
        }
        _ => {}
    }
}

/// For a value under a key that names commands.
fn collect_commands(value: &Value, texts: &mut Vec<String>) {
    match (value, argv(value)) {
        (Value::String(text), _) => texts.push(text.clone()),
        (Value::Array(items), Some(line)) => {
            texts.push(line);
            // A list of whole command lines looks like an argument list whose program has a space in it.
            if items.first().and_then(Value::as_str).is_some_and(|first| first.contains(' ')) {
                texts.extend(items.iter().filter_map(Value::as_str).map(str::to_owned));
            }
        }
        (Value::Array(items), None) => {
            for item in items {
                collect_commands(item, texts);
            }
        }
        _ => collect(value, texts),
    }
}

/// Each command string, followed by the argument list beside it.
fn joined(fields: &Map<String, Value>) -> Vec<String> {
    let under = |keys: &'static [&str]| fields.iter().filter(|(key, _)| is_one_of(key, keys)).map(|(_, value)| value);
    let lists: Vec<String> = under(&ARGUMENT_KEYS).filter_map(argv).collect();
    let commands = under(&COMMAND_KEYS).filter_map(Value::as_str);
    commands.flat_map(|command| lists.iter().map(move |list| format!("{} {list}", command.trim_end()))).collect()
}

fn is_one_of(key: &str, keys: &[&str]) -> bool {
    keys.iter().any(|known| key.eq_ignore_ascii_case(known))
}

fn argv(value: &Value) -> Option<String> {
    let words = value.as_array()?.iter().map(|item| match item {
        Value::String(word) => Some(quote(word).into_owned()),
        Value::Array(_) | Value::Object(_) => None,
        other => Some(other.to_string()),
    });
    words.collect::<Option<Vec<_>>>().map(|words| words.join(" "))
}
