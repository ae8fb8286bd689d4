//! The `[settings.judge]` table.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

/// Which services answer a `decide` condition. Keys are never written here: they come from the environment.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct JudgeSettings {
    /// The LLM that decides what Jev does not settle. By default it is `anthropic` when `ANTHROPIC_API_KEY` is set
    /// and Claude Code has no cloud provider or gateway, and `claude` otherwise. `CAPT_HOOK_JUDGE` overrides this key.
    pub backend: Option<Backend>,
    /// TypeSafe Jev, which answers first when `TYPESAFE_API_KEY` is set.
    pub jev: JevSettings,
    /// The Anthropic Messages API.
    pub anthropic: AnthropicSettings,
    /// An OpenAI-compatible server, such as Ollama or llama.cpp.
    pub openai: OpenAiSettings,
    /// The `claude` program.
    pub claude: ClaudeSettings,
}

/// The LLM behind the judge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    /// The Anthropic Messages API, with `ANTHROPIC_API_KEY`.
    Anthropic,
    /// An OpenAI-compatible server.
    OpenAi,
    /// `claude -p`, signed in as you are.
    Claude,
    /// No judge at all, Jev included: `decide` gives no verdict and sends nothing.
    Off,
}

/// How to reach TypeSafe Jev.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct JevSettings {
    /// `false` sends nothing to Jev, even when `TYPESAFE_API_KEY` is set. Beside a cloud provider or a gateway,
    /// only `true` sends anything.
    pub enabled: Option<bool>,
    /// The service's address, `https://api.typesafe.ai` by default. `TYPESAFE_BASE_URL` overrides this key.
    pub base_url: Option<String>,
    /// The model id, `jev-1.13.0` by default.
    pub model: Option<String>,
}

/// How to reach the Anthropic Messages API.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AnthropicSettings {
    /// The service's address, `https://api.anthropic.com` by default. `ANTHROPIC_BASE_URL` overrides this key.
    pub base_url: Option<String>,
    /// Model ids by size: `claude-haiku-5-5`, `claude-sonnet-5-5` and `claude-opus-5-5` by default.
    pub models: Models,
}

/// How to reach an OpenAI-compatible server.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct OpenAiSettings {
    /// The address that `/chat/completions` is added to, such as `http://localhost:11434/v1`. When it is not set,
    /// `OPENAI_BASE_URL` is read. There is no default.
    pub base_url: Option<String>,
    /// The environment variable that holds this server's key. When it is not set, `OPENAI_API_KEY` is sent only to
    /// its own server, which is `OPENAI_BASE_URL` or else `https://api.openai.com`. Any other server gets no key.
    pub api_key_env: Option<String>,
    /// The model id for every size that `models` leaves out, such as `qwen3:4b`.
    pub model: Option<String>,
    /// Model ids by size.
    pub models: Models,
    /// From 0 to 2. The server's own by default.
    #[schemars(range(min = 0, max = 2))]
    pub temperature: Option<f64>,
    /// The most tokens in a reply. The server's own by default.
    #[schemars(range(min = 1))]
    pub max_tokens: Option<u32>,
}

/// How to run `claude -p`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ClaudeSettings {
    /// The program's name or absolute path, `claude` by default.
    pub program: Option<String>,
    /// Model names by size: `haiku`, `sonnet` and `opus` by default.
    pub models: Models,
}

/// The model that each size in `decide.model` stands for.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Models {
    /// The model for `model = "small"`, which is the default size.
    pub small: Option<String>,
    /// The model for `model = "medium"`.
    pub medium: Option<String>,
    /// The model for `model = "large"`.
    pub large: Option<String>,
}

impl Models {
    fn or(self, other: Self) -> Self {
        Self {
            small: self.small.or(other.small),
            medium: self.medium.or(other.medium),
            large: self.large.or(other.large),
        }
    }
}

