//! What needs permission, and what shows that it was given.

use chrono::{DateTime, Utc};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::{canonical, time};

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

    /// The same for the same values, in any order of keys.
    pub fn digest(&self) -> String {
        canonical::digest(&canonical::to_string(&self.to_json().into(), canonical::Keys::Sorted), 16)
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

impl Eq for Place {}

/// A repeated key keeps its first position and its last value.
impl<K: Into<String>, V: Into<String>> FromIterator<(K, V)> for Place {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let mut place = Self::default();
        for (key, value) in pairs {
            let (key, value) = (key.into(), value.into());
            match place.0.iter_mut().find(|(name, _)| *name == key) {
                Some((_, earlier)) => *earlier = value,
                None => place.0.push((key, value)),
            }
        }
        place
    }
}

/// `channel=C0123, thread=""`, or `anywhere` for a place with no keys.
impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.0.is_empty() {
            return formatter.write_str("anywhere");
        }
        for (index, (key, value)) in self.0.iter().enumerate() {
            let separator = if index == 0 { "" } else { ", " };
            let value = if value.is_empty() { "\"\"" } else { value };
            write!(formatter, "{separator}{key}={value}")?;
        }
        Ok(())
    }
}

impl Serialize for Place {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let as_pair = |(key, value)| match value {
            Value::String(text) => Ok((key, text)),
            _ => Err(D::Error::custom(format!("place key `{key}` does not hold a string"))),
        };
        Map::deserialize(deserializer)?.into_iter().map(as_pair).collect()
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

impl Action {
    /// Sixteen hex digits that stand for the place and the payload. Other systems compute the same value.
    pub fn fingerprint(&self) -> String {
        let mut text = String::from("[");
        canonical::write_object(&mut text, &self.place.to_json(), canonical::Keys::Sorted);
        text.push_str(", ");
        canonical::write_object(&mut text, &self.payload, canonical::Keys::Sorted);
        text.push(']');
        canonical::digest(&text, 16)
    }
}

/// One item that a rule found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// What the judge cites, such as `words:1a2b3c4d5e6f` or `ask:toolu_01#0`.
    pub id: String,
    pub source: String,
    pub quote: String,
    #[serde(default, with = "time::optional")]
    pub said_at: Option<DateTime<Utc>>,
    /// What is read beside the quote, such as the agent's message that it answers.
    #[serde(default)]
    pub detail: String,
}

impl Evidence {
    /// How the id of typed words starts. Stored tickets have these ids, and other programs read them.
    pub const WORDS: &str = "words:";
    /// How the id of an answer in a dialog starts.
    pub const ANSWER: &str = "ask:";
    /// The source of words that the user typed while rejecting a call.
    pub const REJECTION: &str = "rejection";
    /// The source of a message that was sent while the agent worked.
    pub const QUEUED: &str = "queued";
    /// The source of an answer on a board, which has no time.
    pub const BOARD: &str = "board";

    /// What the answers of one dialog share: `ask:toolu_01` for `ask:toolu_01#0`.
    pub fn dialog(&self) -> &str {
        self.id.split_once('#').map_or(&self.id, |(dialog, _)| dialog)
    }

    pub fn is_spoken(&self) -> bool {
        self.id.starts_with(Self::WORDS) || self.id.starts_with(Self::ANSWER)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fingerprints_agree_with_the_python_program() {
        let rows: Vec<Value> =
            serde_json::from_str(include_str!("../../tests/data/vectors/fingerprints.json")).unwrap();
        let mut compared = 0;
        for row in &rows {
            let place = serde_json::from_str(row["place_json"].as_str().unwrap()).unwrap();
            let Ok(payload) = serde_json::from_str(row["payload_json"].as_str().unwrap()) else {
                assert_eq!(row["exotic"], true, "{row}");
                continue;
            };
            assert_eq!(Action { place, payload, ..Action::default() }.fingerprint(), row["fingerprint"], "{row}");
            compared += 1;
        }
        assert_eq!(compared, 58);
    }
}
