//! Claude Code's settings files, and the hook lines in them that start this program.

mod line;
pub mod validity;

use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

pub use self::line::{Form, HookLine, PROGRAM, narrowing_matcher};
use crate::value::json::parse_leniently;

/// Seconds that Claude Code waits for a hook. It is above the watchdog of `run`, whose deny must come first.
pub const TIMEOUT: u32 = 60;

pub const POLICIES: &str = "policies";
pub const USER_POLICIES: &str = "~/.claude/policies";

/// Keys of a hook that take a guard's voice away, and how.
pub const MUTING_KEYS: [(&str, &str); 4] = [
    ("async", "Claude Code does not wait for the answer"),
    ("asyncRewake", "Claude Code does not wait for the answer"),
    ("if", "most calls never reach the policies"),
    ("once", "only the first event may reach the policies"),
];

pub struct Places {
    pub home: PathBuf,
    pub project: PathBuf,
    /// `~/.claude`, unless `CLAUDE_CONFIG_DIR` moves it.
    config: PathBuf,
}

impl Places {
    pub fn find() -> Result<Self, String> {
        let folder_in = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let home =
            std::env::home_dir().filter(|home| home.is_absolute()).ok_or("There is no home folder. Set HOME.")?;
        let home = real_path(&home);
        let here = std::env::current_dir().map_err(|error| format!("The working folder cannot be read: {error}."))?;
        let project = match folder_in("CLAUDE_PROJECT_DIR") {
            Some(named) if named.is_dir() => real_path(&named),
            Some(named) => return Err(format!("CLAUDE_PROJECT_DIR names {}, which is no folder.", named.display())),
            None => {
                let is_root = |folder: &&Path| folder.join(".claude").is_dir() || folder.join(".git").exists();
                here.ancestors().take_while(|folder| *folder != home).find(is_root).unwrap_or(&here).to_owned()
            }
        };
        let config = folder_in("CLAUDE_CONFIG_DIR").map_or_else(|| home.join(".claude"), |named| here.join(named));
        Ok(Self { home, project, config })
    }

    pub fn user_settings(&self) -> PathBuf {
        self.config.join("settings.json")
    }

    pub fn project_settings(&self) -> PathBuf {
        self.project.join(".claude/settings.json")
    }

    pub fn local_settings(&self) -> PathBuf {
        self.project.join(".claude/settings.local.json")
    }

    /// A `--policies` path as `run` reads it.
    pub fn resolve(&self, path: &str) -> PathBuf {
        Path::new(path).strip_prefix("~").map_or_else(|_| self.project.join(path), |below| self.home.join(below))
    }

    /// A path as short as it can be without becoming unclear.
    pub fn show(&self, path: &Path) -> String {
        match (path.strip_prefix(&self.project), path.strip_prefix(&self.home)) {
            (Ok(below), _) if !self.home.starts_with(&self.project) && below != "" => below.display().to_string(),
            (_, Ok(below)) => Path::new("~").join(below).display().to_string(),
            _ => path.display().to_string(),
        }
    }
}

/// The path with its links followed, or as it is when it does not exist.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The program that `name` starts under this `PATH`.
pub fn find_on_path(name: &str, search_path: &str) -> Option<PathBuf> {
    let is_program =
        |path: &PathBuf| path.metadata().is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0);
    std::env::split_paths(search_path).map(|folder| folder.join(name)).find(is_program)
}

/// One settings file. A missing or blank one has no keys.
#[derive(Default)]
pub struct Settings {
    pub text: String,
    pub keys: Map<String, Value>,
    /// Claude Code reads these too, but `text` is then not the file's bytes.
    pub other_encoding: Option<&'static str>,
}

impl Settings {
    /// An error completes a sentence that starts with the file's name.
    pub fn read(path: &Path) -> Result<Self, String> {
        let bytes = match std::fs::read(path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            Err(error) => return Err(format!("cannot be read: {error}")),
        };
        let (text, other_encoding) = decode(&bytes)?;
        if text.trim_start_matches('\u{feff}').trim().is_empty() {
            return Ok(Self { text, ..Self::default() });
        }
        match parse_leniently(text.as_bytes()) {
            Ok(Value::Object(keys)) => Ok(Self { text, keys, other_encoding }),
            Ok(_) => Err("does not hold a JSON object".into()),
            Err(error) => {
                let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
                let at_comment = line.as_bytes().get(error.column().saturating_sub(1)) == Some(&b'/');
                let hint = if at_comment { " (JSON has no comments)" } else { "" };
                Err(format!("is not valid JSON: {error}{hint}"))
            }
        }
    }

    /// Every hook, with the key of its event and the group that holds it.
    pub fn hooks(&self) -> impl Iterator<Item = (&str, &Value, &Value)> {
        let events = self.keys.get("hooks").and_then(Value::as_object).into_iter().flatten();
        let groups = events.flat_map(|(event, groups)| items(Some(groups)).map(move |group| (event.as_str(), group)));
        groups.flat_map(|(event, group)| items(group.get("hooks")).map(move |hook| (event, group, hook)))
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.keys.get(key) == Some(&Value::Bool(true))
    }
}

fn decode(bytes: &[u8]) -> Result<(String, Option<&'static str>), String> {
    match bytes {
        [0xff, 0xfe, wide @ ..] if !wide.starts_with(&[0, 0]) => {
            let units: Vec<_> = wide.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
            Ok((String::from_utf16_lossy(&units), Some("UTF-16")))
        }
        [0xfe | 0xff, ..] | [0, ..] | [_, 0, ..] => Err("is saved as UTF-16 or UTF-32, and must be UTF-8".into()),
        _ => Ok((String::from_utf8_lossy(bytes).into(), str::from_utf8(bytes).err().map(|_| "an 8-bit code page"))),
    }
}

fn items(list: Option<&Value>) -> impl Iterator<Item = &Value> {
    list.and_then(Value::as_array).into_iter().flatten()
}
