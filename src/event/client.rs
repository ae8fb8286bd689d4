//! The coding agents that run the hook, and what each can do. How they spell it is in `client`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::kind::EventKind;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Client {
    #[default]
    Claude,
    Codex,
    Gemini,
    Copilot,
    OpenCode,
    Cursor,
}

/// What a hook does when it fires.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EffectKind {
    Block,
    Ask,
    Allow,
    Rewrite,
    Warn,
    Redact,
    Run,
    Mint,
}

impl Client {
    /// Those that have hook lines of their own. Cursor runs Claude Code's, and is told by its payload.
    pub const WIRABLE: [Self; 5] = [Self::Claude, Self::Codex, Self::Gemini, Self::Copilot, Self::OpenCode];

    /// As `--client` and `/session/client` spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Copilot => "copilot",
            Self::OpenCode => "opencode",
            Self::Cursor => "cursor",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::WIRABLE.into_iter().find(|client| client.name() == name)
    }

    /// As a message spells it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Copilot => "Copilot CLI",
            Self::OpenCode => "OpenCode",
            Self::Cursor => "Cursor",
        }
    }

    /// Whether an `ask` is sure to end in a dialog or a refusal.
    pub fn has_dialog(self) -> bool {
        self == Self::Claude
    }

    /// Whether the client ever sends this event. Beyond the first five, a client sends only those that list it.
    pub fn sends(self, event: EventKind) -> bool {
        use EventKind::*;
        match event {
            SessionStart | UserPromptSubmit | PreToolUse | PostToolUse | Stop => true,
            PermissionRequest | SubagentStart => matches!(self, Self::Claude | Self::Codex | Self::Copilot),
            PostToolUseFailure => matches!(self, Self::Claude | Self::Gemini | Self::Copilot | Self::OpenCode),
            SubagentStop | PreCompact => matches!(self, Self::Claude | Self::Codex | Self::Copilot | Self::Cursor),
            Notification => matches!(self, Self::Claude | Self::Gemini | Self::Copilot),
            SessionEnd => matches!(self, Self::Claude | Self::Codex | Self::Gemini | Self::Copilot | Self::Cursor),
            ConfigChange => self == Self::Claude,
        }
    }

    /// Whether an effect that works on this event in Claude Code works here too.
    pub fn supports(self, event: EventKind, effect: EffectKind) -> bool {
        if !self.sends(event) {
            return false;
        }
        match effect {
            EffectKind::Run | EffectKind::Mint => true,
            EffectKind::Block => match self {
                Self::Claude | Self::Codex | Self::Gemini | Self::Copilot | Self::Cursor => true,
                Self::OpenCode => !event.is_stop(),
            },
            EffectKind::Ask => self.has_dialog(),
            EffectKind::Allow => match self {
                Self::Claude | Self::Copilot => true,
                Self::Codex => event == EventKind::PermissionRequest,
                Self::Gemini | Self::OpenCode | Self::Cursor => false,
            },
            EffectKind::Rewrite => self == Self::Claude || event == EventKind::PreToolUse,
            EffectKind::Warn => match self {
                Self::Claude | Self::Codex | Self::OpenCode => true,
                Self::Gemini => event != EventKind::PreToolUse,
                Self::Copilot | Self::Cursor => event.takes_context(),
            },
            EffectKind::Redact => match self {
                Self::Claude | Self::Codex | Self::Gemini | Self::Copilot | Self::OpenCode => true,
                Self::Cursor => false,
            },
        }
    }
}
