//! Every settings file that applies to the project, read together.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::report::{Area, Finding, Report, sentence};
use crate::client::claude::settings::validity::{self, Mistake};
use crate::client::claude::settings::{Form, HookLine, POLICIES, Places, Settings, real_path};
use crate::event::EventKind;
use crate::value::json::as_text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    User,
    Project,
    Local,
    Managed,
}

/// One of our lines, and where it stands.
pub struct Wired {
    pub scope: Scope,
    pub file: String,
    pub event: EventKind,
    pub group: Value,
    pub hook: Value,
    pub line: HookLine,
    /// The files and folders that it loads.
    pub policies: Vec<PathBuf>,
}

impl Wired {
    /// The command that repairs this file, as an alternative to an edit.
    pub fn fix(&self, edit: &str) -> String {
        match self.scope {
            _ if self.line.form == Form::Shared => format!("{edit}."),
            Scope::User => format!("{edit}, or run `capt-hook init --user`."),
            Scope::Project => format!("{edit}, or run `capt-hook init`."),
            Scope::Local | Scope::Managed => format!("{edit}."),
        }
    }

    /// For a fault in the command itself, which `init` rewrites only when it is plain.
    pub fn command_fix(&self, edit: &str) -> String {
        if self.line.form == Form::Plain { self.fix(edit) } else { format!("{edit}.") }
    }

    pub fn locate(&self, finding: Finding) -> Finding {
        finding.in_file(&self.file).on(self.event)
    }
}

pub struct Setup {
    pub places: Places,
    /// Lines that load the same policies are next to each other.
    pub lines: Vec<Wired>,
    /// What the settings add to a hook's environment.
    pub env: BTreeMap<String, String>,
}

impl Setup {
    pub fn read(places: Places, managed_folder: &Path, report: &mut Report) -> Self {
        let mut setup = Self { places, lines: Vec::new(), env: BTreeMap::new() };
        let mut readable = Vec::new();
        for (scope, path) in files(&setup.places, managed_folder) {
            let file = setup.places.show(&path);
            match Settings::read(&path) {
                Ok(settings) => {
                    for Mistake { clause, voids_file } in validity::mistakes(&settings.keys) {
                        let lost = if voids_file { "the whole file, hooks included" } else { "that entry" };
                        let message = format!("{clause}. Until it is, Claude Code skips {lost}.");
                        let finding = Finding::warning(Area::Settings, message, "Correct that value.");
                        report.add(finding.in_file(&file).fatal_if(voids_file));
                    }
                    setup.take_in(scope, &file, &settings, report);
                    readable.push((scope, file, settings));
                }
                Err(cause) => {
                    let fix = "Correct the file: Claude Code skips all of it, hooks included.";
                    report.add(Finding::failure(Area::Settings, sentence(&format!("it {cause}")), fix).in_file(file));
                }
            }
        }
        for (scope, file, settings) in readable {
            setup.check_switches(scope, &file, &settings, report);
        }
        setup.lines.sort_by(|one, other| one.policies.cmp(&other.policies));
        setup
    }

    /// A variable as a hook would see it.
    pub fn variable(&self, name: &str) -> Option<String> {
        self.env.get(name).cloned().or_else(|| std::env::var(name).ok())
    }

    fn take_in(&mut self, scope: Scope, file: &str, settings: &Settings, report: &mut Report) {
        let env = settings.keys.get("env").and_then(Value::as_object).into_iter().flatten();
        self.env.extend(env.map(|(name, value)| (name.clone(), as_text(value).into_owned())));
        for (key, group, hook) in settings.hooks() {
            let Some(line) = HookLine::read(hook, &self.places) else { continue };
            let Some(event) = EventKind::named(key) else {
                let message = format!("capt-hook does nothing on an event named \"{key}\".");
                report.add(Finding::warning(Area::Wiring, message, "Correct the name, or remove it.").in_file(file));
                continue;
            };
            let mut policies: Vec<_> = line.policies.iter().map(|path| self.places.resolve(path)).collect();
            if policies.is_empty() {
                policies.push(self.places.resolve(POLICIES));
            }
            let (group, hook) = (group.clone(), hook.clone());
            let wired = Wired { scope, file: file.into(), event, group, hook, line, policies };
            if key == event.name() {
                self.lines.push(wired);
            } else {
                let message = format!("Claude Code has no event \"{key}\": capitals count.");
                let fix = wired.fix(&format!("Spell it \"{event}\""));
                report.add(Finding::failure(Area::Wiring, message, fix).in_file(file));
            }
        }
    }

    fn check_switches(&self, scope: Scope, file: &str, settings: &Settings, report: &mut Report) {
        let managed = |wired: &Wired| wired.scope == Scope::Managed;
        let all_lines_are_managed = !self.lines.is_empty() && self.lines.iter().all(managed);
        if settings.is_on("disableAllHooks") {
            let message = "\"disableAllHooks\" is true, which turns hooks off.";
            let finding = Finding::warning(Area::Settings, message, "Remove that key.").in_file(file);
            report.add(finding.fatal_if(scope == Scope::Managed || !all_lines_are_managed));
        }
        if scope == Scope::Managed && settings.is_on("allowManagedHooksOnly") && !all_lines_are_managed {
            let message = "\"allowManagedHooksOnly\" is true, so hooks in user and project settings never run.";
            let fix = "Ask the administrator to wire capt-hook in the managed settings.";
            report.add(Finding::failure(Area::Settings, message, fix).in_file(file));
        }
    }
}

/// Weakest first. In the home folder, the project's file is the user's.
fn files(places: &Places, managed_folder: &Path) -> Vec<(Scope, PathBuf)> {
    let drop_ins = std::fs::read_dir(managed_folder.join("managed-settings.d")).into_iter().flatten().flatten();
    let mut drop_ins: Vec<_> = drop_ins.map(|entry| entry.path()).collect();
    drop_ins.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    drop_ins.sort();
    let mut files = vec![
        (Scope::User, places.user_settings()),
        (Scope::Project, places.project_settings()),
        (Scope::Local, places.local_settings()),
        (Scope::Managed, managed_folder.join("managed-settings.json")),
    ];
    files.extend(drop_ins.into_iter().map(|path| (Scope::Managed, path)));
    let mut seen = HashSet::new();
    files.retain(|(_, path)| seen.insert(real_path(path)));
    files
}
