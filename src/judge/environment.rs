//! The settings and the environment variables, read together.

use crate::secret::mask_prose;
use crate::syntax::judge::{Backend, JudgeSettings};
use crate::value::text::{clip, printable};

pub const CHOICE: &str = "CAPT_HOOK_JUDGE";
pub const JEV_KEY: &str = "TYPESAFE_API_KEY";
pub const ANTHROPIC_KEY: &str = "ANTHROPIC_API_KEY";
pub const OPENAI_KEY: &str = "OPENAI_API_KEY";

const PROVIDERS: [&str; 11] = [
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_VERTEX",
    "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_MANTLE",
    "CLAUDE_CODE_USE_ANTHROPIC_AWS",
    "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD",
    "CLAUDE_CODE_USE_GATEWAY",
    "CLAUDE_CODE_USE_GATEWAY_AUTH",
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_CUSTOM_HEADERS",
    "ANTHROPIC_UNIX_SOCKET",
];
const MODEL_NAMES: [&str; 3] =
    ["ANTHROPIC_DEFAULT_HAIKU_MODEL", "ANTHROPIC_DEFAULT_SONNET_MODEL", "ANTHROPIC_DEFAULT_OPUS_MODEL"];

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

    /// `None` when the variable that chooses one is misspelt.
    pub fn backend(&self) -> Option<Backend> {
        match self.get(CHOICE).map(|choice| choice.to_ascii_lowercase()).as_deref() {
            Some("anthropic") => Some(Backend::Anthropic),
            Some("openai") => Some(Backend::OpenAi),
            Some("claude") => Some(Backend::Claude),
            Some("off") => Some(Backend::Off),
            Some(_) => None,
            None => Some(self.settings.backend.unwrap_or_else(|| self.default_backend())),
        }
    }

    /// Only the client knows how to follow its own set-up, whatever key lies around.
    fn default_backend(&self) -> Backend {
        let has_own_models = MODEL_NAMES.iter().any(|name| self.get(name).is_some());
        if self.get(ANTHROPIC_KEY).is_none() || self.has_own_provider() || has_own_models {
            Backend::Claude
        } else {
            Backend::Anthropic
        }
    }

    /// Whether the client is set to reach its models through a cloud account or a gateway.
    pub fn has_own_provider(&self) -> bool {
        let is_on = |value: String| !matches!(value.to_ascii_lowercase().as_str(), "0" | "false" | "no" | "off");
        PROVIDERS.iter().any(|name| self.get(name).is_some_and(is_on))
    }

    /// For prompts as well as messages: a key that turns up in a transcript must not travel to another service.
    pub fn without_keys(&self, text: &str) -> String {
        let names = [JEV_KEY, ANTHROPIC_KEY, OPENAI_KEY].into_iter().chain(CLAUDE_TOKENS);
        let names = names.chain(self.settings.openai.api_key_env.as_deref());
        let mut keys: Vec<_> = names.filter_map(|name| self.get(name)).collect();
        keys.retain(|key| key.len() >= SHORTEST_SECRET);
        // One key may be the start of another.
        keys.sort_by_key(|key| std::cmp::Reverse(key.len()));
        let mut text = text.to_owned();
        for key in keys {
            text = text.replace(&key, "(key hidden)");
        }
        text
    }

    /// A service's words as one short line. Keys go first, or the cut could leave half of one behind.
    pub fn showable(&self, text: &str) -> String {
        let line = self.without_keys(&mask_prose(text)).split_whitespace().collect::<Vec<_>>().join(" ");
        printable(&clip(&line, LONGEST_MESSAGE)).into_owned()
    }
}
