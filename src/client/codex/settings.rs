//! Where Codex keeps its hooks, and its record of which ones the user has reviewed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::client::installation::layout::{
    CommandStyle, EventKey, Format, HookFormat, Layout, Location, Nesting, Obstacle, ObstacleKind, Scope,
};
use crate::client::installation::places::{Places, real_path};
use crate::client::installation::survey::{Survey, Wired};
use crate::event::{Client, EventKind};

const TRUST_STEP: &str = "Start codex here, trust the folder, and accept capt-hook's lines in its review of new hooks. \
                          A changed line needs a new review.";

/// Seconds. Codex allows no more.
const SESSION_END_TIMEOUT: u32 = 3;

pub fn layout(places: &Places) -> Layout {
    let files = vec![
        Location { scope: Scope::User, path: user_folder(places).join("hooks.json") },
        Location { scope: Scope::Project, path: places.project.join(".codex/hooks.json") },
    ];
    let mut slots = EventKey::all_sent_by(Client::Codex);
    for slot in slots.iter_mut().filter(|slot| slot.kind == EventKind::SessionEnd) {
        slot.timeout = SESSION_END_TIMEOUT;
    }
    let format = HookFormat {
        slots,
        nesting: Nesting::Groups,
        command: CommandStyle::Shell,
        timeout_key: "timeout",
        timeout_units_per_second: 1,
        accepts_on_failure_key: true,
        allows_comments: false,
        version: None,
    };
    Layout { client: Client::Codex, files, format: Format::Hooks(format), trust_step: Some(TRUST_STEP) }
}

fn user_folder(places: &Places) -> PathBuf {
    places.user_folder("CODEX_HOME", ".codex")
}

/// The part of `config.toml` that bears on hooks.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    features: Features,
    projects: HashMap<PathBuf, Project>,
    hooks: Hooks,
}

#[derive(Default, Deserialize)]
struct Features {
    hooks: Option<bool>,
}

#[derive(Deserialize)]
struct Project {
    trust_level: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Hooks {
    state: HashMap<String, Review>,
}

#[derive(Deserialize)]
struct Review {
    trusted_hash: Option<String>,
    enabled: Option<bool>,
}

impl Config {
    /// A file that cannot be read trusts nothing.
    fn read(path: &Path) -> Self {
        toml::from_str(&std::fs::read_to_string(path).unwrap_or_default()).unwrap_or_default()
    }

    fn trusts(&self, folder: &Path) -> bool {
        let is_trusted = |project: &Project| project.trust_level.as_deref() == Some("trusted");
        self.projects.iter().any(|(path, project)| real_path(path) == folder && is_trusted(project))
    }

    /// Codex files it under `FILE:pre_tool_use:GROUP:INDEX`.
    fn review_of(&self, wired: &Wired) -> Option<&Review> {
        let place = format!(":{}:{}:{}", snake_case(wired.slot.key), wired.position.group, wired.position.hook);
        let is_its_file = |file: &str| real_path(Path::new(file)) == real_path(&wired.location.path);
        let mut reviews = self.hooks.state.iter();
        reviews.find(|(key, _)| key.strip_suffix(&place).is_some_and(is_its_file)).map(|(_, review)| review)
    }
}

pub fn obstacles(survey: &Survey, places: &Places) -> Vec<Obstacle> {
    let file = user_folder(places).join("config.toml");
    let config = Config::read(&file);
    let mut obstacles = Vec::new();
    for path in [file.clone(), places.project.join(".codex/config.toml")] {
        if Config::read(&path).features.hooks == Some(false) {
            let message = "`features.hooks` is false, which turns hooks off.".into();
            obstacles.push(Obstacle { kind: ObstacleKind::Off, file: path, message, fix: "Remove that key.".into() });
        }
    }
    let mut add = |kind, message: &str, fix: &str| {
        obstacles.push(Obstacle { kind, file: file.clone(), message: message.into(), fix: fix.into() });
    };
    if survey.has_project_lines() && !config.trusts(&places.project) {
        add(ObstacleKind::Untrusted, "Codex does not trust this folder yet, and skips its hooks.", TRUST_STEP);
    }
    let reviews: Vec<_> = survey.lines.iter().map(|wired| config.review_of(wired)).collect();
    if reviews.iter().flatten().any(|review| review.enabled == Some(false)) {
        add(ObstacleKind::Off, "A line of capt-hook's is switched off in Codex.", "Remove its `enabled = false`.");
    }
    if reviews.iter().any(|review| review.is_none_or(|review| review.trusted_hash.is_none())) {
        let message = "Some of capt-hook's lines are not reviewed yet, and Codex skips them without a word.";
        add(ObstacleKind::Untrusted, message, TRUST_STEP);
    }
    obstacles
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
