//! What the LLM back ends have in common.

use std::time::Duration;

use super::answer::Answer;
use super::error::JudgeError;
use crate::syntax::judge::{Models, model_mistake};

pub trait Llm {
    /// One try, within `timeout`.
    fn ask(&self, case: &str, timeout: Duration) -> Result<Answer, JudgeError>;
}

/// A back end's own model for each size.
pub struct Sizes<'m> {
    pub small: Option<&'m str>,
    pub medium: Option<&'m str>,
    pub large: Option<&'m str>,
}

/// The id that `model` stands for: a size is looked up in `models` and then in `defaults`.
pub fn model_id(model: &str, models: &Models, defaults: &Sizes) -> Result<String, JudgeError> {
    let id = match model {
        "small" => models.small.as_deref().or(defaults.small),
        "medium" => models.medium.as_deref().or(defaults.medium),
        "large" => models.large.as_deref().or(defaults.large),
        id => Some(id),
    };
    let Some(id) = id else {
        return Err(JudgeError::Final(format!("`[settings.judge]` names no model for the size `{model}`")));
    };
    match model_mistake(id) {
        Some(mistake) => Err(JudgeError::Final(mistake)),
        None => Ok(id.to_owned()),
    }
}
