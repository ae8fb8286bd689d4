//! One client's wiring, as the checks share it.

use std::collections::BTreeMap;
use std::path::Path;

use super::report::Finding;
use crate::client::claude;
use crate::client::installation::layout::{Format, HookFormat, Location, Scope};
use crate::client::installation::line::Form;
use crate::client::installation::places::Places;
use crate::client::installation::survey::{Survey, Wired};
use crate::event::Client;

pub struct Setup<'a> {
    pub places: &'a Places,
    /// Lines that load the same policies are next to each other.
    pub survey: Survey,
    /// What the settings add to a hook's environment.
    pub env: BTreeMap<String, String>,
}

impl<'a> Setup<'a> {
    pub fn new(mut survey: Survey, places: &'a Places) -> Self {
        survey.lines.sort_by(|one, other| one.policies.cmp(&other.policies));
        let is_claude = survey.layout.client == Client::Claude;
        let env = if is_claude { claude::settings::environment(&survey) } else { BTreeMap::new() };
        Self { places, survey, env }
    }

    pub fn client(&self) -> Client {
        self.survey.layout.client
    }

    /// `None` for a plugin.
    pub fn hook_format(&self) -> Option<&HookFormat> {
        match &self.survey.layout.format {
            Format::Hooks(format) => Some(format),
            Format::Plugin(_) => None,
        }
    }

    /// A variable as a hook would see it.
    pub fn variable(&self, name: &str) -> Option<String> {
        self.env.get(name).cloned().or_else(|| std::env::var(name).ok())
    }

    pub fn is_installed(&self, program: &str) -> bool {
        which::which_in(program, self.variable("PATH"), &self.places.project).is_ok()
    }

    pub fn in_file(&self, finding: Finding, path: &Path) -> Finding {
        finding.in_file(self.places.show(path)).of(self.client())
    }

    pub fn on_line(&self, finding: Finding, wired: &Wired) -> Finding {
        let finding = self.in_file(finding, &wired.location.path);
        match self.hook_format() {
            Some(format) => finding.on(wired.slot, format.slots.len()),
            None => finding,
        }
    }

    pub fn init_command(&self, scope: Scope) -> String {
        let client = match self.client() {
            Client::Claude => String::new(),
            other => format!(" --client {}", other.name()),
        };
        let scope = match scope {
            Scope::User => " --user",
            Scope::Local => " --local",
            Scope::Project | Scope::Managed => "",
        };
        format!("`capt-hook init{client}{scope}`")
    }

    /// The edit, or the command that repairs this file.
    pub fn file_fix(&self, location: &Location, edit: &str) -> String {
        let written = self.survey.layout.file_for(location.scope).filter(|_| location.scope != Scope::Managed);
        if written.is_some_and(|written| written.path == location.path) {
            format!("{edit}, or run {}.", self.init_command(location.scope))
        } else {
            format!("{edit}.")
        }
    }

    /// `init` leaves a line alone that also runs other programs.
    pub fn fix(&self, wired: &Wired, edit: &str) -> String {
        if wired.line.form == Form::Shared { format!("{edit}.") } else { self.file_fix(&wired.location, edit) }
    }

    /// For a fault in the command itself, which `init` rewrites only when it is plain.
    pub fn command_fix(&self, wired: &Wired, edit: &str) -> String {
        if wired.line.form == Form::Plain { self.fix(wired, edit) } else { format!("{edit}.") }
    }
}
