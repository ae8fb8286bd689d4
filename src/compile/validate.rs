//! One file's text to its written form. Whatever the schema refuses is reported and dropped, and the rest goes on to
//! the later checks.

use serde::Deserialize;
use serde_json::Value;

use super::diagnostic::{At, Report, nearest};
use super::units_file::{Source, Unit};
use super::violations::{self, Kind, Violation};
use crate::syntax::Policy;
use crate::syntax::document::Document;
use crate::value::pointer;

/// What word processors and chat programs leave in pasted text.
const LOOKALIKES: [char; 8] = ['\u{a0}', '\u{202f}', '\u{200b}', '‘', '’', '“', '”', '\r'];

pub fn read(source: Source, file: usize, embedded: bool, report: &mut Report) -> Unit {
    let root = At::root(file);
    let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', source.text.as_bytes()).collect();
    let mut unit = Unit {
        source,
        embedded,
        line_ends,
        packs: Vec::new(),
        policy: Policy::default(),
        document: Document::default(),
    };
    match Document::parse(&unit.source.text) {
        Ok(document) => unit.document = document,
        Err(mut errors) => {
            // The parser's later complaints about a line are echoes of its first.
            errors.dedup_by_key(|error| unit.line_at(error.span.start));
            for error in errors {
                let line = unit.source.text.split('\n').nth(unit.line_at(error.span.start) - 1).unwrap_or_default();
                let draft = report.error("syntax", format!("this is not valid TOML: {}", error.message), &root, "here");
                draft.on_bytes(error.span);
                if let Some(found) = line.chars().find(|letter| LOOKALIKES.contains(letter)) {
                    draft.help(format!(
                        "this line has U+{:04X}, which only looks like a space, a quote or a line break; retype it",
                        u32::from(found)
                    ));
                }
            }
            report.drop_value(root);
            return unit;
        }
    }
    // The test suite holds the embedded files to the schema.
    if !embedded {
        drop_refused(&mut unit.document.json, &root, report);
    }
    match Policy::deserialize(&unit.document.json) {
        Ok(policy) => unit.policy = policy,
        Err(error) => {
            if !report.dropped_inside(&root) {
                report.error("wrong_type", format!("this policy cannot be read: {error}"), &root, "");
            }
            report.drop_value(root);
        }
    }
    unit
}

fn drop_refused(json: &mut Value, root: &At, report: &mut Report) {
    let mut findings = Findings { file: root.file, report, refused: Vec::new() };
    for violation in violations::in_policy(json) {
        findings.add(&violation);
    }
    for at in findings.refused {
        if let Some((parent, last)) = at.path.rsplit_once('/') {
            match json.pointer_mut(parent) {
                Some(Value::Object(table)) => {
                    table.shift_remove(&pointer::unescape(last));
                }
                Some(list) => {
                    if let Some(item) = list.pointer_mut(&format!("/{last}")) {
                        *item = Value::Null;
                    }
                }
                None => {}
            }
        }
        report.drop_value(at);
    }
}

struct Findings<'r> {
    file: usize,
    report: &'r mut Report,
    refused: Vec<At>,
}

