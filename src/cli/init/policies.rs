//! Which policies new hook lines load, and whether a starter is needed there.

use std::fs;
use std::path::{Path, PathBuf};

use super::plan::{Change, Plan};
use crate::client::installation::clients;
use crate::client::installation::layout::{Location, Scope};
use crate::client::installation::places::{POLICIES, Places, USER_POLICIES};
use crate::load::holds_a_policy;
use crate::syntax::schema;

pub const SPARE_FOLDER: &str = ".claude/policies";

const STARTER_FILE: &str = "policy.toml";
const STARTER: &str = include_str!("starter.toml");
const SCHEMA_FILE: &str = "policy.schema.json";

/// Returns the `--policies` paths for new lines in this file.
pub fn choose(location: &Location, places: &Places, plan: &mut Plan) -> Vec<String> {
    let mut paths = already_wired(location, places).unwrap_or_default();
    if paths.is_empty() && location.scope == Scope::User {
        paths.push(USER_POLICIES.into());
    } else if paths.is_empty() && belongs_to_another_tool(&places.resolve(POLICIES)) {
        paths.push(SPARE_FOLDER.into());
        plan.notes.push(format!("policies/ belongs to another tool, so yours go in {SPARE_FOLDER}/."));
    }
    if let [folder] = places.policies(&paths).as_slice() {
        plan.changes.extend(missing_files(folder));
    }
    paths
}

/// What this file's lines load, or else another client's lines of the same reach, so that one policy serves them all.
fn already_wired(location: &Location, places: &Places) -> Option<Vec<String>> {
    let is_users = location.scope == Scope::User;
    let mut lines: Vec<_> = clients::survey_all(places).into_iter().flat_map(|survey| survey.lines).collect();
    lines.retain(|wired| wired.location.scope != Scope::Managed && (wired.location.scope == Scope::User) == is_users);
    lines.retain(|wired| !wired.has_unknown_policies());
    let has_own_lines = lines.iter().any(|wired| wired.location.path == location.path);
    if has_own_lines {
        lines.retain(|wired| wired.location.path == location.path);
    }
    // Where a project's line reads the default folder, that is the main set and the others are additions.
    let paths = lines.into_iter().map(|wired| wired.line.arguments.policies);
    let paths = paths.min_by_key(|paths| paths.is_empty() == is_users)?;
    // A variable in another client's line has become this machine's path, which must not be committed.
    let portable = |path: &String| if path.starts_with('/') { places.show(Path::new(path)) } else { path.clone() };
    Some(if has_own_lines || is_users { paths } else { paths.iter().map(portable).collect() })
}

/// Whether the folder has files, and no policy of ours among them.
fn belongs_to_another_tool(folder: &Path) -> bool {
    let has_files = visible_files(folder).iter().any(|file| !file.ends_with(SCHEMA_FILE));
    folder.is_file() || has_files && !holds_a_policy(folder)
}

/// The starter for a folder without policies, and the schema where it is needed or out of date.
fn missing_files(folder: &Path) -> Vec<Change> {
    let mut changes = Vec::new();
    if folder.is_file() || is_toml(folder) {
        return changes;
    }
    let needs_starter = !visible_files(folder).iter().any(|file| is_toml(file));
    if needs_starter {
        changes.push(Change::Write { path: folder.join(STARTER_FILE), text: STARTER.to_owned() });
    }
    let (path, text) = (folder.join(SCHEMA_FILE), schema::TEXT.to_owned());
    let needs_schema = match fs::read_to_string(&path) {
        // A checkout may have changed the line ends.
        Ok(old) => !old.lines().eq(text.lines()),
        Err(_) => needs_starter || folder.join(STARTER_FILE).exists(),
    };
    if needs_schema {
        changes.push(Change::Write { path, text });
    }
    changes
}

fn visible_files(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    let visible = entries.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    visible.map(|entry| entry.path()).collect()
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "toml")
}
