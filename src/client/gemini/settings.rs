//! Where Gemini CLI keeps its hooks, and what switches them off.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::payload::event_name;
use crate::client::installation::file::{Settings, Syntax};
use crate::client::installation::layout::{
    CommandStyle, EventKey, Format, HookFormat, Layout, Location, Nesting, Obstacle, ObstacleKind, Scope,
};
use crate::client::installation::places::{Places, real_path};
use crate::client::installation::survey::{Survey, Wired};
use crate::event::{Client, EventKind};

const TRUST_STEP: &str = "Start gemini in the project's root and trust the folder. From a subfolder, or with \
                          --skip-trust, it runs without the project's hooks.";

/// `PreCompress` is left out: it fires before every request to the model, whether or not anything is compressed.
const WIRED_EVENTS: [EventKind; 7] = [
    EventKind::SessionStart,
    EventKind::UserPromptSubmit,
    EventKind::PreToolUse,
    EventKind::PostToolUse,
    EventKind::Stop,
    EventKind::Notification,
    EventKind::SessionEnd,
];

pub fn layout(places: &Places) -> Layout {
    let files = vec![
        Location { scope: Scope::User, path: user_folder(places).join("settings.json") },
        Location { scope: Scope::Project, path: places.project.join(".gemini/settings.json") },
    ];
    let format = HookFormat {
        slots: WIRED_EVENTS.map(|kind| EventKey { key: event_name(kind), ..EventKey::new(kind) }).into(),
        nesting: Nesting::Groups,
        command: CommandStyle::Shell,
        timeout_key: "timeout",
        timeout_units_per_second: 1000,
        accepts_on_failure_key: false,
        allows_comments: true,
        version: None,
    };
    Layout { client: Client::Gemini, files, format: Format::Hooks(format), trust_step: Some(TRUST_STEP) }
}

fn user_folder(places: &Places) -> PathBuf {
    places.user_folder("GEMINI_CLI_HOME", "").join(".gemini")
}

pub fn obstacles(survey: &Survey, places: &Places) -> Vec<Obstacle> {
    let mut obstacles = Vec::new();
    let mut checks_trust = true;
    for (location, settings) in survey.readable() {
        let mut add = |message: &str, fix: &str| {
            let file = location.path.clone();
            obstacles.push(Obstacle { kind: ObstacleKind::Off, file, message: message.into(), fix: fix.into() });
        };
        let hooks = settings.keys.get("hooksConfig").unwrap_or(&Value::Null);
        if hooks.get("enabled") == Some(&Value::Bool(false)) {
            add("\"hooksConfig.enabled\" is false, which turns hooks off.", "Remove that key.");
        }
        if let Some(Value::Array(disabled)) = hooks.get("disabled")
            && survey.lines.iter().filter_map(name_of).any(|name| disabled.contains(name))
        {
            add("\"hooksConfig.disabled\" lists a line of capt-hook's.", "Take it off the list.");
        }
        let folder_trust = settings.keys.get("security").and_then(|security| security.pointer("/folderTrust/enabled"));
        if location.scope == Scope::User && folder_trust == Some(&Value::Bool(false)) {
            checks_trust = false;
        }
    }
    let file = user_folder(places).join("trustedFolders.json");
    if checks_trust && survey.has_project_lines() && !trusts(&file, &places.project) {
        let message = "Gemini CLI does not trust this folder yet, and skips its hooks.".into();
        obstacles.push(Obstacle { kind: ObstacleKind::Untrusted, file, message, fix: TRUST_STEP.into() });
    }
    obstacles
}

fn name_of(wired: &Wired) -> Option<&Value> {
    wired.hook.get("name").or(wired.hook.get("command"))
}

/// Of the rules that cover the project, the one with the longest path decides.
fn trusts(file: &Path, project: &Path) -> bool {
    let rules = Settings::read(file, Syntax::JsonWithComments).unwrap_or_default().keys;
    let covers = |path: &str, rule: &Value| {
        let mut folder = real_path(Path::new(path));
        if rule == "TRUST_PARENT" {
            folder.pop();
        }
        project.starts_with(folder)
    };
    let deciding = rules.iter().filter(|(path, rule)| covers(path, rule)).max_by_key(|(path, _)| path.len());
    deciding.is_some_and(|(_, rule)| rule != "DO_NOT_TRUST")
}
