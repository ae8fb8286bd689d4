//! The settings and the environment variables, read together.

use crate::syntax::judge::{Backend, JudgeSettings};
use crate::value::text::{clip, printable};

pub const CHOICE: &str = "CAPT_HOOK_JUDGE";
pub const JEV_KEY: &str = "TYPESAFE_API_KEY";
pub const ANTHROPIC_KEY: &str = "ANTHROPIC_API_KEY";
pub const OPENAI_KEY: &str = "OPENAI_API_KEY";

/// Secrets that only the `claude` program reads, and might print.
const CLAUDE_TOKENS: [&str; 2] = ["ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"];

/// Anything shorter is a local server's placeholder, such as `ollama`, and hiding it would garble ordinary words.
const SHORTEST_SECRET: usize = 8;

const LONGEST_MESSAGE: usize = 400;

pub struct Environment<'a> {
    pub settings: &'a JudgeSettings,
    pub raw: &'a dyn Fn(&str) -> Option<String>,
}

impl<'a> Environment<'a> {
    pub fn new(settings: &'a JudgeSettings, raw: &'a dyn Fn(&str) -> Option<String>) -> Self {
        Self { settings, raw }
    }

    /// The trimmed value. A blank variable counts as not set.
    pub fn get(&self, name: &str) -> Option<String> {
        (self.raw)(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    /// A misspelt choice is an error, since a guess could send the user's words to a service they meant to avoid.
    pub fn backend(&self) -> Result<Backend, String> {
        match self.get(CHOICE).map(|choice| choice.to_ascii_lowercase()).as_deref() {
            Some("anthropic") => Ok(Backend::Anthropic),
            Some("openai") => Ok(Backend::OpenAi),
            Some("claude") => Ok(Backend::Claude),
            Some("off") => Ok(Backend::Off),
            Some(_) => Err(format!("{CHOICE} must be anthropic, openai, claude or off")),
            None => Ok(self.settings.backend.unwrap_or_else(|| match self.get(ANTHROPIC_KEY) {
                Some(_) => Backend::Anthropic,
                None => Backend::Claude,
            })),
        }
    }

    /// For prompts as well as messages: a key that turns up in a transcript must not travel to another service.
    pub fn without_keys(&self, text: &str) -> String {
        let names = [JEV_KEY, ANTHROPIC_KEY, OPENAI_KEY].into_iter().chain(CLAUDE_TOKENS);
        let names = names.chain(self.settings.openai.api_key_env.as_deref());
        let mut keys: Vec<_> = names.filter_map(|name| self.get(name)).collect();
        keys.retain(|key| key.len() >= SHORTEST_SECRET);
        // One key may be the start of another.
        keys.sort_by_key(|key| std::cmp::Reverse(key.len()));
        keys.iter().fold(text.to_owned(), |text, key| text.replace(key, "(key hidden)"))
    }

    /// A service's words as one short line. Keys go first, or the cut could leave half of one behind.
    pub fn showable(&self, text: &str) -> String {
        let line = self.without_keys(text).split_whitespace().collect::<Vec<_>>().join(" ");
        printable(&clip(&line, LONGEST_MESSAGE)).into_owned()
    }
}
