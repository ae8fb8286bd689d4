//! Where OpenCode keeps its plugins. It has no command hooks.

use crate::client::installation::layout::{Format, Layout, Location, Obstacle, ObstacleKind, Plugin, Scope};
use crate::client::installation::places::Places;
use crate::client::installation::survey::Survey;
use crate::event::Client;

const OWN_FILE: &str = "plugins/capt-hook.js";
const PLUGIN: Plugin = Plugin { source: include_str!("plugin.js") };

pub fn layout(places: &Places) -> Layout {
    let user_folder = places.user_folder("XDG_CONFIG_HOME", ".config").join("opencode");
    let files = vec![
        Location { scope: Scope::User, path: user_folder.join(OWN_FILE) },
        Location { scope: Scope::Project, path: places.project.join(".opencode").join(OWN_FILE) },
    ];
    Layout { client: Client::OpenCode, files, format: Format::Plugin(PLUGIN), trust_step: None }
}

pub fn obstacles(survey: &Survey) -> Vec<Obstacle> {
    let mut obstacles = Vec::new();
    for (location, file) in survey.readable() {
        // A checkout may have changed the line ends.
        if Plugin::command_in(&file.text).is_some_and(|argv| !PLUGIN.text(&argv).lines().eq(file.text.lines())) {
            let user = if location.scope == Scope::User { " --user" } else { "" };
            obstacles.push(Obstacle {
                kind: ObstacleKind::Lesser,
                file: location.path.clone(),
                message: "The plugin was edited, or another version wrote it, so it may not stop a call.".into(),
                fix: format!("Run `capt-hook init --client opencode{user}`."),
            });
        }
    }
    obstacles
}
