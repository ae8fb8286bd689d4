//! All of one client's settings files, read together, and our lines in them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::file::{FileError, Position, Settings, Syntax};
use super::layout::{EventKey, Format, Layout, Location, Plugin};
use super::line::{Form, HookLine, PROGRAM, is_this_binary};
use super::places::{Places, real_path};
use crate::event::EventKind;

/// Keys of a hook that take a guard's voice away, and how.
pub const MUTING_KEYS: [(&str, &str); 4] = [
    ("async", "the client does not wait for the answer"),
    ("asyncRewake", "the client does not wait for the answer"),
    ("if", "most calls never reach the policies"),
    ("once", "only the first event may reach the policies"),
];

/// Seconds. Less may end an ordinary event before its answer.
const SHORTEST_TIMEOUT: f64 = 5.0;

pub struct Survey {
    pub layout: Layout,
    /// Weakest first.
    pub files: Vec<SettingsFile>,
    pub lines: Vec<Wired>,
    /// Our lines under a key that the client never fires.
    pub strays: Vec<Stray>,
}

pub struct SettingsFile {
    pub location: Location,
    pub contents: Result<Settings, FileError>,
}

/// One of our lines, and where it stands.
pub struct Wired {
    pub location: Location,
    pub slot: EventKey,
    pub position: Position,
    /// Null for a plugin.
    pub hook: Value,
    pub line: HookLine,
    /// The files and folders that it loads.
    pub policies: Vec<PathBuf>,
    pub faults: Vec<LineFault>,
}

/// A way in which a line misses events, or is not listened to.
pub enum LineFault {
    Matcher(String),
    Muted { key: &'static str, effect: &'static str },
}

pub struct Stray {
    pub location: Location,
    pub key: String,
    /// The event whose key differs only in its capitals.
    pub meant: Option<EventKey>,
}

impl Survey {
    pub fn read(layout: Layout, places: &Places) -> Self {
        let mut survey = Self { layout, files: Vec::new(), lines: Vec::new(), strays: Vec::new() };
        // In the home folder, the project's file is the user's.
        let mut seen = HashSet::new();
        for location in survey.layout.files.clone() {
            if !seen.insert(real_path(&location.path)) {
                continue;
            }
            let contents = Settings::read(&location.path, Syntax::of(&survey.layout.format));
            if let Ok(settings) = &contents {
                survey.find_lines(&location, settings, places);
            }
            survey.files.push(SettingsFile { location, contents });
        }
        survey
    }

    /// Whether someone wired this client, even if the lines cannot be used as they are.
    pub fn is_meant(&self) -> bool {
        let is_ours_but_broken = |file: &SettingsFile| file.contents.is_err() && mentions_us(&file.location.path);
        !self.lines.is_empty() || !self.strays.is_empty() || self.files.iter().any(is_ours_but_broken)
    }

    pub fn readable(&self) -> impl Iterator<Item = (&Location, &Settings)> {
        self.files.iter().filter_map(|file| Some((&file.location, file.contents.as_ref().ok()?)))
    }

    /// Whether any line stands in a file of the project, which a client loads only once the folder is trusted.
    pub fn has_project_lines(&self) -> bool {
        self.lines.iter().any(|wired| !wired.location.scope.covers_every_project())
    }

    fn find_lines(&mut self, location: &Location, settings: &Settings, places: &Places) {
        let Format::Hooks(format) = &self.layout.format else {
            if let Some(line) = Plugin::command_in(&settings.text).and_then(|argv| HookLine::read_direct(&argv, places))
            {
                self.lines.push(Wired::new(location, EventKey::new(EventKind::PreToolUse), line, places));
            }
            return;
        };
        for entry in settings.entries(format.nesting) {
            let Some(line) = HookLine::read(entry.hook, format.command, places) else { continue };
            match format.slot_named(entry.key) {
                Some(slot) if slot.key == entry.key => self.lines.push(Wired {
                    position: entry.position,
                    hook: entry.hook.clone(),
                    faults: faults(entry.group, entry.hook, slot),
                    ..Wired::new(location, slot, line, places)
                }),
                meant => self.strays.push(Stray { location: location.clone(), key: entry.key.to_owned(), meant }),
            }
        }
    }
}

impl Wired {
    fn new(location: &Location, slot: EventKey, line: HookLine, places: &Places) -> Self {
        let policies = places.policies(&line.arguments.policies);
        let location = location.clone();
        Self { location, slot, position: Position::default(), hook: Value::Null, line, policies, faults: Vec::new() }
    }

    /// Whether the client will get this line's reply. One with a redirect or a launcher may work, but only running it
    /// would tell.
    pub fn will_answer(&self, layout: &Layout, places: &Places) -> bool {
        let (line, arguments) = (&self.line, &self.line.arguments);
        let timeout = match &layout.format {
            Format::Hooks(format) => format.timeout_in_seconds(&self.hook),
            Format::Plugin(_) => None,
        };
        matches!(line.form, Form::Plain | Form::Expanded)
            && (line.program == PROGRAM || is_this_binary(&places.resolve(&line.program)))
            && arguments.has_run
            && !arguments.has_unknown
            && arguments.client == layout.client
            && self.faults.is_empty()
            && timeout.is_none_or(|seconds| seconds >= SHORTEST_TIMEOUT)
    }

    pub fn has_unknown_policies(&self) -> bool {
        self.line.arguments.policies.iter().any(String::is_empty)
    }
}

fn faults(group: &Value, hook: &Value, slot: EventKey) -> Vec<LineFault> {
    let mut faults = Vec::new();
    if let Some(matcher) = narrowing_matcher(group, slot) {
        faults.push(LineFault::Matcher(matcher.to_owned()));
    }
    for (key, effect) in MUTING_KEYS {
        if hook.get(key).is_some_and(|value| *value != false) {
            faults.push(LineFault::Muted { key, effect });
        }
    }
    faults
}

/// The group's matcher, if it hides some events of this kind from its hooks.
pub fn narrowing_matcher(group: &Value, slot: EventKey) -> Option<&str> {
    let has_a_subject = !matches!(slot.kind, EventKind::UserPromptSubmit | EventKind::Stop);
    group.get("matcher")?.as_str().filter(|matcher| has_a_subject && !["", "*", ".*", "^.*$", ".+"].contains(matcher))
}

fn mentions_us(path: &Path) -> bool {
    std::fs::read(path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(PROGRAM))
}
