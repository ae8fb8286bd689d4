//! `[[tickets]]`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::condition::Condition;
use super::list::{List, Short, Table};
use super::window::WindowSize;
use crate::ticket::Reach;

/// A kind of ticket: the action that needs one, and the rules that mint one.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["kind", "reach"]))]
pub struct Tickets {
    /// The name that hooks and `capt-hook ticket` use, such as `slack.reply`.
    #[schemars(length(min = 1))]
    pub kind: String,
    /// `"once"` covers the same place and payload again and nothing else. `"place"` covers every later action there.
    pub reach: Option<Reach>,
    /// The words and phrases that ask for the action. By default, the last part of the kind's name and its synonyms.
    pub verbs: List<String>,
    /// Where the action lands: one exact value for each key. An empty value is a value; a missing one denies.
    pub place: Table<ValueSource>,
    /// Every field that changes the action's effect.
    pub payload: Table<ValueSource>,
    /// One line that describes the action, as a template.
    pub summary: Option<String>,
    /// What the agent is told when no ticket covers the call, as a template. The hook's own message by default.
    #[schemars(length(min = 1))]
    pub deny: Option<String>,
    /// How long a ticket lives, or `"never"` for no expiry. `"7d"` by default.
    pub ttl: Option<String>,
    /// How far back rules read: a count of what the user and the agent said, `"turn"` or `"session"`. 60 by default.
    pub window: Option<WindowSize>,
    /// Markers of a prompt that a tool wrote for the user. A prompt that has one is never their words.
    pub machine: List<String>,
    /// The name shown in messages and in a ticket's author. The blocking hook's name by default.
    pub hook: Option<String>,
    /// The kind is tried, found or minted only when these hold.
    pub only_if: List<Condition>,
    /// A test that is read afresh after a lift.
    pub recheck: Option<Recheck>,
    /// `"unchecked"` lets the call through, on a ten-minute ticket that records why, when a source fails. A judge's
    /// failure never does, nor does a call with a part known only at run time. `"deny"` by default.
    pub on_error: Option<OnError>,
    /// Each ticket lifts one call, and uses up all earlier evidence for its place. It is freed if the call failed or
    /// never ran.
    pub single_use: bool,
    /// Evidence for this condition that is newer than a ticket ends the ticket. It is read over the whole session.
    pub until: Option<Condition>,
    /// Rules tried in order. The first that holds mints the ticket.
    pub rule: List<Rule>,
}

/// A pointer when it starts with `/`, else a template, or a table that says more.
pub type ValueSource = Short<Extraction>;

/// A value read from the event.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Extraction {
    /// Pointers, of which the first that is present gives the value.
    pub from: List<String>,
    /// A regex that cuts the value down to its first group, or to its match when it has no group.
    pub capture: Option<String>,
    /// The value when no pointer is present or `capture` finds nothing.
    pub default: Option<Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum OnError {
    Deny,
    Unchecked,
}

/// A test that is read afresh after a lift. When it fails, the call blocks and no later kind is tried.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["when", "message"]))]
pub struct Recheck {
    /// What must still hold.
    pub when: List<Condition>,
    /// What the user is told when it does not, as a template.
    pub message: String,
}

/// One way to get a ticket.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["name", "when"]))]
pub struct Rule {
    /// Recorded on the ticket, and shown in a deny's detail.
    #[schemars(length(min = 1))]
    pub name: String,
    /// The conditions that mint. What they find becomes the ticket's evidence.
    pub when: List<Condition>,
    /// Records the evidence under this source, with the id `SOURCE:PLACE`, in place of where it was found.
    pub source: Option<String>,
}
