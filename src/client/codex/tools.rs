//! Codex's tools.

use crate::client::patch;
use crate::client::tools::{self, Stage, Translation, Twin};
use crate::client::wire::text;
use crate::event::tool::ToolCall;

pub const TWINS: &[Twin] = &[
    Twin { theirs: "view_image", ours: "Read", keys: &[("path", "file_path")] },
    Twin { theirs: "spawn_agent", ours: "Agent", keys: &[("message", "prompt")] },
    Twin { theirs: "collaborationspawn_agent", ours: "Agent", keys: &[("message", "prompt")] },
    Twin { theirs: "request_user_input", ours: "AskUserQuestion", keys: &[] },
    Twin { theirs: "request_user_input_async", ours: "AskUserQuestion", keys: &[] },
];

pub fn translate(call: &ToolCall, stage: Stage) -> Translation {
    match call.tool.as_str() {
        "apply_patch" => patch::translate(text(&call.input, "/command"), stage),
        _ => Translation::Renamed(tools::rename(TWINS, call)),
    }
}
