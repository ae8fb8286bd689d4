//! OpenCode's tools.

use serde_json::Value;

use crate::client::patch;
use crate::client::tools::{self, Stage, Translation, Twin};
use crate::client::wire::{self, items, text};
use crate::event::tool::ToolCall;

const EDIT: &[(&str, &str)] = &[
    ("filePath", "file_path"),
    ("oldString", "old_string"),
    ("newString", "new_string"),
    ("replaceAll", "replace_all"),
];

pub const TWINS: &[Twin] = &[
    Twin { theirs: "bash", ours: "Bash", keys: &[] },
    Twin { theirs: "read", ours: "Read", keys: &[("filePath", "file_path")] },
    Twin { theirs: "write", ours: "Write", keys: &[("filePath", "file_path")] },
    Twin { theirs: "edit", ours: "Edit", keys: EDIT },
    Twin { theirs: "grep", ours: "Grep", keys: &[("include", "glob")] },
    Twin { theirs: "glob", ours: "Glob", keys: &[] },
    Twin { theirs: "task", ours: "Agent", keys: &[] },
    Twin { theirs: "question", ours: "AskUserQuestion", keys: &[] },
    Twin { theirs: "skill", ours: "Skill", keys: &[("name", "skill")] },
    Twin { theirs: "webfetch", ours: "WebFetch", keys: &[] },
    Twin { theirs: "websearch", ours: "WebSearch", keys: &[] },
    Twin { theirs: "todowrite", ours: "TodoWrite", keys: &[] },
];

pub fn translate(call: &ToolCall, stage: Stage) -> Translation {
    match call.tool.as_str() {
        "apply_patch" => patch::translate(text(&call.input, "/patchText"), stage),
        _ => Translation::Renamed(tools::rename(TWINS, call)),
    }
}

/// An MCP tool is `SERVER_TOOL`, so the plugin names the servers in each payload.
pub fn mcp_name(tool: &str, payload: &Value) -> Option<String> {
    let servers = items(payload, "/mcp_servers").iter().filter_map(Value::as_str);
    wire::mcp_name_among(tool, '_', servers).filter(|_| tool != "apply_patch")
}
