//! What needs permission, and what shows that it was given.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Where an action lands: one exact value for each key, in the order that the declaration lists them.
#[derive(Debug, Clone, Default)]
pub struct Place(pub Vec<(String, String)>);

impl Place {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(_, value)| value.as_str())
    }

    pub fn to_json(&self) -> Map<String, Value> {
        self.0.iter().map(|(key, value)| (key.clone(), Value::from(value.as_str()))).collect()
    }
}

/// Key order is only for display.
impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.0.iter().all(|(key, value)| other.get(key) == Some(value))
    }
}

/// One thing that the agent is about to do.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Action {
    pub kind: String,
    pub place: Place,
    /// Every field that changes the action's effect.
    pub payload: Map<String, Value>,
    pub summary: String,
}

/// One item that a rule found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// What the judge cites, such as `words:1a2b3c4d5e6f` or `ask:toolu_01#0`.
    pub id: String,
    pub source: String,
    pub quote: String,
    pub said_at: Option<DateTime<Utc>>,
    /// What is read beside the quote, such as the agent's message that it answers.
    pub detail: String,
}
