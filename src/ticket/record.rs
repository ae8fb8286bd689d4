//! The record of a permission, and what it covers.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::action::{Evidence, Place};
use super::time;

/// How much a ticket covers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Reach {
    /// The one action that it was minted for, and identical retries.
    Once,
    /// Every later action at its place, whatever the payload.
    Place,
}

impl Reach {
    pub fn name(self) -> &'static str {
        match self {
            Self::Once => "once",
            Self::Place => "place",
        }
    }
}

/// Which hook lines a ticket or a counter counts for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Owner {
    /// All of them: it comes from a user's or a managed line, or from another program.
    #[default]
    Everyone,
    /// Only a project's, so that a project cannot loosen the user's own policies.
    Project,
}

/// One kind of ticket at one place in one session tree.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Slot<'a> {
    pub kind: &'a str,
    pub tree: &'a str,
    pub place: &'a Place,
    pub owner: Owner,
}

/// The fields and their order are the stored format, which the Python capt-hook also reads and writes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ticket {
    pub id: String,
    pub kind: String,
    /// The root session of the session tree that it was minted in.
    pub tree: String,
    pub place: Place,
    pub reach: Reach,
    pub rule: String,
    #[serde(default)]
    pub evidence: Vec<Evidence>,
    /// The action that a once ticket covers.
    pub fingerprint: Option<String>,
    /// `hook:<hook>@<session>/<agent>`.
    pub author: String,
    #[serde(with = "time")]
    pub created: DateTime<Utc>,
    #[serde(default, with = "time::optional")]
    pub expires: Option<DateTime<Utc>>,
    #[serde(default, with = "time::optional")]
    pub revoked: Option<DateTime<Utc>>,
    /// Stored beside the record.
    #[serde(skip)]
    pub owner: Owner,
}

impl Ticket {
    pub fn slot(&self) -> Slot<'_> {
        Slot { kind: &self.kind, tree: &self.tree, place: &self.place, owner: self.owner }
    }

    /// The ids of the things that the user said, among its evidence.
    pub fn turns(&self) -> Vec<String> {
        self.evidence.iter().filter(|item| item.is_spoken()).map(|item| item.id.clone()).collect()
    }

    pub fn is_live(&self, now: DateTime<Utc>) -> bool {
        self.revoked.is_none() && self.expires.is_none_or(|expires| now < expires)
    }

    /// Whether this is a ticket for the action, live or not.
    pub fn covers(&self, slot: &Slot, fingerprint: &str) -> bool {
        self.slot() == *slot && (self.reach == Reach::Place || self.fingerprint.as_deref() == Some(fingerprint))
    }
}
