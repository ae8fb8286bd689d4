//! JSON pointers (RFC 6901), the one way that a policy names a value.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pointer(String);

/// A part of the document that is computed on first use. Any other first segment reads the event's payload.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mount {
    Call,
    File,
    Git,
    Session,
    Tasks,
    Env,
    Lookup,
    Item,
    Place,
    Payload,
    Touch,
    Pending,
    Now,
    Raw,
}

impl Mount {
    pub const ALL: [(&str, Mount); 14] = [
        ("call", Mount::Call),
        ("file", Mount::File),
        ("git", Mount::Git),
        ("session", Mount::Session),
        ("tasks", Mount::Tasks),
        ("env", Mount::Env),
        ("lookup", Mount::Lookup),
        ("item", Mount::Item),
        ("place", Mount::Place),
        ("payload", Mount::Payload),
        ("touch", Mount::Touch),
        ("pending", Mount::Pending),
        ("now", Mount::Now),
        ("raw", Mount::Raw),
    ];

    pub fn named(segment: &str) -> Option<Mount> {
        Self::ALL.iter().find(|(name, _)| *name == segment).map(|(_, mount)| *mount)
    }
}

impl Pointer {
    pub fn parse(text: &str) -> Result<Self, String> {
        if !text.starts_with('/') {
            return Err("a pointer starts with `/`".to_owned());
        }
        if text.split('~').skip(1).any(|after| !after.starts_with(['0', '1'])) {
            return Err("in a pointer, `~` is written `~0` and `/` inside a key is written `~1`".to_owned());
        }
        Ok(Self(text.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn mount(&self) -> Option<Mount> {
        Mount::named(split(&self.0).0)
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// The first segment, still escaped, and the pointer below it: `/a/b/c` gives `a` and `/b/c`.
pub fn split(pointer: &str) -> (&str, &str) {
    let body = pointer.strip_prefix('/').unwrap_or(pointer);
    body.find('/').and_then(|at| body.split_at_checked(at)).unwrap_or((body, ""))
}

pub fn escape(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

pub fn unescape(segment: &str) -> String {
    segment.replace("~1", "/").replace("~0", "~")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_off_one_segment() {
        assert_eq!(split("/a/b/c"), ("a", "/b/c"));
        assert_eq!(split("/a"), ("a", ""));
        assert_eq!(split(""), ("", ""));
    }

    #[test]
    fn escapes_are_checked_and_reversible() {
        assert!(Pointer::parse("/a~2").is_err() && Pointer::parse("a").is_err() && Pointer::parse("/a~").is_err());
        assert_eq!(unescape(&escape("a/~1")), "a/~1");
    }
}
