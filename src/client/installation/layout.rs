//! How a client wants its hooks written down.

use std::path::PathBuf;

use serde_json::Value;

use crate::event::{Client, EventKind};

/// Seconds that a client waits for a hook. It is above the watchdog of `run`, whose deny must come first.
pub const TIMEOUT: u32 = 60;

pub struct Layout {
    pub client: Client,
    /// Every file that applies to the project, weakest first. `init` writes the first of a scope.
    pub files: Vec<Location>,
    pub format: Format,
    /// What the user has to do before the client runs new lines.
    pub trust_step: Option<&'static str>,
}

impl Layout {
    pub fn file_for(&self, scope: Scope) -> Option<&Location> {
        self.files.iter().find(|location| location.scope == scope)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    User,
    Project,
    /// The project's, on this machine only.
    Local,
    Managed,
}

impl Scope {
    pub fn covers_every_project(self) -> bool {
        matches!(self, Self::User | Self::Managed)
    }
}

#[derive(Clone, Debug)]
pub struct Location {
    pub scope: Scope,
    pub path: PathBuf,
}

pub enum Format {
    /// JSON, with a list for each event under `hooks`.
    Hooks(HookFormat),
    Plugin(Plugin),
}

pub struct HookFormat {
    pub slots: Vec<EventKey>,
    pub nesting: Nesting,
    pub command: CommandStyle,
    pub timeout_key: &'static str,
    pub timeout_units_per_second: u32,
    /// Whether a line can say `"onFailure": "block"`, without which a call goes ahead when the hook fails.
    pub accepts_on_failure_key: bool,
    pub allows_comments: bool,
    /// The `version` that the file must state.
    pub version: Option<u32>,
}

impl HookFormat {
    /// Case-blind, so that a line under a miscapitalised key is found and moved.
    pub fn slot_named(&self, key: &str) -> Option<EventKey> {
        self.slots.iter().copied().find(|slot| slot.key.eq_ignore_ascii_case(key))
    }

    pub fn timeout_in_seconds(&self, hook: &Value) -> Option<f64> {
        Some(hook.get(self.timeout_key)?.as_f64()? / f64::from(self.timeout_units_per_second))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nesting {
    /// An event lists groups, each with a `matcher` and its own `hooks`.
    Groups,
    /// An event lists hooks.
    Flat,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CommandStyle {
    /// The program under this key and its words under `args`. No shell starts, which saves time and needs no quoting.
    Direct { program_key: &'static str },
    /// One string under `command`, for a shell. The client drops `args`.
    Shell,
}

/// An event as a key under `hooks`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EventKey {
    /// The event that policies see.
    pub kind: EventKind,
    pub key: &'static str,
    /// What follows `run`.
    pub argument: &'static str,
    pub timeout: u32,
}

impl EventKey {
    pub fn new(kind: EventKind) -> Self {
        Self { kind, key: kind.name(), argument: kind.name(), timeout: TIMEOUT }
    }

    pub fn all_sent_by(client: Client) -> Vec<Self> {
        EventKind::ALL.into_iter().filter(|kind| client.sends(*kind)).map(Self::new).collect()
    }
}

/// A JavaScript module that is ours alone. One of its lines names the command that it starts.
pub struct Plugin {
    pub source: &'static str,
}

impl Plugin {
    const COMMAND: &str = "const COMMAND = ";

    pub fn text(&self, argv: &[String]) -> String {
        let command = format!("{}{};", Self::COMMAND, Value::from(argv));
        let lines = self.source.lines().map(|line| if line.starts_with(Self::COMMAND) { &command } else { line });
        lines.map(|line| format!("{line}\n")).collect()
    }

    pub fn command_in(text: &str) -> Option<Vec<String>> {
        let command = text.lines().find_map(|line| line.strip_prefix(Self::COMMAND))?;
        serde_json::from_str(command.trim_end().strip_suffix(';')?).ok()
    }
}

/// Something outside our lines that keeps a client from running them.
pub struct Obstacle {
    pub kind: ObstacleKind,
    pub file: PathBuf,
    pub message: String,
    pub fix: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ObstacleKind {
    /// The guard is off.
    Off,
    /// The client will ask the user first, and runs no hook until then.
    Untrusted,
    /// It costs other hooks, or may cost ours.
    Lesser,
}