impl JudgeSettings {
    /// Fills each key that is not set from `other`.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self {
            backend: self.backend.or(other.backend),
            jev: JevSettings {
                enabled: self.jev.enabled.or(other.jev.enabled),
                base_url: self.jev.base_url.or(other.jev.base_url),
                model: self.jev.model.or(other.jev.model),
            },
            anthropic: AnthropicSettings {
                base_url: self.anthropic.base_url.or(other.anthropic.base_url),
                models: self.anthropic.models.or(other.anthropic.models),
            },
            openai: OpenAiSettings {
                base_url: self.openai.base_url.or(other.openai.base_url),
                api_key_env: self.openai.api_key_env.or(other.openai.api_key_env),
                model: self.openai.model.or(other.openai.model),
                models: self.openai.models.or(other.openai.models),
                temperature: self.openai.temperature.or(other.openai.temperature),
                max_tokens: self.openai.max_tokens.or(other.openai.max_tokens),
            },
            claude: ClaudeSettings {
                program: self.claude.program.or(other.claude.program),
                models: self.claude.models.or(other.claude.models),
            },
        }
    }

    /// Each mistake, as a JSON pointer into this table and a message.
    pub fn validate(&self) -> Vec<(String, String)> {
        let mut mistakes = Vec::new();
        let mut check = |pointer: &str, value: &Option<String>, mistake_in: fn(&str) -> Option<String>| {
            mistakes.extend(value.as_deref().and_then(mistake_in).map(|message| (pointer.to_owned(), message)));
        };
        let base_url = |url: &str| parse_base_url(url).err();
        check("/jev/base_url", &self.jev.base_url, base_url);
        check("/jev/model", &self.jev.model, model_mistake);
        check("/anthropic/base_url", &self.anthropic.base_url, base_url);
        check("/openai/base_url", &self.openai.base_url, base_url);
        check("/openai/api_key_env", &self.openai.api_key_env, variable_mistake);
        check("/openai/model", &self.openai.model, model_mistake);
        check("/claude/program", &self.claude.program, program_mistake);
        let tables =
            [("anthropic", &self.anthropic.models), ("openai", &self.openai.models), ("claude", &self.claude.models)];
        for (backend, models) in tables {
            for (size, model) in [("small", &models.small), ("medium", &models.medium), ("large", &models.large)] {
                check(&format!("/{backend}/models/{size}"), model, model_mistake);
            }
        }
        mistakes
    }
}

/// The message never repeats the text, which may hold a secret.
pub fn parse_base_url(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or("a base URL starts with `https://` or `http://` and names a host")?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err("a base URL holds no user name or password; keys come from the environment".into());
    }
    Ok(url)
}

/// What is wrong with a model id, or with the value of `decide.model`.
pub fn model_mistake(model: &str) -> Option<String> {
    let unusable = model.trim().is_empty() || model.starts_with('-') || model.contains(char::is_control);
    unusable.then(|| "a model id is one line that is not empty and does not start with `-`".into())
}

fn program_mistake(program: &str) -> Option<String> {
    let usable = program.starts_with('/') || !(program.is_empty() || program.contains('/'));
    (!usable).then(|| "give a program's name, or its absolute path".into())
}

fn variable_mistake(name: &str) -> Option<String> {
    let usable = !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    (!usable).then(|| "give the name of an environment variable, such as `MY_SERVER_KEY`, and not the key".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(text: &str) -> JudgeSettings {
        toml::from_str(text).unwrap()
    }

    #[test]
    fn unset_keys_are_filled_one_by_one() {
        let first = settings("backend = 'openai'\nopenai.models.small = 'a'");
        let second = settings("backend = 'off'\njev.enabled = false\nopenai.models = { small = 'b', large = 'c' }");
        let both = settings("backend = 'openai'\njev.enabled = false\nopenai.models = { small = 'a', large = 'c' }");
        assert_eq!(first.or(second), both);
    }

    #[test]
    fn every_mistake_is_reported_with_its_pointer() {
        let wrong = settings(
            "jev.base_url = 'localhost:8080'
             anthropic.base_url = 'https://me:secret@example.com'
             openai = { base_url = 'http://localhost:11434/v1', api_key_env = 'sk-secret', model = 'qwen3:4b' }
             claude.models.large = '--help'",
        );
        let (pointers, messages): (Vec<_>, Vec<_>) = wrong.validate().into_iter().unzip();
        assert_eq!(pointers, ["/jev/base_url", "/anthropic/base_url", "/openai/api_key_env", "/claude/models/large"]);
        assert!(!messages.concat().contains("secret"));
    }

    #[test]
    fn a_key_cannot_be_written_in_a_policy() {
        assert!(toml::from_str::<JudgeSettings>("anthropic.api_key = 'x'").is_err());
    }

    #[test]
    fn settings_survive_the_cache() {
        let written = settings("backend = 'claude'\nclaude.models.medium = 'opus'");
        assert_eq!(postcard::from_bytes::<JudgeSettings>(&postcard::to_stdvec(&written).unwrap()).unwrap(), written);
    }
}
