//! The coding agents that run the hook. What each sends and honours is in `client`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Client {
    #[default]
    Claude,
    Codex,
    Gemini,
    Copilot,
    OpenCode,
}

impl Client {
    pub const ALL: [Self; 5] = [Self::Claude, Self::Codex, Self::Gemini, Self::Copilot, Self::OpenCode];

    /// As `--client` and `/session/client` spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Copilot => "copilot",
            Self::OpenCode => "opencode",
        }
    }

    /// Whether an `ask` is sure to end in a dialog or a refusal.
    pub fn has_dialog(self) -> bool {
        self == Self::Claude
    }
}
