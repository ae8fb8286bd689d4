//! Planning the change to one settings file.

use std::fs;

use miette::{Report, miette};
use serde_json::{Map, Value};

use super::plan::{Change, Plan};
use super::policies;
use crate::client::claude::settings::SKILL_COMMAND;
use crate::client::claude::settings::version::{REPORTS_SKILL_COMMANDS, Version};
use crate::client::installation::clients;
use crate::client::installation::edit::{Editor, Notice, Wanted};
use crate::client::installation::file::{FileError, Settings, Syntax};
use crate::client::installation::layout::{Format, Layout, Location, Nesting, ObstacleKind, Scope};
use crate::client::installation::line::{Form, PROGRAM, is_this_binary};
use crate::client::installation::places::{Places, real_path};
use crate::client::installation::rewrite::rewrite;
use crate::client::installation::survey::{Survey, Wired};
use crate::event::Client;

/// The file that `init` writes, among the client's others.
pub struct Target<'a> {
    places: &'a Places,
    survey: Survey,
    location: Location,
    settings: Settings,
    plan: Plan,
}

impl<'a> Target<'a> {
    pub fn read(layout: Layout, location: Location, places: &'a Places) -> miette::Result<Self> {
        let contents = Settings::read(&location.path, Syntax::of(&layout.format));
        let survey = Survey::read(layout, places);
        let mut target = Self { places, survey, location, settings: Settings::default(), plan: Plan::default() };
        target.settings = contents.map_err(|error| target.refuse(error))?;
        match target.settings.other_encoding {
            Some(encoding) => Err(target.refuse(format!("is saved as {encoding}. Save it as UTF-8"))),
            None => Ok(target),
        }
    }

    pub fn wire(mut self, install_command: Option<String>) -> miette::Result<Plan> {
        let policies = policies::choose(&self.location, self.places, &mut self.plan);
        let program = self.choose_program()?;
        let wanted = Wanted {
            client: self.survey.layout.client,
            notice: self.choose_notice(&program, install_command),
            replaces_default_folder: self.location.scope == Scope::User || policies == [policies::SPARE_FOLDER],
            program,
            policies,
        };
        self.spare_an_older_claude_code();
        self.keep_out_of_git();
        self.note_obstacles();
        self.note_twin_lines();
        match &self.survey.layout.format {
            Format::Hooks(format) => {
                let mut keys = self.settings.keys.clone();
                Editor { format, places: self.places }.wire(&mut keys, &wanted).map_err(|error| self.refuse(error))?;
                self.write_keys(&keys).map_err(|error| self.refuse(error))?;
            }
            Format::Plugin(_) if self.own_lines().next().is_none() && !self.settings.text.trim().is_empty() => {
                return Err(self.refuse("is not capt-hook's plugin. Rename it"));
            }
            Format::Plugin(plugin) => {
                let text = plugin.text(&wanted.argv(None, &wanted.policies));
                // A checkout may have changed the line ends.
                if !text.lines().eq(self.settings.text.lines()) {
                    self.plan.changes.push(Change::Write { path: self.location.path.clone(), text });
                }
            }
        }
        Ok(self.plan)
    }

    pub fn unwire(mut self) -> miette::Result<Plan> {
        if self.own_lines().any(|wired| wired.line.form == Form::Shared) {
            self.plan.notes.push("A line that runs capt-hook among other programs was kept. Edit it by hand.".into());
        }
        let is_all_ours = match &self.survey.layout.format {
            Format::Plugin(_) => self.own_lines().next().is_some(),
            Format::Hooks(format) => {
                let mut keys = self.settings.keys.clone();
                Editor { format, places: self.places }.unwire(&mut keys);
                let has_only_a_version = format.version.is_some() && keys.keys().eq(["version"]);
                if !has_only_a_version {
                    self.write_keys(&keys).map_err(|error| self.refuse(error))?;
                }
                has_only_a_version
            }
        };
        if is_all_ours {
            self.plan.changes.push(Change::Delete { path: self.location.path });
        }
        Ok(self.plan)
    }

    fn own_lines(&self) -> impl Iterator<Item = &Wired> {
        self.survey.lines.iter().filter(|wired| wired.location.path == self.location.path)
    }

