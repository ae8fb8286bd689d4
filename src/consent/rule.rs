//! What a rule is looking for.

use super::topic::Vocabulary;
use crate::pattern::matcher::Matcher;

#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    pub vocabulary: Vocabulary<'a>,
    pub pattern: &'a Matcher<'a>,
    /// `false` is the literal reading: pastes are included, and every answer counts.
    pub strict: bool,
    /// A short reply to the question that ended the agent's message is an answer too.
    pub chat: bool,
    /// The request must name no target besides the action's own.
    pub exclusive: bool,
    pub lifetime: Lifetime,
    /// The ids of the turns that a use or a revocation has spent.
    pub spent: &'a [String],
}

/// What ends a request, besides its use.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Lifetime {
    /// Later words that are not plainly harmless.
    #[default]
    UntilDoubted,
    /// Those, and any new task.
    Task,
    /// Only words against the action. Use does not end it either.
    Standing,
}
