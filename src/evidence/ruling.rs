//! Rulings that the user recorded with cc-notes.

use chrono::{DateTime, Utc};
use serde::Deserialize;

use crate::ticket::Evidence;

#[derive(Debug, Clone, PartialEq)]
pub struct Ruling {
    pub id: String,
    /// The question.
    pub title: String,
    /// The answer.
    pub body: String,
    pub tags: Vec<String>,
    pub updated_at: DateTime<Utc>,
}

impl Ruling {
    pub fn evidence(&self) -> Evidence {
        Evidence {
            id: format!("ccn:{}", self.id.chars().take(7).collect::<String>()),
            source: "ccn".to_owned(),
            quote: self.body.clone(),
            said_at: Some(self.updated_at),
            detail: format!("question: {}", self.title),
        }
    }
}

/// An answer as `ccn --json` prints it, with empty fields left out.
#[derive(Debug, Deserialize)]
pub struct RulingRecord {
    id: String,
    title: Option<String>,
    body: Option<String>,
    tags: Option<Vec<String>>,
    updated_at: DateTime<Utc>,
    deleted: Option<bool>,
    superseded_by: Option<Vec<String>>,
    stale_at: Option<DateTime<Utc>>,
}

impl RulingRecord {
    /// `None` once it has been deleted, superseded or marked as expired.
    pub fn standing(self) -> Option<Ruling> {
        let superseded = self.superseded_by.is_some_and(|ids| !ids.is_empty());
        (self.deleted != Some(true) && !superseded && self.stale_at.is_none()).then(|| Ruling {
            id: self.id,
            title: self.title.unwrap_or_default(),
            body: self.body.unwrap_or_default(),
            tags: self.tags.unwrap_or_default(),
            updated_at: self.updated_at,
        })
    }
}
