//! Where secrets are in a text, and the text without them.

use std::ops::Range;

/// A secret, with its variable's name or its kind.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Named<'n> {
    pub range: Range<usize>,
    pub name: &'n str,
}

/// Secrets that overlap get one replacement, which is that of the first.
pub fn replace(text: &str, mut secrets: Vec<Named>, mut replacement: impl FnMut(&str) -> String) -> String {
    secrets.sort_by_key(|secret| secret.range.start);
    let mut replaced = String::with_capacity(text.len());
    let mut done = 0;
    for secret in secrets {
        if let Some(before) = text.get(done..secret.range.start) {
            replaced.push_str(before);
            replaced.push_str(&replacement(secret.name));
        }
        done = done.max(secret.range.end);
    }
    replaced.push_str(text.get(done..).unwrap_or_default());
    replaced
}

/// Where `part`, which was cut from `text`, lies in it.
pub fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr().saturating_sub(text.as_ptr().addr());
    start..start + part.len()
}

/// The text up to the first character that is a stop, and the rest.
pub fn split_where(text: &str, is_stop: impl Fn(char) -> bool) -> (&str, &str) {
    text.find(is_stop).and_then(|at| text.split_at_checked(at)).unwrap_or((text, ""))
}
