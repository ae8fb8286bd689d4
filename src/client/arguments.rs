//! The hook's command line. It is read by hand: clap costs a fifth of an ordinary event, and exits with 2 on a flag that
//! it does not know, which clients take as a block of every tool.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::event::Client;

#[derive(Debug, Default, PartialEq)]
pub struct Arguments {
    pub event: Option<String>,
    pub policies: Vec<PathBuf>,
    pub client: Client,
    /// The client started the line without its `args`.
    pub were_dropped: bool,
    unknown: Vec<String>,
}

impl Arguments {
    pub fn new(event: Option<String>, policies: Vec<PathBuf>, client: Client) -> Self {
        Self { event, policies, client, ..Self::default() }
    }

    pub fn dropped() -> Self {
        Self { were_dropped: true, ..Self::default() }
    }

    /// `None` unless the words after the program's name are a `run` that does not ask for help.
    pub fn parse(mut words: impl Iterator<Item = OsString>) -> Option<Self> {
        if words.next()? != "run" {
            return None;
        }
        let mut arguments = Self::default();
        while let Some(word) = words.next() {
            let word = word.to_string_lossy();
            let (flag, attached) = match word.split_once('=') {
                Some((flag, value)) => (flag, Some(OsString::from(value))),
                None => (&*word, None),
            };
            match flag {
                "-h" | "--help" => return None,
                "--policies" => match attached.or_else(|| words.next()) {
                    Some(path) => arguments.policies.push(path.into()),
                    None => arguments.unknown.push("--policies (with no path)".to_owned()),
                },
                "--client" => {
                    let name = attached.or_else(|| words.next()).unwrap_or_default();
                    match name.to_str().and_then(Client::named) {
                        Some(client) => arguments.client = client,
                        None => arguments.unknown.push(format!("--client {}", name.display())),
                    }
                }
                _ if arguments.may_name_event(&word) => arguments.event = Some(word.into_owned()),
                _ => arguments.unknown.push(word.into_owned()),
            }
        }
        Some(arguments)
    }

    /// After an unknown flag, an unknown word is more likely its value.
    fn may_name_event(&self, word: &str) -> bool {
        let is_free = !word.is_empty() && !word.starts_with('-') && self.event.is_none();
        is_free && (self.unknown.is_empty() || self.client.event_kind(word).is_some())
    }

    pub fn complaint(&self) -> Option<String> {
        let unknown = self.unknown.join(" ");
        (!self.unknown.is_empty())
            .then(|| format!("capt-hook ignores `{unknown}` on its hook line. Run `capt-hook doctor`."))
    }
}
