//! Where Copilot CLI keeps its hooks, and which folders it trusts.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::client::claude;
use crate::client::installation::file::{Settings, Syntax};
use crate::client::installation::layout::{
    CommandStyle, EventKey, Format, HookFormat, Layout, Location, Nesting, Obstacle, ObstacleKind, Scope,
};
use crate::client::installation::places::{POLICIES, Places, json_files_in, real_path};
use crate::client::installation::survey::Survey;
use crate::event::{Client, EventKind};

const OWN_FILE: &str = "capt-hook.json";
const TRUST_STEP: &str =
    "Start copilot here and trust the folder. Until then it skips the project's hooks without a word.";

pub fn layout(places: &Places) -> Layout {
    let folders =
        [(Scope::User, user_folder(places).join("hooks")), (Scope::Project, places.project.join(".github/hooks"))];
    let mut files = Vec::new();
    for (scope, folder) in folders {
        files.push(Location { scope, path: folder.join(OWN_FILE) });
        files.extend(json_files_in(&folder).into_iter().map(|path| Location { scope, path }));
    }
    // With these keys, and not `preToolUse` and its kin, the payloads are closest to Claude Code's.
    let format = HookFormat {
        slots: EventKey::all_sent_by(Client::Copilot),
        nesting: Nesting::Flat,
        command: CommandStyle::Direct { program_key: "exec" },
        timeout_key: "timeoutSec",
        timeout_units_per_second: 1,
        accepts_on_failure_key: false,
        allows_comments: false,
        version: Some(1),
    };
    Layout { client: Client::Copilot, files, format: Format::Hooks(format), trust_step: Some(TRUST_STEP) }
}

fn user_folder(places: &Places) -> PathBuf {
    places.user_folder("COPILOT_HOME", ".copilot")
}

/// Whether Copilot's own line in the project judges every call by the policies that Claude Code's lines would load.
pub fn is_wired(project: &Path) -> bool {
    let Ok(places) = Places::new(project) else { return false };
    let mut layout = layout(&places);
    layout.files.retain(|file| file.scope == Scope::Project);
    let survey = Survey::read(layout, &places);
    if survey.lines.is_empty() || survey.readable().any(|(_, file)| file.flag("disableAllHooks") == Some(true)) {
        return false;
    }
    let mut policies = claude::settings::policies_in_arguments(project, &[]);
    if policies.is_empty() {
        policies.push(places.resolve(POLICIES));
    }
    let mut gates = survey.lines.iter().filter(|wired| wired.slot.kind == EventKind::PreToolUse);
    gates.any(|wired| wired.policies == policies && wired.will_answer(&survey.layout, &places))
}

pub fn obstacles(survey: &Survey, places: &Places) -> Vec<Obstacle> {
    let read = |path: &Path| Settings::read(path, Syntax::JsonWithComments).unwrap_or_default();
    let config = user_folder(places).join("config.json");
    let mut switches = vec![
        config.clone(),
        user_folder(places).join("settings.json"),
        places.project.join(".github/copilot/settings.json"),
        places.project.join(".github/copilot/settings.local.json"),
    ];
    switches.extend(survey.lines.iter().map(|wired| wired.location.path.clone()));
    switches.dedup();
    let mut obstacles = Vec::new();
    for file in switches.into_iter().filter(|file| read(file).flag("disableAllHooks") == Some(true)) {
        let message = "\"disableAllHooks\" is true, which turns hooks off.".into();
        obstacles.push(Obstacle { kind: ObstacleKind::Off, file, message, fix: "Remove that key.".into() });
    }
    if survey.has_project_lines() && !trusts(&read(&config), &places.project) {
        let message = "Copilot CLI does not trust this folder yet, and skips its hooks.".into();
        obstacles.push(Obstacle { kind: ObstacleKind::Untrusted, file: config, message, fix: TRUST_STEP.into() });
    }
    obstacles
}

fn trusts(config: &Settings, project: &Path) -> bool {
    let Some(Value::Array(folders)) = config.keys.get("trustedFolders") else { return false };
    folders.iter().filter_map(Value::as_str).any(|folder| project.starts_with(real_path(Path::new(folder))))
}