    fn refuse(&self, cause: impl std::fmt::Display) -> Report {
        miette!("{} {cause}. Nothing was changed.", self.places.show(&self.location.path))
    }

    fn write_keys(&mut self, keys: &Map<String, Value>) -> Result<(), FileError> {
        if *keys != self.settings.keys {
            let text = rewrite(&self.settings, keys)?;
            self.plan.changes.push(Change::Write { path: self.location.path.clone(), text });
        }
        Ok(())
    }

    /// The bare name where it finds this very binary, since that also works on a teammate's machine. Local settings
    /// are for this machine, where a client that starts from the desktop has a shorter `PATH`.
    fn choose_program(&mut self) -> miette::Result<String> {
        let on_path = which::which(PROGRAM).ok().filter(|found| is_this_binary(found));
        let own = match on_path {
            Some(_) if self.location.scope != Scope::Local => return Ok(PROGRAM.into()),
            // An installer's link outlives the versioned file that it points to.
            Some(found) => found,
            None => {
                let own = std::env::current_exe();
                real_path(&own.map_err(|error| miette!("Cannot tell where this program is: {error}."))?)
            }
        };
        let own = own.to_str().ok_or_else(|| miette!("JSON cannot hold the path {}. Move it.", own.display()))?;
        if self.location.scope == Scope::Project {
            self.plan.notes.push(format!(
                "The hook lines name {own}, because PATH does not lead to it. Before you share the settings, put it \
                 on PATH and run init again."
            ));
        }
        Ok(own.into())
    }

    fn choose_notice(&mut self, program: &str, install_command: Option<String>) -> Notice {
        // The clients with flat lists, and plugins, show no message from a hook.
        let can_show = matches!(&self.survey.layout.format, Format::Hooks(format) if format.nesting == Nesting::Groups);
        let is_shared = self.location.scope == Scope::Project && program == PROGRAM;
        match install_command {
            Some(install_command) if can_show && is_shared => Notice::With { install_command },
            None if can_show && is_shared => Notice::Present,
            Some(_) => {
                self.plan.notes.push("--install-command is not used: these lines cannot show it to a teammate.".into());
                Notice::Absent
            }
            None => Notice::Absent,
        }
    }

    /// It would keep its other hooks, but open a dialog over the unknown key at every start.
    fn spare_an_older_claude_code(&mut self) {
        if self.survey.layout.client == Client::Claude
            && let Format::Hooks(format) = &mut self.survey.layout.format
            && let Some(version) = Version::installed().filter(|version| *version < REPORTS_SKILL_COMMANDS)
        {
            format.slots.retain(|slot| *slot != SKILL_COMMAND);
            self.plan.notes.push(format!(
                "Claude Code {version} does not report the commands in skills. Update it to {REPORTS_SKILL_COMMANDS} \
                 or later, and run init again."
            ));
        }
    }

    /// Claude Code has Git ignore the local settings only when it makes them itself.
    fn keep_out_of_git(&mut self) {
        if self.location.scope != Scope::Local || self.location.path.exists() {
            return;
        }
        let (file, git) = (self.places.show(&self.location.path), self.places.project.join(".git"));
        let path = git.join("info/exclude");
        let old = if path.exists() { fs::read_to_string(&path).ok() } else { git.is_dir().then(String::new) };
        match old {
            Some(old) if old.lines().any(|line| line.ends_with(&file)) => {}
            Some(old) => {
                let line_end = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
                self.plan.changes.push(Change::Write { path, text: format!("{old}{line_end}/{file}\n") });
            }
            None => self.plan.notes.push(format!("Keep {file} out of version control.")),
        }
    }

    fn note_twin_lines(&mut self) {
        let has_shared_lines = self.survey.lines.iter().any(|wired| wired.location.scope == Scope::Project);
        if self.location.scope == Scope::Local && has_shared_lines {
            let note = "The project's shared settings run capt-hook too, so hooks will fire twice. \
                        `capt-hook init --remove` takes those lines out.";
            self.plan.notes.push(note.into());
        }
    }

    fn note_obstacles(&mut self) {
        for obstacle in clients::obstacles(&self.survey, self.places) {
            if obstacle.kind == ObstacleKind::Off {
                self.plan.notes.push(format!("{}: {}", self.places.show(&obstacle.file), obstacle.message));
            }
        }
    }
}
