//! Gemini CLI's tools.

use serde_json::{Value, json};

use crate::client::tools::{self, Stage, Translation, Twin};
use crate::client::wire::{items, text};
use crate::event::tool::ToolCall;

pub const TWINS: &[Twin] = &[
    Twin { theirs: "run_shell_command", ours: "Bash", keys: &[("is_background", "run_in_background")] },
    Twin { theirs: "read_file", ours: "Read", keys: &[] },
    Twin { theirs: "write_file", ours: "Write", keys: &[] },
    Twin { theirs: "replace", ours: "Edit", keys: &[("allow_multiple", "replace_all")] },
    Twin { theirs: "grep_search", ours: "Grep", keys: &[("dir_path", "path"), ("include_pattern", "glob")] },
    Twin { theirs: "glob", ours: "Glob", keys: &[("dir_path", "path")] },
    Twin { theirs: "list_directory", ours: "LS", keys: &[("dir_path", "path")] },
    Twin { theirs: "invoke_agent", ours: "Agent", keys: &[("agent_name", "subagent_type")] },
    Twin { theirs: "ask_user", ours: "AskUserQuestion", keys: &[] },
    Twin { theirs: "activate_skill", ours: "Skill", keys: &[("name", "skill")] },
    Twin { theirs: "google_web_search", ours: "WebSearch", keys: &[] },
    Twin { theirs: "write_todos", ours: "TodoWrite", keys: &[] },
    Twin { theirs: "enter_plan_mode", ours: "EnterPlanMode", keys: &[] },
    Twin { theirs: "exit_plan_mode", ours: "ExitPlanMode", keys: &[] },
];

pub fn translate(call: &ToolCall, _: Stage) -> Translation {
    match call.tool.as_str() {
        "read_many_files" => {
            let search = |glob: &Value| ToolCall::new("Grep", json!({ "pattern": "", "path": ".", "glob": glob }));
            let read = |path: &Value| ToolCall::new("Read", json!({ "file_path": path }));
            let is_glob = |entry: &Value| entry.as_str().is_some_and(|path| path.contains(['*', '?', '[', '{']));
            let entries = items(&call.input, "/include").iter();
            Translation::Split(entries.map(|entry| if is_glob(entry) { search(entry) } else { read(entry) }).collect())
        }
        // The addresses are somewhere in the prompt.
        "web_fetch" => {
            let prompt = text(&call.input, "/prompt");
            let mut urls: Vec<_> = prompt.split_whitespace().filter(|word| word.contains("://")).collect();
            urls.extend(call.input.get("url").and_then(Value::as_str));
            if urls.is_empty() {
                urls.push("");
            }
            let fetch = |url| ToolCall::new("WebFetch", json!({ "url": url, "prompt": prompt }));
            Translation::Split(urls.into_iter().map(fetch).collect())
        }
        _ => Translation::Renamed(tools::rename(TWINS, call)),
    }
}

/// From the line that ends a shell call's output, which Gemini leaves out for 0.
pub fn exit_code(output: &str) -> i64 {
    let is_trailer = |line: &&str| {
        ["</untrusted_context>", "Process Group PGID:", "Background PIDs:"].iter().any(|start| line.starts_with(start))
    };
    let last = output.lines().rfind(|line| !is_trailer(line));
    last.and_then(|line| line.strip_prefix("Exit Code: ")?.trim().parse().ok()).unwrap_or(0)
}
