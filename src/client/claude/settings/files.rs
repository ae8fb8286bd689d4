//! Which settings files Claude Code reads, and what in them decides whether hooks run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::validity;
use crate::client::installation::layout::{
    CommandStyle, EventKey, Format, HookFormat, Layout, Location, Nesting, Obstacle, ObstacleKind, Scope, TIMEOUT,
};
use crate::client::installation::places::{POLICIES, Places, json_files_in};
use crate::client::installation::survey::Survey;
use crate::event::{Client, EventKind};
use crate::value::json::as_text;

pub const MANAGED_FOLDER: &str =
    if cfg!(target_os = "macos") { "/Library/Application Support/ClaudeCode" } else { "/etc/claude-code" };

/// A skill's inline command fires this in place of `PreToolUse`, and is judged as one.
pub const SKILL_COMMAND: EventKey = EventKey {
    kind: EventKind::PreToolUse,
    key: "PreSkillShellCommand",
    argument: "PreSkillShellCommand",
    timeout: TIMEOUT,
};

pub fn layout(places: &Places) -> Layout {
    let managed = places.managed.as_deref().unwrap_or(Path::new(MANAGED_FOLDER));
    let mut files = vec![
        Location { scope: Scope::User, path: places.user_folder("CLAUDE_CONFIG_DIR", ".claude").join("settings.json") },
        Location { scope: Scope::Project, path: places.project.join(".claude/settings.json") },
        Location { scope: Scope::Local, path: places.project.join(".claude/settings.local.json") },
        Location { scope: Scope::Managed, path: managed.join("managed-settings.json") },
    ];
    for path in json_files_in(&managed.join("managed-settings.d")) {
        files.push(Location { scope: Scope::Managed, path });
    }
    let mut slots = EventKey::all_sent_by(Client::Claude);
    slots.push(SKILL_COMMAND);
    let format = HookFormat {
        slots,
        nesting: Nesting::Groups,
        command: CommandStyle::Direct { program_key: "command" },
        timeout_key: "timeout",
        timeout_units_per_second: 1,
        accepts_on_failure_key: true,
        allows_comments: false,
        version: None,
    };
    Layout { client: Client::Claude, files, format: Format::Hooks(format), trust_step: None }
}

pub fn obstacles(survey: &Survey) -> Vec<Obstacle> {
    let all_lines_are_managed =
        !survey.lines.is_empty() && survey.lines.iter().all(|wired| wired.location.scope == Scope::Managed);
    let mut obstacles = Vec::new();
    for (location, settings) in survey.readable() {
        let mut add = |kind, message: &str, fix: &str| {
            obstacles.push(Obstacle { kind, file: location.path.clone(), message: message.into(), fix: fix.into() });
        };
        for mistake in validity::mistakes(&settings.keys) {
            let (kind, lost) = if mistake.voids_file {
                (ObstacleKind::Off, "the whole file, hooks included")
            } else {
                (ObstacleKind::Lesser, "that entry")
            };
            add(kind, &format!("{}. Until it is, Claude Code skips {lost}.", mistake.clause), "Correct that value.");
        }
        let is_managed = location.scope == Scope::Managed;
        if settings.flag("disableAllHooks") == Some(true) {
            let kind = if is_managed || !all_lines_are_managed { ObstacleKind::Off } else { ObstacleKind::Lesser };
            add(kind, "\"disableAllHooks\" is true, which turns hooks off.", "Remove that key.");
        }
        if is_managed && settings.flag("allowManagedHooksOnly") == Some(true) && !all_lines_are_managed {
            let message = "\"allowManagedHooksOnly\" is true, so hooks in user and project settings never run.";
            add(ObstacleKind::Off, message, "Ask the administrator to wire capt-hook in the managed settings.");
        }
    }
    obstacles
}

/// What the settings add to a hook's environment.
pub fn environment(survey: &Survey) -> BTreeMap<String, String> {
    let mut variables = BTreeMap::new();
    for (_, settings) in survey.readable() {
        if let Some(Value::Object(set)) = settings.keys.get("env") {
            variables.extend(set.iter().map(|(name, value)| (name.clone(), as_text(value).into_owned())));
        }
    }
    variables
}

/// What the lines' `args` load, for a client that runs the lines without them. Empty stands for the default folder.
/// The project's own settings are always read, and those of `wider_scopes` as well.
pub fn policies_in_arguments(project: &Path, wider_scopes: &[Scope]) -> Vec<PathBuf> {
    let Ok(places) = Places::new(project) else { return Vec::new() };
    let mut layout = layout(&places);
    layout.files.retain(|file| !file.scope.covers_every_project() || wider_scopes.contains(&file.scope));
    let mut paths = Vec::new();
    for wired in Survey::read(layout, &places).lines {
        if wired.slot == EventKey::new(EventKind::PreToolUse) && !wired.line.uses_shell {
            // A path that is named has to exist, and the default folder does not.
            let is_named = !wired.line.arguments.policies.is_empty();
            for path in wired.policies {
                if (is_named || path.exists()) && !paths.contains(&path) {
                    paths.push(path);
                }
            }
        }
    }
    if paths == [places.resolve(POLICIES)] { Vec::new() } else { paths }
}
