//! The `apply_patch` format, which Codex, Copilot and OpenCode share, as the calls that Claude Code would have made.

use serde_json::json;

use super::tools::{Stage, Translation};
use crate::event::tool::ToolCall;

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Add,
    Update,
    Delete,
}

const HEADERS: [(&str, Action); 3] =
    [("*** Add File:", Action::Add), ("*** Update File:", Action::Update), ("*** Delete File:", Action::Delete)];

struct Change<'p> {
    action: Action,
    path: &'p str,
    destination: Option<&'p str>,
    hunks: Vec<Hunk>,
}

#[derive(Default)]
struct Hunk {
    old: String,
    new: String,
}

impl<'p> Change<'p> {
    fn starting_at(line: &'p str) -> Option<Self> {
        let (action, path) = HEADERS.iter().find_map(|(header, action)| Some((*action, line.strip_prefix(header)?)))?;
        Some(Self { action, path: path.trim(), destination: None, hunks: vec![Hunk::default()] })
    }

    fn read(&mut self, line: &'p str) {
        if let Some(destination) = line.trim_start().strip_prefix("*** Move to:") {
            self.destination.get_or_insert(destination.trim());
        }
        let Some(hunk) = self.hunks.last_mut() else { return };
        let mut characters = line.chars();
        let (mark, text) = (characters.next(), format!("{}\n", characters.as_str()));
        match mark {
            Some('+') => hunk.new.push_str(&text),
            Some('-') => hunk.old.push_str(&text),
            Some(' ') | None if self.action == Action::Update => {
                hunk.old.push_str(&text);
                hunk.new.push_str(&text);
            }
            Some('@') if !(hunk.old.is_empty() && hunk.new.is_empty()) => self.hunks.push(Hunk::default()),
            _ => {}
        }
    }

    /// Before the call, each hunk is an edit, and a file that goes away is written as well as removed, so that a guard
    /// of either kind sees it. Afterwards a formatter should run once for each file that is left.
    fn calls(&self, stage: Stage) -> Vec<ToolCall> {
        let edit = |path: &str, old: &str, new: &str| {
            ToolCall::new("Edit", json!({ "file_path": path, "old_string": old, "new_string": new }))
        };
        let old: String = self.hunks.iter().map(|hunk| hunk.old.as_str()).collect();
        let new: String = self.hunks.iter().map(|hunk| hunk.new.as_str()).collect();
        match (self.action, stage) {
            (Action::Add, _) => vec![write(self.path, &new)],
            (Action::Delete, _) => deletion(self.path, stage),
            (Action::Update, Stage::After) => vec![edit(self.destination.unwrap_or(self.path), &old, &new)],
            (Action::Update, Stage::Before) => {
                let mut calls: Vec<_> = self.hunks.iter().map(|hunk| edit(self.path, &hunk.old, &hunk.new)).collect();
                if let Some(destination) = self.destination {
                    calls.extend([write(destination, &new), shell("mv", &[self.path, destination])]);
                }
                calls
            }
        }
    }
}

pub fn deletion(path: &str, stage: Stage) -> Vec<ToolCall> {
    match stage {
        Stage::Before => vec![write(path, ""), shell("rm", &[path])],
        Stage::After => vec![shell("rm", &[path])],
    }
}

fn write(path: &str, content: &str) -> ToolCall {
    ToolCall::new("Write", json!({ "file_path": path, "content": content }))
}

/// A command that is only ever judged, never run.
fn shell(program: &str, paths: &[&str]) -> ToolCall {
    ToolCall::new("Bash", json!({ "command": format!("{program} -- {}", quoted(paths)) }))
}

/// Words as a shell would have to be given them.
pub fn quoted(words: &[&str]) -> String {
    words.iter().map(|word| format!("'{}'", word.replace('\'', r"'\''"))).collect::<Vec<_>>().join(" ")
}

/// In an update, an indented header is a line of context to some clients and a header to others.
#[derive(Clone, Copy, PartialEq)]
enum IndentedHeader {
    Context,
    Header,
}

pub fn translate(patch: &str, stage: Stage) -> Translation {
    let calls_with = |indented| changes(patch, indented).into_iter().flat_map(|change| change.calls(stage));
    let mut calls: Vec<ToolCall> = calls_with(IndentedHeader::Context).collect();
    let is_indented_header = |line: &str| !line.starts_with('*') && Change::starting_at(line.trim_start()).is_some();
    if patch.lines().any(is_indented_header) {
        let others: Vec<ToolCall> = calls_with(IndentedHeader::Header).collect();
        if others != calls {
            calls.extend(others);
        }
    }
    Translation::Split(calls)
}

fn changes(patch: &str, indented: IndentedHeader) -> Vec<Change<'_>> {
    let mut changes: Vec<Change> = Vec::new();
    for line in patch.lines() {
        let may_be_context = indented == IndentedHeader::Context && !line.starts_with('*');
        match (Change::starting_at(line.trim_start()), changes.last_mut()) {
            (Some(_), Some(update)) if update.action == Action::Update && may_be_context => update.read(line),
            (Some(change), _) => changes.push(change),
            (None, Some(change)) => change.read(line),
            (None, None) => {}
        }
    }
    changes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn calls(patch: &str, stage: Stage) -> Vec<String> {
        let show = |call: ToolCall| {
            let values: Vec<_> =
                call.input.as_object().unwrap().values().map(|value| value.as_str().unwrap()).collect();
            format!("{} {}", call.tool, values.join("|"))
        };
        translate(patch, stage).into_calls().into_iter().map(show).collect()
    }

    const PATCH: &str = "*** Begin Patch\n*** Add File: a\n+1\n*** Update File: b\n*** Move to: c\n@@\n k\n-2\n+3\n@@ fn\n+4\n\
        *** Delete File: it's\n*** End Patch\n";

    #[test]
    fn a_guard_sees_every_file_and_hunk() {
        let expected = [
            "Write a|1\n",
            "Edit b|k\n2\n|k\n3\n",
            "Edit b||4\n",
            "Write c|k\n3\n4\n",
            "Bash mv -- 'b' 'c'",
            "Write it's|",
            r"Bash rm -- 'it'\''s'",
        ];
        assert_eq!(calls(PATCH, Stage::Before), expected);
        assert_eq!(calls(&PATCH.replace('\n', "\r\n"), Stage::Before), expected);
    }

    #[test]
    fn afterwards_each_file_is_one_call() {
        assert_eq!(calls(PATCH, Stage::After), ["Write a|1\n", "Edit c|k\n2\n|k\n3\n4\n", r"Bash rm -- 'it'\''s'"]);
    }

    #[test]
    fn an_indented_header_hides_no_file() {
        assert_eq!(calls("  *** Add File:a \n+1", Stage::Before), ["Write a|1\n"]);
        assert!(calls("*** Update File: a\n *** Add File: b\n+1", Stage::Before).contains(&"Write b|1\n".to_owned()));
        let moves = "*** Update File: a\n*** Move to: b\n *** Update File: c\n*** Move to: d";
        assert!(calls(moves, Stage::Before).contains(&"Bash mv -- 'c' 'd'".to_owned()));
    }
}