impl Findings<'_> {
    fn add(&mut self, violation: &Violation) {
        let at = At::new(self.file, violation.path.clone());
        let key = key_name(&at.path);
        match &violation.kind {
            Kind::FitsNoBranch(branches) => {
                let options: Vec<&Value> = branches.iter().flatten().flat_map(options_of).collect();
                match branches.iter().find(|branch| !branch.iter().any(|violation| is_wrong_shape(violation, &at.path)))
                {
                    Some(_) if violation.value.is_string() && !options.is_empty() => {
                        self.unknown_value(violation, &at, &options)
                    }
                    Some(branch) => {
                        for violation in branch {
                            self.add(violation);
                        }
                        return;
                    }
                    None => self.wrong_type(violation, &at),
                }
            }
            Kind::UnknownKeys(names) => {
                for name in names {
                    let at = at.key(name);
                    let draft =
                        self.report.error("unknown_key", format!("unknown key `{name}`"), &at, "not a key here");
                    draft.on_key().suggest(name, keys_beside(violation));
                    self.refused.push(at);
                }
                return;
            }
            Kind::MissingKey(name) => {
                let mut written = violation.value.as_object().into_iter().flat_map(|table| table.keys());
                if !written.any(|written| nearest(written, keys_beside(violation)) == Some(*name)) {
                    self.report
                        .error("missing_key", format!("`{key}` needs `{name}`"), &at, &format!("has no `{name}`"))
                        .on_key();
                }
                return self.report.drop_value(at.key(name));
            }
            Kind::WrongType => self.wrong_type(violation, &at),
            Kind::NotAmong(_) if !violation.value.is_string() => self.wrong_type(violation, &at),
            Kind::NotAmong(_) => self.unknown_value(violation, &at, &options_of(violation)),
            Kind::NotEqualTo(expected_value) => {
                let message = format!("`{key}` can only be `{expected_value}`");
                let help = match key.as_str() {
                    "allow" => "to refuse a call, use `block` or `ask`",
                    _ => "leave the key out, or put the condition under `not`",
                };
                self.report.error("bad_value", message, &at, "not allowed").help(help);
            }
            Kind::TooShort => {
                self.report.error("bad_value", format!("`{key}` is empty"), &at, "needs some text");
            }
            Kind::Below(least) => {
                let message = format!("`{key}`: {} is less than the minimum of {least}", violation.value);
                self.report.error("bad_value", message, &at, "not allowed");
            }
            Kind::Above(most) => {
                let message = format!("`{key}`: {} is greater than the maximum of {most}", violation.value);
                self.report.error("bad_value", message, &at, "not allowed");
            }
        }
        self.refused.push(at);
    }

    fn unknown_value(&mut self, violation: &Violation, at: &At, options: &[&Value]) {
        let written = violation.value.as_str().unwrap_or_default();
        let (code, message) = match key_name(&at.path).as_str() {
            "on" => ("unknown_event", format!("there is no event `{written}`")),
            key => ("bad_value", format!("`{key}` cannot be `{written}`")),
        };
        self.report
            .error(code, message, at, "not known")
            .suggest(written, options.iter().filter_map(|option| option.as_str()));
    }

    fn wrong_type(&mut self, violation: &Violation, at: &At) {
        if self.refused.contains(at) {
            return;
        }
        let mut expected = Vec::new();
        expected_types(violation, &mut expected);
        let found = match violation.value {
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Array(_) => "array",
            Value::Object(_) | Value::Null => "object",
        };
        let message = format!("`{}` takes {}", key_name(&at.path), expected.join(" or "));
        self.report.error("wrong_type", message, at, &format!("this is {}", in_toml_words(found)));
    }
}

/// The last key in the path that is not a position in a list.
fn key_name(path: &str) -> String {
    pointer::unescape(path.rsplit('/').find(|segment| segment.parse::<usize>().is_err()).unwrap_or_default())
}

/// Whether this branch of an `anyOf` is for another type of value altogether.
fn is_wrong_shape(violation: &Violation, path: &str) -> bool {
    violation.path == path
        && match &violation.kind {
            Kind::WrongType => true,
            Kind::FitsNoBranch(branches) => {
                branches.iter().all(|branch| branch.iter().any(|violation| is_wrong_shape(violation, path)))
            }
            _ => false,
        }
}

fn options_of(violation: &Violation) -> Vec<&'static Value> {
    match &violation.kind {
        Kind::NotAmong(options) => options.iter().collect(),
        Kind::NotEqualTo(expected_value) if expected_value.is_string() => vec![expected_value],
        _ => Vec::new(),
    }
}

fn expected_types(violation: &Violation, expected: &mut Vec<&'static str>) {
    match &violation.kind {
        Kind::FitsNoBranch(branches) => {
            for violation in branches.iter().flatten() {
                expected_types(violation, expected);
            }
        }
        _ => {
            let name = violation.schema.get("type").and_then(Value::as_str).map(in_toml_words);
            expected.extend(name.filter(|name| !expected.contains(name)));
        }
    }
}

fn in_toml_words(json_type: &str) -> &'static str {
    match json_type {
        "boolean" => "true or false",
        "integer" => "a whole number",
        "number" => "a number",
        "string" => "a string",
        "array" => "a list",
        _ => "a table",
    }
}

fn keys_beside(violation: &Violation) -> impl Iterator<Item = &'static str> + use<> {
    let properties = violation.schema.get("properties").and_then(Value::as_object);
    properties.into_iter().flat_map(|properties| properties.keys().map(String::as_str))
}
