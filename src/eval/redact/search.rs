//! Which lines of a file a search shows.

use std::ops::Range;

use regex::{Regex, RegexBuilder};
use serde_json::{Map, Value};

/// Options that leave the choice of lines to the pattern. With any other, any line may be shown.
const PLAIN_OPTIONS: &[&str] =
    &["-e", "-E", "-F", "-P", "-i", "-n", "-h", "-H", "-o", "-s", "-w", "-x", "-m", "-r", "-R", "-a", "-I", "-N"];
const PLAIN_LONG_OPTIONS: &[&str] = &[
    "--regexp",
    "--extended-regexp",
    "--fixed-strings",
    "--perl-regexp",
    "--ignore-case",
    "--line-number",
    "--no-filename",
    "--with-filename",
    "--only-matching",
    "--no-messages",
    "--word-regexp",
    "--line-regexp",
    "--max-count",
    "--recursive",
    "--dereference-recursive",
    "--color",
    "--colour",
];
const WIDENING_FIELDS: &[&str] = &["-A", "-B", "-C", "context", "multiline"];

pub struct Search(Regex);

impl Search {
    /// From the input of the `Grep` tool.
    pub fn of_tool(input: &Value) -> Option<Self> {
        if WIDENING_FIELDS.iter().any(|field| input.get(field).is_some()) {
            return None;
        }
        let ignores_case = input.get("-i").is_some_and(|flag| flag != false);
        RegexBuilder::new(input.get("pattern")?.as_str()?).case_insensitive(ignores_case).build().ok().map(Self)
    }

    /// From a call's `program`, `args` and `options`.
    pub fn of_call(call: &Value) -> Option<Self> {
        let none = Map::new();
        let options = call.get("options").and_then(Value::as_object).unwrap_or(&none);
        let is_plain = |name: &String| PLAIN_OPTIONS.iter().chain(PLAIN_LONG_OPTIONS).any(|plain| plain == name);
        if !options.keys().all(is_plain) {
            return None;
        }
        let has = |option: &str| options.contains_key(option);
        let as_regex: fn(&str) -> String = match call.get("program")?.as_str()? {
            "grep" | "ggrep" | "egrep" | "rg" if has("-F") || has("--fixed-strings") => regex::escape,
            "grep" | "ggrep" if !(has("-E") || has("-P") || has("--extended-regexp")) => from_basic,
            "grep" | "ggrep" | "egrep" | "rg" => str::to_owned,
            _ => return None,
        };
        let patterns = match options.get("-e").or_else(|| call.pointer("/args/0"))? {
            Value::Array(patterns) => patterns.iter().filter_map(Value::as_str).collect(),
            pattern => vec![pattern.as_str()?],
        };
        let alternatives: Vec<String> = patterns.iter().flat_map(|pattern| pattern.split('\n')).map(as_regex).collect();
        RegexBuilder::new(&alternatives.join("|")).case_insensitive(has("-i")).build().ok().map(Self)
    }

    /// Whether it selects a line on which some of this range of the text lies.
    pub fn shows(&self, text: &str, range: &Range<usize>) -> bool {
        let start = text.get(..range.start).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
        let end = text.get(range.end..).and_then(|after| after.find('\n')).map_or(text.len(), |at| range.end + at);
        text.get(start..end).is_none_or(|lines| lines.lines().any(|line| self.0.is_match(line)))
    }
}

/// In a basic regular expression, these signs are operators only after a backslash.
fn from_basic(pattern: &str) -> String {
    const SIGNS: &str = "|()+?{}";
    let mut extended = String::new();
    let mut characters = pattern.chars().peekable();
    while let Some(character) = characters.next() {
        if character == '\\'
            && let Some(operator) = characters.next_if(|next| SIGNS.contains(*next))
        {
            extended.push(operator);
        } else if SIGNS.contains(character) {
            extended.extend(['\\', character]);
        } else {
            extended.push(character);
        }
    }
    extended
}
