//! Compiled patterns over what the user said.

use serde::{Deserialize, Serialize};

use crate::consent::Lifetime;
use crate::history::Window;
use crate::pattern::clause::Clause;
use crate::pattern::regex::Regex;

/// A pattern before it is bound to an action. With no part given, it matches anything.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Pattern {
    pub regex: Option<Regex>,
    /// Place keys; none means all of them.
    pub names: Option<Vec<String>>,
    /// A payload key.
    pub holds: Option<String>,
    pub clause: Option<Clause>,
}

impl Pattern {
    pub fn is_anything(&self) -> bool {
        self.regex.is_none() && self.names.is_none() && self.holds.is_none() && self.clause.is_none()
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Words {
    pub pattern: Pattern,
    /// Where a match grants, even a pattern with no parts wants the action asked for.
    pub needs_verb: bool,
    pub lifetime: Lifetime,
    pub approved: Option<bool>,
    pub chat: bool,
    pub exclusive: bool,
    pub window: Option<Window>,
}
