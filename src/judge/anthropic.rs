//! The Anthropic Messages API.

use std::time::Duration;

use serde_json::{Value, json};

use super::answer::{self, Answer};
use super::endpoint::{Endpoint, text_at};
use super::environment::{ANTHROPIC_KEY, Environment};
use super::error::JudgeError;
use super::llm::{Llm, Sizes, model_id};
use super::prompt;

const BASE_URL: &str = "https://api.anthropic.com";
const API_VERSION: &str = "2026-10-21";
const MODELS: Sizes =
    Sizes { small: Some("claude-haiku-5-5"), medium: Some("claude-sonnet-5-5"), large: Some("claude-opus-5-5") };
/// Far more than a verdict needs, because thinking counts towards it.
const MAX_TOKENS: u32 = 4096;

pub struct Anthropic {
    endpoint: Endpoint,
    model: String,
}

impl Anthropic {
    pub fn new(model: &str, environment: &Environment) -> Result<Self, JudgeError> {
        let settings = &environment.settings.anthropic;
        let key =
            environment.get(ANTHROPIC_KEY).ok_or_else(|| JudgeError::Final(format!("{ANTHROPIC_KEY} is not set")))?;
        let base_url = environment.get("ANTHROPIC_BASE_URL").or_else(|| settings.base_url.clone());
        let endpoint = Endpoint::new(base_url.as_deref().unwrap_or(BASE_URL), "/v1/messages")?
            .with_header("x-api-key", &key)?
            .with_header("anthropic-version", API_VERSION)?;
        Ok(Self { endpoint, model: model_id(model, &settings.models, &MODELS)? })
    }
}

impl Llm for Anthropic {
    fn ask(&self, case: &str, timeout: Duration) -> Result<Answer, JudgeError> {
        // No `temperature`: current models refuse a request that has one.
        let request = json!({
            "model": self.model,
            "max_tokens": MAX_TOKENS,
            "system": prompt::INSTRUCTIONS,
            "messages": [{ "role": "user", "content": case }],
            "output_config": { "format": { "type": "json_schema", "schema": answer::schema() } },
        });
        let reply = self.endpoint.post(&request, timeout)?;
        match text_at(&reply, "/stop_reason").ok_or_else(JudgeError::malformed)? {
            "end_turn" => Answer::parse(&text_blocks(&reply)).ok_or_else(JudgeError::malformed),
            "schema_enforcement_failed" => Err(JudgeError::malformed()),
            "model_context_window_exceeded" => Err(JudgeError::TooLong),
            reason => Err(JudgeError::Final(format!("the model stopped with `{reason}`"))),
        }
    }
}

/// The reply without its thinking.
fn text_blocks(reply: &Value) -> String {
    let blocks = reply.get("content").and_then(Value::as_array).into_iter().flatten();
    blocks.filter(|block| text_at(block, "/type") == Some("text")).filter_map(|block| text_at(block, "/text")).collect()
}
