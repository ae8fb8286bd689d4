//! An id for a call that its client gives none, so that a single-use ticket can be held for it.

use chrono::{DateTime, Utc};
use serde_json::{Value, json};

use crate::ticket::canonical::{self, Keys};

const PREFIX: &str = "call@";

/// Every hook line of one call gets the same time, and so the same id.
pub struct MadeUpId {
    pub at: DateTime<Utc>,
    digest: String,
}

impl MadeUpId {
    pub fn new(at: DateTime<Utc>, tool: &str, input: &Value) -> Self {
        Self { at, digest: digest(tool, input) }
    }

    pub fn parse(id: &str) -> Option<Self> {
        let (millis, digest) = id.strip_prefix(PREFIX)?.split_once('-')?;
        Some(Self { at: DateTime::from_timestamp_millis(millis.parse().ok()?)?, digest: digest.to_owned() })
    }

    pub fn is_for(&self, tool: &str, input: &Value) -> bool {
        self.digest == digest(tool, input)
    }
}

impl std::fmt::Display for MadeUpId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{PREFIX}{}-{}", self.at.timestamp_millis(), self.digest)
    }
}

fn digest(tool: &str, input: &Value) -> String {
    canonical::digest(&canonical::to_string(&json!([tool, input]), Keys::Sorted), 12)
}
