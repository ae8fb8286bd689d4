//! Patterns over what the user said.

use schemars::JsonSchema;
use serde::Deserialize;

use super::list::List;
use crate::pattern::clause::Clause;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Pattern<T> {
    Regex(String),
    Anything(#[schemars(extend("const" = true))] bool),
    Full(T),
}

/// Tests that must all fit the same text.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TextTests {
    /// A case-blind regex that is found in the text.
    pub matches: Option<String>,
    /// The text names each of these place keys' values as a whole name. `true` means all keys; empty values are skipped.
    pub names: Option<Names>,
    /// The text holds this payload key's value word for word.
    pub holds: Option<String>,
    /// One sentence has these words, in any of their forms.
    pub clause: Option<Clause>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Names {
    All(#[schemars(extend("const" = true))] bool),
    Keys(List<String>),
}

/// A pattern over the user's words or answers. Its keys must all fit the same message.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Words {
    #[serde(flatten)]
    pub text: TextTests,
    /// `false` reads literally, so that a refusal or a mere mention counts too.
    pub approved: Option<bool>,
    /// For `user_answered`: a short reply to the question that ended the agent's last message is an answer too.
    pub chat: bool,
    /// Where a match grants, its request must name no other target: after the verb come only the action's own values,
    /// the matched words, fillers such as "it", and the action's usual things and places.
    pub exclusive: bool,
    /// How far back to read. The declaration's `window` in a ticket rule, and `"turn"` elsewhere. `"task"` is the turn,
    /// and reaches back past nods, retries and answers to the agent's questions.
    pub since: Option<Since>,
    /// The words give leave for every later call, so no use spends them, and only words against the action end them.
    pub standing: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Since {
    Turn,
    Task,
    Session,
}
