//! Rulings that the user recorded with cc-notes.

use chrono::{DateTime, Utc};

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
