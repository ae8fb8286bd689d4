//! Reading JSON that other programs wrote.

use std::borrow::Cow;

use serde_json::Value;

/// Parses JSON as JavaScript writes it: a byte-order mark is dropped, and invalid UTF-8 or half a surrogate pair
/// (a string cut in the middle of an emoji) becomes U+FFFD. Nesting stops at serde_json's 128 levels.
pub fn parse_leniently(bytes: &[u8]) -> Result<Value, serde_json::Error> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    serde_json::from_slice(bytes).or_else(|_| serde_json::from_str(&repair(bytes)))
}

/// The text with invalid UTF-8 and unpaired `\uD800`-style escapes replaced, so that a strict parser accepts it.
pub fn repair(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let mut repaired = String::with_capacity(text.len());
    let mut rest: &str = &text;
    while let Some((before, escape)) = rest.find('\\').and_then(|at| rest.split_at_checked(at)) {
        repaired.push_str(before);
        let paired = matches!(escape.get(6..).and_then(code_unit), Some(0xDC00..=0xDFFF));
        let (length, replacement) = match code_unit(escape) {
            Some(0xD800..=0xDBFF) if paired => (12, None),
            Some(0xD800..=0xDFFF) => (6, Some("\\ufffd")),
            _ if escape.starts_with("\\\\") => (2, None),
            _ => (1, None),
        };
        let (kept, after) = escape.split_at_checked(length).unwrap_or((escape, ""));
        repaired.push_str(replacement.unwrap_or(kept));
        rest = after;
    }
    repaired.push_str(rest);
    repaired
}

fn code_unit(escape: &str) -> Option<u16> {
    u16::from_str_radix(escape.strip_prefix("\\u")?.get(..4)?, 16).ok()
}

/// A value as a person reads it: a string without its quotes, nothing for null, anything else as JSON.
pub fn as_text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => Cow::Borrowed(text),
        Value::Null => Cow::Borrowed(""),
        other => Cow::Owned(other.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn damaged_text_is_replaced_and_the_rest_kept() {
        let read = parse_leniently(b"\xef\xbb\xbf[\"a\\ud83db\", \"\\ud83d\\ude80\", \"\\\\ud83d\", \"\\ude80\xff\"]");
        assert_eq!(read.unwrap(), json!(["a\u{fffd}b", "🚀", "\\ud83d", "\u{fffd}\u{fffd}"]));
    }

    #[test]
    fn deep_nesting_is_an_error_not_an_overflow() {
        assert!(parse_leniently("[".repeat(100_000).as_bytes()).is_err());
    }
}
