//! Whether the settings, as they now are on disk, would silence the hook line that is running.
//!
//! All the files are judged, not only the one that changed: Claude Code reloads them together, so a harmless change
//! would bring in one that was refused before.

use std::path::{Path, PathBuf};

use super::files::{SKILL_COMMAND, environment, layout};
use super::validity;
use super::version::{REPORTS_SKILL_COMMANDS, Version};
use crate::client::installation::layout::{EventKey, Layout, Scope};
use crate::client::installation::places::{Places, real_path};
use crate::client::installation::survey::{SettingsFile, Survey, Wired};
use crate::event::EventKind;

/// They choose the binary, its policies, its state or its judge, or whether hooks run at all.
const DECIDING_VARIABLES: [&str; 10] = [
    "ANTHROPIC_BASE_URL",
    "CLAUDE_CODE_SAFE_MODE",
    "CLAUDE_CODE_SHELL_PREFIX",
    "CLAUDE_CODE_SIMPLE",
    "CLAUDE_CONFIG_DIR",
    "CLAUDE_PROJECT_DIR",
    "HOME",
    "OPENAI_BASE_URL",
    "PATH",
    "TYPESAFE_BASE_URL",
];
const DECIDING_PREFIXES: [&str; 5] = ["CAPT_HOOK_", "CAPTAIN_HOOK_", "DYLD_", "LD_", "ORCA_"];

/// What would silence it, as a clause. `policies` are the running line's `--policies`, and `used` the events that its
/// hooks are on.
pub fn silenced(project: &Path, policies: &[PathBuf], used: &[EventKind]) -> Option<String> {
    let Ok(places) = Places::new(project) else {
        return Some("the settings cannot be found without a home folder".to_owned());
    };
    let mut survey = Survey::read(layout(&places), &places);
    let skipped: Vec<_> = survey.files.extract_if(.., |file| is_skipped(file)).map(|file| file.location.path).collect();
    let named: Vec<_> = policies.iter().map(|path| path.to_string_lossy().into_owned()).collect();
    let policies = real_paths(&places.policies(&named));
    survey.lines.retain(|wired| {
        !skipped.contains(&wired.location.path)
            && real_paths(&wired.policies) == policies
            && is_heard(wired, &survey.layout, &places)
    });

    if let Some(file) = disabling_file(&survey) {
        return Some(format!("{} sets \"disableAllHooks\"", places.show(file)));
    }
    for (name, value) in environment(&survey) {
        if is_deciding(&name) && std::env::var(&name).ok() != Some(value) {
            return Some(format!("\"env\" changes {name}"));
        }
    }
    // A plugin's lines are in no settings file.
    if std::env::var_os("CLAUDE_PLUGIN_ROOT").is_some() {
        return None;
    }
    let lost = needed_slots(used).into_iter().find(|slot| survey.lines.iter().all(|wired| wired.slot != *slot))?;
    Some(match skipped.first() {
        Some(file) => format!("{} is not valid, and no other file runs capt-hook on {}", places.show(file), lost.key),
        None => format!("no working line runs capt-hook on {}", lost.key),
    })
}

fn is_skipped(file: &SettingsFile) -> bool {
    match &file.contents {
        Ok(settings) => validity::mistakes(&settings.keys).iter().any(|mistake| mistake.voids_file),
        Err(_) => true,
    }
}

fn is_heard(wired: &Wired, layout: &Layout, places: &Places) -> bool {
    wired.will_answer(layout, places)
        && wired.hook.get("shell").is_none_or(|shell| shell == "bash")
        && validity::hook_mistakes(&wired.hook, "").is_empty()
}

/// The strongest file that has the key decides. Only a managed file can disable managed lines.
fn disabling_file(survey: &Survey) -> Option<&Path> {
    let (location, settings) = survey.readable().filter(|(_, file)| file.flag("disableAllHooks").is_some()).last()?;
    let has_managed_lines = survey.lines.iter().any(|wired| wired.location.scope == Scope::Managed);
    let reaches_us = location.scope == Scope::Managed || !has_managed_lines;
    (reaches_us && settings.flag("disableAllHooks") == Some(true)).then_some(&location.path)
}

fn is_deciding(name: &str) -> bool {
    DECIDING_VARIABLES.contains(&name) || DECIDING_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

fn needed_slots(used: &[EventKind]) -> Vec<EventKey> {
    let mut slots = vec![EventKey::new(EventKind::PreToolUse), EventKey::new(EventKind::ConfigChange)];
    slots.extend(used.iter().copied().map(EventKey::new));
    let version = std::env::var("AI_AGENT").ok().and_then(|agent| Version::of_agent(&agent));
    if version.is_none_or(|version| version >= REPORTS_SKILL_COMMANDS) {
        slots.push(SKILL_COMMAND);
    }
    slots
}

fn real_paths(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().map(|path| real_path(path)).collect()
}
