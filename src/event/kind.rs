//! The events, and what each carries and can do.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub enum EventKind {
    SessionStart,
    UserPromptSubmit,
    PreToolUse,
    PermissionRequest,
    PostToolUse,
    PostToolUseFailure,
    Stop,
    SubagentStart,
    SubagentStop,
    PreCompact,
    Notification,
    SessionEnd,
    ConfigChange,
}

use EventKind::*;

const COMMON_FIELDS: &[&str] = &[
    "session_id",
    "transcript_path",
    "cwd",
    "hook_event_name",
    "prompt_id",
    "permission_mode",
    "model",
    "effort",
    "context_window",
    "agent_id",
    "agent_type",
];
const TOOL_FIELDS: &[&str] = &["tool_name", "tool_input", "tool_use_id", "mcp_server"];
const STOP_FIELDS: &[&str] = &["stop_hook_active", "last_assistant_message", "background_tasks", "session_crons"];

impl EventKind {
    pub const ALL: [EventKind; 13] = [
        SessionStart,
        UserPromptSubmit,
        PreToolUse,
        PermissionRequest,
        PostToolUse,
        PostToolUseFailure,
        Stop,
        SubagentStart,
        SubagentStop,
        PreCompact,
        Notification,
        SessionEnd,
        ConfigChange,
    ];

    pub fn name(self) -> &'static str {
        match self {
            SessionStart => "SessionStart",
            UserPromptSubmit => "UserPromptSubmit",
            PreToolUse => "PreToolUse",
            PermissionRequest => "PermissionRequest",
            PostToolUse => "PostToolUse",
            PostToolUseFailure => "PostToolUseFailure",
            Stop => "Stop",
            SubagentStart => "SubagentStart",
            SubagentStop => "SubagentStop",
            PreCompact => "PreCompact",
            Notification => "Notification",
            SessionEnd => "SessionEnd",
            ConfigChange => "ConfigChange",
        }
    }

    /// Case-blind, because other clients send `preToolUse` and a guard must not go quiet over a capital.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }

    /// Fires before a tool runs, and can keep it from running.
    pub fn is_gate(self) -> bool {
        matches!(self, PreToolUse | PermissionRequest)
    }

    pub fn can_block(self) -> bool {
        self.fails_closed() || self.is_stop()
    }

    /// Whether it is blocked when it cannot be judged. A stop is not: the agent would never get away.
    pub fn fails_closed(self) -> bool {
        self.is_gate() || self == ConfigChange
    }

    pub fn has_tool(self) -> bool {
        self.is_gate() || matches!(self, PostToolUse | PostToolUseFailure)
    }

    pub fn is_stop(self) -> bool {
        matches!(self, Stop | SubagentStop)
    }

    /// Whether Claude Code passes context to the agent. On a stop it would also keep the agent going, so it does not count.
    pub fn takes_context(self) -> bool {
        matches!(self, SessionStart | UserPromptSubmit | PreToolUse | PostToolUse | PostToolUseFailure | SubagentStart)
    }

    /// The top-level payload fields that Claude Code is known to send.
    pub fn fields(self) -> impl Iterator<Item = &'static str> {
        let own: &[&str] = match self {
            SessionStart => &["source"],
            UserPromptSubmit => &["prompt", "attachments", "source"],
            PermissionRequest => &["permission_suggestions"],
            PostToolUse => &["tool_response", "duration_ms"],
            PostToolUseFailure => &["error", "is_interrupt", "duration_ms"],
            SubagentStop => &["agent_transcript_path"],
            PreCompact => &["trigger", "custom_instructions"],
            Notification => &["message", "title", "notification_type"],
            SessionEnd => &["reason"],
            ConfigChange => &["source", "file_path", "silences"],
            PreToolUse => &["command_name", "command_source", "invoked_by"],
            Stop | SubagentStart => &[],
        };
        let shared = match self {
            _ if self.has_tool() => TOOL_FIELDS,
            _ if self.is_stop() => STOP_FIELDS,
            _ => &[],
        };
        [own, shared, COMMON_FIELDS].into_iter().flatten().copied()
    }
}

impl fmt::Display for EventKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
