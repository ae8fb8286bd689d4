//! Tool names and typed views of the common tools' inputs.

use serde_json::Value;

/// Other clients' and older clients' names for Claude Code's tools.
const ALIASES: [(&str, &str); 7] = [
    ("Shell", "Bash"),
    ("Execute", "Bash"),
    ("exec_command", "Bash"),
    ("Create", "Write"),
    ("Task", "Agent"),
    ("FetchUrl", "WebFetch"),
    ("ExitSpecMode", "ExitPlanMode"),
];

#[rustfmt::skip]
pub const BUILT_IN: [&str; 26] = [
    "Agent", "Artifact", "AskUserQuestion", "Bash", "Edit", "EnterPlanMode", "ExitPlanMode", "Glob", "Grep", "LS",
    "Monitor", "MultiEdit", "NotebookEdit", "NotebookRead", "PowerShell", "Read", "SendMessage", "Skill", "SlashCommand",
    "TaskStop", "TodoWrite", "ToolSearch", "WebFetch", "WebSearch", "Workflow", "Write",
];

/// Tools whose input may have a key such as `script` or `args` that is no command line.
const NO_COMMANDS: [&str; 5] = ["Workflow", "Skill", "Agent", "AskUserQuestion", "SlashCommand"];

pub fn canonical(name: &str) -> &str {
    ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, canonical)| canonical)
}

/// Every name that a policy may call this tool by: `mcp__slack__reply` is also `reply`. An MCP tool never goes by
/// a built-in tool's name, or a policy that allows `Read` would allow any server's.
pub fn names(tool: &str) -> impl Iterator<Item = &str> {
    let short = tool.strip_prefix("mcp__").and_then(|rest| rest.split_once("__")).map(|(_, name)| name);
    std::iter::once(canonical(tool)).chain(short.filter(|name| !BUILT_IN.contains(&canonical(name))))
}

/// A tool's name and its input.
#[derive(Debug, Clone, PartialEq)]
pub struct ToolCall {
    pub tool: String,
    pub input: Value,
}

impl ToolCall {
    pub fn new(tool: &str, input: Value) -> Self {
        Self { tool: tool.to_owned(), input }
    }
}

#[derive(Debug, PartialEq)]
pub enum ToolInput<'e> {
    Shell {
        command: &'e str,
        background: bool,
    },
    Read {
        path: &'e str,
    },
    Search {
        path: &'e str,
        glob: Option<&'e str>,
    },
    Write {
        path: &'e str,
        new: Vec<&'e str>,
        old: Vec<&'e str>,
    },
    /// An unknown tool, or a known one with an odd input. It may still carry a command line.
    Other(&'e Value),
    /// Runs no command and opens no file.
    Inert,
}

impl<'e> ToolInput<'e> {
    pub fn read(tool: &str, input: &'e Value) -> Self {
        let text = |key: &str| input.get(key).and_then(Value::as_str);
        let path = || text("file_path").or_else(|| text("notebook_path")).or_else(|| text("path"));
        let typed = match canonical(tool) {
            "Bash" => text("command").map(|command| Self::Shell {
                command,
                background: input.get("run_in_background").is_some_and(|flag| flag != false && !flag.is_null()),
            }),
            "Read" | "NotebookRead" => path().map(|path| Self::Read { path }),
            "Grep" => Some(Self::Search { path: path().unwrap_or("."), glob: text("glob") }),
            "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => path().map(|path| {
                let edits =
                    || std::iter::once(input).chain(input.get("edits").and_then(Value::as_array).into_iter().flatten());
                let texts = |keys: &[&str]| {
                    edits().flat_map(|edit| keys.iter().filter_map(|key| edit.get(key)?.as_str())).collect()
                };
                Self::Write { path, new: texts(&["content", "new_string", "new_source"]), old: texts(&["old_string"]) }
            }),
            name if NO_COMMANDS.contains(&name) => Some(Self::Inert),
            _ => None,
        };
        typed.unwrap_or(Self::Other(input))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn an_mcp_tool_also_goes_by_its_short_name() {
        assert_eq!(names("mcp__slack__slack__reply").collect::<Vec<_>>(), ["mcp__slack__slack__reply", "slack__reply"]);
        assert_eq!(names("Shell").collect::<Vec<_>>(), ["Bash"]);
    }

    #[test]
    fn an_mcp_tool_never_goes_by_a_built_in_name() {
        for tool in ["mcp__x__Read", "mcp__crm__Create", "mcp__db__Execute", "mcp__x__WebFetch"] {
            assert_eq!(names(tool).collect::<Vec<_>>(), [tool]);
        }
    }

    #[test]
    fn every_edit_of_a_multi_edit_is_read() {
        let input =
            json!({"file_path": "a", "edits": [{"old_string": "1", "new_string": "2"}, {"new_string": "3"}, 7]});
        assert_eq!(
            ToolInput::read("MultiEdit", &input),
            ToolInput::Write { path: "a", new: vec!["2", "3"], old: vec!["1"] }
        );
    }

    #[test]
    fn an_odd_input_falls_back() {
        let input = json!({"command": ["git", "push"]});
        assert_eq!(ToolInput::read("Bash", &input), ToolInput::Other(&input));
    }
}
