//! JSON spelled as Python's `json.dumps` spells it, which is what other systems hash and read.

use std::fmt::Write;

use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keys {
    Sorted,
    AsGiven,
}

pub fn to_string(value: &Value, keys: Keys) -> String {
    let mut text = String::new();
    write_value(&mut text, value, keys);
    text
}

/// The first `digits` lower-case hex digits of the text's SHA-256.
pub fn digest(text: &str, digits: usize) -> String {
    let nibbles = Sha256::digest(text).into_iter().flat_map(|byte| [byte >> 4, byte & 0xf]);
    nibbles.take(digits).filter_map(|nibble| char::from_digit(nibble.into(), 16)).collect()
}

fn write_value(out: &mut String, value: &Value, keys: Keys) {
    match value {
        Value::Null => out.push_str("null"),
        Value::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
        Value::Number(number) => out.push_str(&spell_number(number.as_str())),
        Value::String(text) => write_string(out, text),
        Value::Object(object) => write_object(out, object, keys),
        Value::Array(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { ", " });
                write_value(out, item, keys);
            }
            out.push(']');
        }
    }
}

pub(super) fn write_object(out: &mut String, object: &Map<String, Value>, keys: Keys) {
    let mut members: Vec<_> = object.iter().collect();
    if keys == Keys::Sorted {
        // UTF-8 bytes sort as code points do.
        members.sort_unstable_by_key(|(key, _)| *key);
    }
    out.push('{');
    for (index, (key, value)) in members.into_iter().enumerate() {
        out.push_str(if index == 0 { "" } else { ", " });
        write_string(out, key);
        out.push_str(": ");
        write_value(out, value, keys);
    }
    out.push('}');
}

fn write_string(out: &mut String, text: &str) {
    out.push('"');
    for character in text.chars() {
        match character {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\u{8}' => out.push_str("\\b"),
            '\u{c}' => out.push_str("\\f"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            ' '..='~' => out.push(character),
            _ => {
                for unit in character.encode_utf16(&mut [0; 2]) {
                    // Writing to a `String` cannot fail.
                    let _ = write!(out, "\\u{unit:04x}");
                }
            }
        }
    }
    out.push('"');
}

/// Integers keep every digit. Anything else is a double, in its shortest digits.
fn spell_number(written: &str) -> String {
    if written == "-0" {
        return "0".to_owned();
    }
    let Some(double) = written.contains(['.', 'e', 'E']).then(|| written.parse::<f64>().ok()).flatten() else {
        return written.to_owned();
    };
    if double.is_infinite() {
        return if double < 0.0 { "-Infinity" } else { "Infinity" }.to_owned();
    }
    // `Debug` turns to an exponent at the same magnitudes as Python, but rounds a tie in the last digit up, where Python
    // and a fixed precision round it to even.
    let shortest = format!("{double:?}");
    let decimals =
        shortest.chars().skip_while(|character| *character != '.').skip(1).take_while(char::is_ascii_digit).count();
    let even = if shortest.contains('e') { format!("{double:.decimals$e}") } else { format!("{double:.decimals$}") };
    let spelled = if even.parse() == Ok(double) { even } else { shortest };
    match spelled.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None => spelled,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tie_in_the_last_digit_rounds_to_even() {
        assert_eq!(spell_number("562949953421312.25"), "562949953421312.2");
        assert_eq!(spell_number("2.98023223876953125e-8"), "2.9802322387695312e-08");
    }
}
