//! OpenAI-compatible chat completions, as served by Ollama, llama.cpp and others.

use std::time::Duration;

use serde_json::{Value, json};

use super::answer::{self, Answer};
use super::endpoint::{Endpoint, text_at};
use super::environment::{Environment, OPENAI_KEY};
use super::error::{JudgeError, MALFORMED};
use super::llm::{Llm, Sizes, model_id};
use super::prompt;
use crate::syntax::judge::parse_base_url;

const BASE_URL_VARIABLE: &str = "OPENAI_BASE_URL";

/// No server cuts a prompt to fewer tokens than this, so a lower count is not a sign of a cut.
const SMALLEST_CONTEXT: u64 = 1024;
/// Prose and JSON run to about four bytes a token.
const MOST_BYTES_PER_TOKEN: u64 = 6;

pub struct OpenAi {
    endpoint: Endpoint,
    model: String,
    temperature: Option<f64>,
    max_tokens: Option<u32>,
}

impl OpenAi {
    pub fn new(model: &str, environment: &Environment) -> Result<Self, JudgeError> {
        let settings = &environment.settings.openai;
        // The setting wins, because the variable is often there for another tool, and may name a hosted service.
        let base_url = settings.base_url.clone().or_else(|| environment.get(BASE_URL_VARIABLE)).ok_or_else(|| {
            JudgeError::Final(format!("set `openai.base_url` in `[settings.judge]`, or {BASE_URL_VARIABLE}"))
        })?;
        let mut endpoint = Endpoint::new(&base_url, "/chat/completions")?;
        if let Some(key) = key_for(&base_url, environment)? {
            endpoint = endpoint.with_header("authorization", &format!("Bearer {key}"))?;
        }
        let any_size = settings.model.as_deref();
        let model = model_id(model, &settings.models, &Sizes { small: any_size, medium: any_size, large: any_size })?;
        Ok(Self { endpoint, model, temperature: settings.temperature, max_tokens: settings.max_tokens })
    }
}

/// `OPENAI_API_KEY` belongs to one service, and any number of others speak this protocol.
fn key_for(base_url: &str, environment: &Environment) -> Result<Option<String>, JudgeError> {
    if let Some(name) = &environment.settings.openai.api_key_env {
        let missing = || JudgeError::Final("the variable that `openai.api_key_env` names is not set".into());
        return environment.get(name).map(Some).ok_or_else(missing);
    }
    let owner = environment.get(BASE_URL_VARIABLE).unwrap_or_else(|| "https://api.openai.com".into());
    let origin = |url: &str| parse_base_url(url).ok().map(|url| url.origin());
    Ok(environment.get(OPENAI_KEY).filter(|_| origin(base_url) == origin(&owner)))
}

impl Llm for OpenAi {
    fn ask(&self, case: &str, timeout: Duration) -> Result<Answer, JudgeError> {
        let mut request = json!({
            "model": self.model,
            "messages": [{ "role": "system", "content": prompt::INSTRUCTIONS }, { "role": "user", "content": case }],
            "response_format": {
                "type": "json_schema",
                "json_schema": { "name": "verdict", "strict": true, "schema": answer::schema() },
            },
        });
        // Hosted reasoning models refuse both, so neither is sent unasked.
        if let Some(fields) = request.as_object_mut() {
            fields.extend(self.temperature.map(|temperature| ("temperature".into(), temperature.into())));
            fields.extend(self.max_tokens.map(|most| ("max_tokens".into(), most.into())));
        }
        let reply = self.endpoint.post(&request, timeout)?;
        if was_cut(&reply, case) {
            return Err(JudgeError::TooLong);
        }
        if text_at(&reply, "/choices/0/message/refusal").is_some_and(|refusal| !refusal.is_empty()) {
            return Err(JudgeError::Final("the model declined to answer".into()));
        }
        let malformed = || JudgeError::Final(MALFORMED.into());
        match text_at(&reply, "/choices/0/finish_reason").ok_or_else(malformed)? {
            "stop" => text_at(&reply, "/choices/0/message/content").and_then(Answer::parse).ok_or_else(malformed),
            reason => Err(JudgeError::Final(format!("the model stopped with `{reason}`"))),
        }
    }
}

/// Ollama silently drops what does not fit its context, and the dropped part may hold a take-back.
/// The only trace is a token count too low for what was sent.
fn was_cut(reply: &Value, case: &str) -> bool {
    let sent = (prompt::INSTRUCTIONS.len() + case.len()) as u64;
    let counted = reply.pointer("/usage/prompt_tokens").and_then(Value::as_u64);
    counted.is_some_and(|tokens| (SMALLEST_CONTEXT..sent / MOST_BYTES_PER_TOKEN).contains(&tokens))
}
