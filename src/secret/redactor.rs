//! Hiding what is surely a secret, in a tool's output.

use std::collections::BTreeSet;

use memchr::memmem::Finder;
use serde_json::Value;

use super::env_file::{self, is_placeholder};
use super::found::{Named, replace};
use super::shapes;

/// Starts every mask. No file holds it by chance, so a policy can keep it from being written back.
pub const REDACTED: &str = "[capt-hook-masked:";

/// A secret of an env file.
struct Known {
    name: String,
    value: Finder<'static>,
    /// For a value such as `postgres`, which is a secret only after its name or its user's.
    only_after: Option<String>,
}

/// Finds tokens by their shape, and the secrets of the env files that it has been shown.
#[derive(Default)]
pub struct Redactor {
    known: Vec<Known>,
}

impl Redactor {
    pub fn learn(&mut self, env_file: &str) {
        for secret in env_file::secrets(env_file) {
            let before = env_file.get(..secret.range.start).unwrap_or_default();
            let value = env_file.get(secret.range).unwrap_or_default();
            let mut add = |value: &str, only_after: Option<&str>| {
                let value = Finder::new(value).into_owned();
                self.known.push(Known { name: secret.name.to_owned(), value, only_after: only_after.map(Into::into) });
            };
            if !is_distinctive(value) {
                add(value, label_at_end(before).rsplit(['\n', ' ', '#', '\u{feff}', '=', '"', '\'']).next());
                continue;
            }
            // A search shows a value of several lines one line at a time.
            for line in value.lines().filter(|line| is_distinctive(line) && !line.starts_with("-----")) {
                add(line, None);
            }
        }
    }

    fn find(&self, text: &str) -> Vec<Named<'_>> {
        let mut found = Vec::new();
        for known in &self.known {
            for start in known.value.find_iter(text.as_bytes()) {
                let range = start..start + known.value.needle().len();
                let before = text.get(..start).unwrap_or_default();
                let ends_a_word = || !text.get(range.end..).is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
                if known.only_after.as_ref().is_none_or(|label| label_at_end(before).ends_with(label) && ends_a_word())
                {
                    found.push(Named { range, name: &known.name });
                }
            }
        }
        found.extend(shapes::find(text));
        found
    }

    /// Masks every string in place, and gives the names of what was masked.
    pub fn redact(&self, value: &mut Value) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        self.redact_into(value, &mut names);
        names
    }

    fn redact_into(&self, value: &mut Value, names: &mut BTreeSet<String>) {
        match value {
            Value::String(text) => {
                let secrets = self.find(text);
                if !secrets.is_empty() {
                    *text = replace(text, secrets, |name| {
                        names.insert(name.to_owned());
                        format!("{REDACTED}{name}]")
                    });
                }
            }
            Value::Array(items) => {
                for item in items {
                    self.redact_into(item, names);
                }
            }
            // A change to encoded bytes would only damage them.
            Value::Object(fields) if fields.get("type").is_some_and(is_media) => {}
            Value::Object(fields) => {
                for field in fields.values_mut() {
                    self.redact_into(field, names);
                }
            }
            _ => {}
        }
    }

    /// The names of the secrets in `new` that were not there before, less examples and values that are everyday words.
    pub fn added(&self, new: &str, was_there: impl Fn(&str) -> bool) -> BTreeSet<String> {
        let is_added = |secret: &Named| {
            let value = new.get(secret.range.clone()).unwrap_or_default();
            is_distinctive(value) && !is_placeholder(value) && !value.contains("EXAMPLE") && !was_there(value)
        };
        self.find(new).into_iter().filter(is_added).map(|secret| secret.name.to_owned()).collect()
    }
}

fn is_media(kind: &Value) -> bool {
    matches!(kind.as_str(), Some("image" | "audio" | "pdf" | "base64"))
}

/// The text without the signs that stand between a name and its value.
fn label_at_end(before: &str) -> &str {
    before.trim_end_matches(['"', '\'', '`', '\\', ' ', '\t', '=', ':'])
}

/// Whether the value is unlikely to turn up as anything else.
fn is_distinctive(value: &str) -> bool {
    const SHORTEST_MIXED: usize = 8;
    const SHORTEST_PLAIN: usize = 12;
    let is_mixed = value.contains(char::is_alphabetic) && value.contains(|it: char| !it.is_alphabetic());
    value.len() >= if is_mixed { SHORTEST_MIXED } else { SHORTEST_PLAIN }
}
