//! Hiding whatever could be a secret, in text that is logged or sent to a judge.

use serde_json::Value;

use super::found::{Named, range_in, replace};
use super::names::is_secret_name;
use super::{announced, shapes};

/// A plain word, so that a masked command still parses as it did.
const MASK: &str = "MASKED";

/// Few words are longer, and few secrets of letters alone are shorter.
const LONGEST_WORD: usize = 15;

/// In words. A quote that is never closed would otherwise hide the rest of its line.
const SHORTEST_SENTENCE: usize = 3;

pub fn mask(text: &str) -> String {
    let mut secrets = shapes::find(text);
    secrets.extend(announced::find(text).into_iter().map(|secret| Named { range: secret.range, name: "" }));
    replace(text, secrets, |_| MASK.to_owned())
}

/// As [`mask`], but keeps the ordinary words after a label. "Authorization: denied" must reach a judge whole.
pub fn mask_prose(text: &str) -> String {
    let mut secrets = shapes::find(text);
    for secret in announced::find(text) {
        let words = text.get(secret.range.clone()).unwrap_or_default().split_whitespace();
        if secret.may_be_prose || words.clone().count() >= SHORTEST_SENTENCE {
            let odd = words.filter(|word| !is_ordinary_word(word));
            secrets.extend(odd.map(|word| Named { range: range_in(text, word), name: "" }));
        } else {
            secrets.push(Named { range: secret.range, name: "" });
        }
    }
    replace(text, secrets, |_| MASK.to_owned())
}

fn is_ordinary_word(word: &str) -> bool {
    let word = word.trim_end_matches(['.', ',', '!', '?', ';', ':']);
    let is_spelled = word.chars().all(|it| it.is_alphabetic() || matches!(it, '\'' | '’' | '-'));
    // Scripts without spaces have long words.
    is_spelled && (word.len() <= LONGEST_WORD || !word.is_ascii())
}

pub fn mask_value(value: &mut Value) {
    mask_strings(value, mask);
}

pub fn mask_prose_value(value: &mut Value) {
    mask_strings(value, mask_prose);
}

fn mask_strings(value: &mut Value, mask_text: fn(&str) -> String) {
    match value {
        Value::String(text) => *text = mask_text(text),
        Value::Array(items) => {
            let mut follows_secret_option = false;
            for item in items {
                let is_secret_option = item.as_str().is_some_and(|it| it.starts_with("--") && is_secret_name(it));
                mask_field(item, follows_secret_option && !is_secret_option, mask_text);
                follows_secret_option = is_secret_option;
            }
        }
        Value::Object(fields) => {
            let label = ["name", "key"].iter().find_map(|key| fields.get(*key)?.as_str());
            let labels_a_secret = label.is_some_and(is_secret_name);
            for (name, field) in fields {
                mask_field(field, is_secret_name(name) || labels_a_secret && name == "value", mask_text);
            }
        }
        _ => {}
    }
}

fn mask_field(field: &mut Value, is_secret: bool, mask_text: fn(&str) -> String) {
    match field {
        Value::String(text) if is_secret && !text.is_empty() => MASK.clone_into(text),
        _ => mask_strings(field, mask_text),
    }
}
