//! Posting JSON to a model's HTTP API, and sorting its failures.

use std::time::Duration;

use chrono::{DateTime, Utc};
use reqwest::header::{HeaderMap, HeaderValue};
use serde_json::Value;
use url::Url;

use super::error::JudgeError;
use crate::host::http::{self, HttpError, Reply};
use crate::syntax::judge::parse_base_url;
use crate::value::json::parse_leniently;

/// How Jev, the Messages API, OpenAI, llama.cpp and others say that a prompt does not fit, in lower case.
const OVERFLOW_MARKS: [&str; 6] = [
    "max_tokens_exceeded",
    "prompt is too long",
    "context_length_exceeded",
    "exceed_context_size_error",
    "maximum context length",
    "context window",
];

pub struct Endpoint {
    url: Url,
    headers: HeaderMap,
}

impl Endpoint {
    pub fn new(base_url: &str, path: &str) -> Result<Self, JudgeError> {
        let mut url = parse_base_url(base_url).map_err(JudgeError::Final)?;
        url.set_path(&format!("{}{path}", url.path().trim_end_matches('/')));
        Ok(Self { url, headers: HeaderMap::new() })
    }

    pub fn with_header(mut self, name: &'static str, value: &str) -> Result<Self, JudgeError> {
        let unusable = |_| JudgeError::Final("the key holds a character that cannot be sent".into());
        let mut value = HeaderValue::from_str(value).map_err(unusable)?;
        value.set_sensitive(true);
        self.headers.insert(name, value);
        Ok(self)
    }

    /// The body of a successful reply. One that is not JSON comes back as null, which holds no answer.
    pub fn post(&self, request: &Value, timeout: Duration) -> Result<Value, JudgeError> {
        let reply =
            http::send(&self.url, timeout, |client, url| client.post(url).headers(self.headers.clone()).json(request));
        let reply = reply.map_err(|error| match error {
            HttpError::TimedOut => JudgeError::TimedOut,
            HttpError::Lost(_) => JudgeError::Transient { cause: error.to_string(), wait: None },
            _ => JudgeError::Final(error.to_string()),
        })?;
        let body = parse_leniently(reply.body.as_bytes()).unwrap_or_default();
        if (200..300).contains(&reply.status) { Ok(body) } else { Err(error_of(&reply, &body)) }
    }
}

pub fn says_too_long(message: &str) -> bool {
    let message = message.to_ascii_lowercase();
    OVERFLOW_MARKS.iter().any(|mark| message.contains(mark))
}

pub fn text_at<'a>(body: &'a Value, pointer: &str) -> Option<&'a str> {
    body.pointer(pointer)?.as_str()
}

fn error_of(reply: &Reply, body: &Value) -> JudgeError {
    let status = reply.status;
    let message = ["/error/message", "/error", "/message", "/detail"].iter().find_map(|at| text_at(body, at));
    let cause = message.map_or_else(|| format!("HTTP {status}"), |message| format!("HTTP {status}, {message}"));
    match status {
        300..=399 => JudgeError::Final(format!("HTTP {status}, a redirect, which is never followed")),
        // The service's own message is left out, because some quote part of the key.
        401 => JudgeError::Final("HTTP 401, the key was not accepted".into()),
        408 | 429 | 500.. => JudgeError::Transient { cause, wait: asked_wait(&reply.headers, Utc::now()) },
        413 => JudgeError::TooLong,
        _ if says_too_long(&reply.body) => JudgeError::TooLong,
        _ => JudgeError::Final(cause),
    }
}

fn asked_wait(headers: &HeaderMap, now: DateTime<Utc>) -> Option<Duration> {
    let text = |name: &str| headers.get(name)?.to_str().ok();
    let number = |name: &str| text(name)?.parse::<f64>().ok().filter(|number| *number >= 0.0);
    match number("retry-after-ms").map(|milliseconds| milliseconds / 1000.0).or_else(|| number("retry-after")) {
        Some(seconds) => Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        None => {
            let date = DateTime::parse_from_rfc2822(text("retry-after")?).ok()?;
            Some((date.to_utc() - now).to_std().unwrap_or_default())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait(pairs: &[(&str, &str)]) -> Option<Duration> {
        let headers = pairs.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        asked_wait(&headers, "2026-03-02T10:00:00Z".parse().unwrap())
    }

    #[test]
    fn reads_every_form_of_retry_after() {
        assert_eq!(wait(&[("retry-after", "2"), ("retry-after-ms", "250")]), Some(Duration::from_millis(250)));
        assert_eq!(wait(&[("retry-after", "1.5")]), Some(Duration::from_millis(1500)));
        assert_eq!(wait(&[("retry-after", "Mon, 02 Mar 2026 10:00:07 GMT")]), Some(Duration::from_secs(7)));
        assert_eq!(wait(&[("retry-after", "1e400")]), Some(Duration::MAX));
        for nonsense in ["-1", "NaN", "soon"] {
            assert_eq!(wait(&[("retry-after", nonsense)]), None);
        }
    }

    #[test]
    fn the_path_goes_after_the_base_and_before_its_query() {
        let endpoint = Endpoint::new("https://example.com/llm/?version=2", "/chat/completions").unwrap();
        assert_eq!(endpoint.url.as_str(), "https://example.com/llm/chat/completions?version=2");
    }
}
