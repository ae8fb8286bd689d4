//! Copilot CLI's tools, which most payloads call by Claude Code's names and the transcript by its own.

use serde_json::Value;

use crate::client::patch;
use crate::client::tools::{self, Stage, Translation, Twin};
use crate::client::wire::at;
use crate::event::tool::ToolCall;

const READ: &[(&str, &str)] = &[("path", "file_path")];
const WRITE: &[(&str, &str)] = &[("path", "file_path"), ("file_text", "content")];
const EDIT: &[(&str, &str)] =
    &[("path", "file_path"), ("old_str", "old_string"), ("new_str", "new_string"), ("file_text", "content")];
const AGENT: &[(&str, &str)] = &[("agent_type", "subagent_type")];

pub const TWINS: &[Twin] = &[
    Twin { theirs: "bash", ours: "Bash", keys: &[] },
    Twin { theirs: "powershell", ours: "PowerShell", keys: &[] },
    Twin { theirs: "Read", ours: "Read", keys: READ },
    Twin { theirs: "view", ours: "Read", keys: READ },
    Twin { theirs: "Write", ours: "Write", keys: WRITE },
    Twin { theirs: "create", ours: "Write", keys: WRITE },
    Twin { theirs: "Edit", ours: "Edit", keys: EDIT },
    Twin { theirs: "edit", ours: "Edit", keys: EDIT },
    Twin { theirs: "Agent", ours: "Agent", keys: AGENT },
    Twin { theirs: "task", ours: "Agent", keys: AGENT },
    Twin { theirs: "grep", ours: "Grep", keys: &[] },
    Twin { theirs: "rg", ours: "Grep", keys: &[] },
    Twin { theirs: "glob", ours: "Glob", keys: &[] },
    Twin { theirs: "ask_user", ours: "AskUserQuestion", keys: &[] },
    Twin { theirs: "skill", ours: "Skill", keys: &[] },
    Twin { theirs: "web_fetch", ours: "WebFetch", keys: &[] },
    Twin { theirs: "web_search", ours: "WebSearch", keys: &[] },
];

pub fn translate(call: &ToolCall, stage: Stage) -> Translation {
    let renamed = tools::rename(TWINS, call);
    // A patch is the whole input, or its one field where the model's API takes only objects.
    let patch = call.input.as_str().or_else(|| call.input.get("input").or(call.input.get("patch"))?.as_str());
    match (renamed.tool.as_str(), at(&call.input, "/paths")) {
        ("apply_patch", _) => patch::translate(patch.unwrap_or_default(), stage),
        ("Edit", _) if renamed.input.get("file_path").is_none() && patch.is_some() => {
            patch::translate(patch.unwrap_or_default(), stage)
        }
        ("Grep", Value::String(path)) => tools::search_of_each(&call.input, std::iter::once(path.as_str())),
        ("Grep", Value::Array(paths)) if !paths.is_empty() => {
            tools::search_of_each(&call.input, paths.iter().filter_map(Value::as_str))
        }
        _ => Translation::Renamed(renamed),
    }
}
