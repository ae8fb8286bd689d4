//! One word for what a hook did, or for what came of an event.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Act {
    Block,
    Ask,
    Allow,
    Rewrite,
    Redact,
    Warn,
    /// A ticket lifted its block.
    Lift,
    Run,
    Mint,
}

impl Act {
    pub const ALL: [Self; 9] = [
        Self::Block,
        Self::Ask,
        Self::Allow,
        Self::Rewrite,
        Self::Redact,
        Self::Warn,
        Self::Lift,
        Self::Run,
        Self::Mint,
    ];

    pub fn word(self) -> &'static str {
        match self {
            Self::Block => "block",
            Self::Ask => "ask",
            Self::Allow => "allow",
            Self::Rewrite => "rewrite",
            Self::Redact => "redact",
            Self::Warn => "warn",
            Self::Lift => "lift",
            Self::Run => "run",
            Self::Mint => "mint",
        }
    }
}
