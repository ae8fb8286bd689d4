//! The session's task list, which Claude Code keeps as one JSON file per task.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::transcript::subagents_folder;
use crate::host::disk;
use crate::host::environment::Environment;
use crate::value::Fact;
use crate::value::json::as_text;

/// A session that made no tasks has an empty list.
pub fn list(environment: &Environment, session_id: &str, transcript: &Path) -> Fact {
    let files = folder(environment, session_id, transcript).map_or(Ok(Vec::new()), |folder| files(&folder, ".json"))?;
    let mut all: Vec<Value> = files.iter().filter_map(|file| task(file)).collect();
    all.sort_by_cached_key(|task| {
        let id = task.get("id").map(as_text).unwrap_or_default().into_owned();
        (id.parse().unwrap_or(u64::MAX), id)
    });
    Ok(Some(summary(&all)))
}

/// `{all, open, open_count}`.
pub fn summary(all: &[Value]) -> Value {
    let is_open = |task: &&Value| matches!(task.get("status").and_then(Value::as_str), Some("pending" | "in_progress"));
    let open: Vec<&Value> = all.iter().filter(is_open).collect();
    json!({ "all": all, "open": open, "open_count": open.len() })
}

fn folder(environment: &Environment, session_id: &str, transcript: &Path) -> Option<PathBuf> {
    let variable = |name| environment.get(name).map(PathBuf::from);
    let config = || variable("CLAUDE_CONFIG_DIR").or_else(|| Some(variable("HOME")?.join(".claude")));
    let root = variable("CAPTAIN_HOOK_TASKS_DIR").or_else(|| Some(config()?.join("tasks")))?;
    let named = environment.get("CLAUDE_CODE_TASK_LIST_ID").or_else(|| team(transcript));
    let name = named.as_deref().unwrap_or(session_id);
    let short = |id: &str| format!("session-{}", id.chars().take(8).collect::<String>());
    let candidates = [name.to_owned(), short(name), short(session_id)];
    let candidates = candidates.iter().filter(|name| !name.is_empty()).map(|name| root.join(folder_name(name)));
    candidates.into_iter().find(|folder| folder.is_dir())
}

fn folder_name(list: &str) -> String {
    list.replace(|character: char| !character.is_ascii_alphanumeric() && character != '_', "-")
}

/// A session that leads a team shares the team's list.
fn team(transcript: &Path) -> Option<String> {
    let mut records = files(&subagents_folder(transcript), ".meta.json").ok()?;
    records.sort_by_cached_key(|record| fs::metadata(record).and_then(|found| found.modified()).ok());
    records.iter().rev().find_map(|record| {
        let record = disk::json_file(record).ok()??;
        record.get("teamName")?.as_str().filter(|name| !name.is_empty()).map(str::to_owned)
    })
}

fn files(folder: &Path, ending: &str) -> Result<Vec<PathBuf>, String> {
    let entries = fs::read_dir(folder).map_err(|error| disk::cannot_read(folder, error))?;
    Ok(entries.flatten().map(|entry| entry.path()).filter(|path| path.to_string_lossy().ends_with(ending)).collect())
}

/// A file may be caught half written, and is then passed over.
fn task(file: &Path) -> Option<Value> {
    let mut task = disk::json_file(file).ok()??;
    let status = task.as_object_mut()?.entry("status").or_insert(Value::Null);
    if status.is_null() {
        *status = "pending".into();
    }
    Some(task)
}
