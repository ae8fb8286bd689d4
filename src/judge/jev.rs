//! TypeSafe Jev, which picks the one item that permits the action and says how likely that is.

use std::time::Duration;

use serde_json::{Map, Value, json};

use super::endpoint::{Endpoint, text_at};
use super::environment::{Environment, JEV_KEY};
use super::error::JudgeError;
use super::prompt::{self, Detail};
use super::retry::{self, Deadline};
use crate::ticket::verdict::JudgeRequest;

const BASE_URL: &str = "https://api.typesafe.ai";
/// Pinned, because the threshold means something only for a known model.
const MODEL: &str = "jev-1.13.0";
const SETTLES_AT: f64 = 0.8;
const NONE: &str = "none";

const LONGEST_TIME: Duration = Duration::from_secs(5);
/// Jev takes 255 options, and one is `none`.
const MOST_ITEMS: usize = 254;
const LONGEST_STATE: usize = 64_000;

pub fn key(environment: &Environment) -> Result<String, JudgeError> {
    match environment.settings.jev.enabled {
        Some(false) => return Err(JudgeError::Final("turned off in `[settings.judge]`".into())),
        None if environment.has_own_provider() => {
            return Err(JudgeError::Final("it needs `jev.enabled = true` beside a cloud provider or a gateway".into()));
        }
        _ => {}
    }
    environment.get(JEV_KEY).ok_or_else(|| JudgeError::Final(format!("{JEV_KEY} is not set")))
}

/// The id of the item that Jev settles on, if there is one.
pub fn settle(request: &JudgeRequest, environment: &Environment, time: Duration) -> Result<Option<String>, JudgeError> {
    let deadline = Deadline::starting_now(time.min(LONGEST_TIME));
    let settings = &environment.settings.jev;
    let authorization = format!("Bearer {}", key(environment)?);
    let base_url = environment.get("TYPESAFE_BASE_URL").or_else(|| settings.base_url.clone());
    let endpoint = Endpoint::new(base_url.as_deref().unwrap_or(BASE_URL), "/v1/systemone")?
        .with_header("authorization", &authorization)?;

    // Dropping items to make them fit could drop a take-back.
    let state = environment.without_keys(&prompt::case(request, Detail::ForJev));
    if request.evidence.len() > MOST_ITEMS || state.chars().count() >= LONGEST_STATE {
        return Err(JudgeError::TooLong);
    }
    // The model leans towards the first option, so that one is the refusal.
    let mut criteria = Map::from_iter([(NONE.to_owned(), json!(prompt::JEV_NONE))]);
    for item in &request.evidence {
        criteria.entry(&item.id).or_insert(Value::Null);
    }
    let body = json!({
        "model": settings.model.as_deref().unwrap_or(MODEL),
        "state": state,
        "questions": { "permits": { "type": "choice", "instructions": prompt::JEV_QUESTION, "criteria": criteria } },
    });

    let reply = retry::JEV.run(&deadline, |timeout| endpoint.post(&body, timeout))?;
    let malformed = |cause: &str| JudgeError::Final(format!("the reply {cause}"));
    let choice = text_at(&reply, "/answers/permits/choice").ok_or_else(|| malformed("holds no answer"))?;
    if !criteria.contains_key(choice) {
        return Err(malformed("picks an item that was not offered"));
    }
    if choice == NONE {
        return Ok(None);
    }
    let probability = reply
        .pointer("/answers/permits/probabilities")
        .and_then(|probabilities| probabilities.get(choice)?.as_f64())
        .filter(|probability| (0.0..=1.0).contains(probability))
        .ok_or_else(|| malformed("gives its choice no probability"))?;
    Ok((probability >= SETTLES_AT).then(|| choice.to_owned()))
}
