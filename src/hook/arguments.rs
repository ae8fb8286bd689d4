//! The hook's command line. It is read by hand: clap costs a fifth of an ordinary event, and exits with 2 on a flag that
//! it does not know, which Claude Code takes as a block of every tool.

use std::ffi::OsString;
use std::path::PathBuf;

#[derive(Debug, Default, PartialEq)]
pub struct Arguments {
    pub event: Option<String>,
    pub policies: Vec<PathBuf>,
    unknown: Vec<String>,
}

impl Arguments {
    pub fn new(event: Option<String>, policies: Vec<PathBuf>) -> Self {
        Self { event, policies, unknown: Vec::new() }
    }

    /// `None` unless the words after the program's name are a `run` that does not ask for help.
    pub fn parse(mut words: impl Iterator<Item = OsString>) -> Option<Self> {
        let mut arguments = Self::default();
        words.next().filter(|command| command == "run")?;
        while let Some(word) = words.next() {
            match &*word.to_string_lossy() {
                "-h" | "--help" => return None,
                "--policies" => match words.next() {
                    Some(path) => arguments.policies.push(path.into()),
                    None => arguments.unknown.push("--policies (with no path)".to_owned()),
                },
                word if word.starts_with("--policies=") => {
                    arguments.policies.extend(word.split_once('=').map(|(_, path)| path.into()))
                }
                word if !word.starts_with('-') && arguments.event.is_none() && arguments.may_name_event(word) => {
                    arguments.event = Some(word.to_owned());
                }
                word => arguments.unknown.push(word.to_owned()),
            }
        }
        Some(arguments)
    }

    /// After an unknown flag, an unknown word is more likely its value.
    fn may_name_event(&self, word: &str) -> bool {
        self.unknown.is_empty() || crate::event::EventKind::named(word).is_some()
    }

    pub fn complaint(&self) -> Option<String> {
        let unknown = self.unknown.join(" ");
        (!unknown.is_empty())
            .then(|| format!("capt-hook ignores `{unknown}` on its hook line. Run `capt-hook doctor`."))
    }
}
