//! What goes to the judge, and what comes back.

use std::time::Duration;

use super::action::{Action, Evidence};

/// One question for the judge: does any of this evidence permit this action?
#[derive(Debug, Clone, PartialEq)]
pub struct JudgeRequest {
    pub rules: String,
    pub action: Action,
    /// Oldest first. Quotes keep their `<pasted_content>` tags.
    pub evidence: Vec<Evidence>,
    /// Background for the LLM: a title, and text that is not trusted.
    pub contexts: Vec<(String, String)>,
    pub llm: bool,
    /// `small`, `medium`, `large` or a model id.
    pub model: String,
    pub deadline: Duration,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub enum Verdict {
    /// At least one id, and only ids of the hearing's evidence.
    Allow { relied_on: Vec<String> },
    /// The judge's sentence for the user, which may be empty.
    Nothing { refusal: String },
}
