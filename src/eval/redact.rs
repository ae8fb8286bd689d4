//! The `redact` effect.

use serde_json::Value;

use super::Evaluator;
use crate::secret::mask_value;

pub struct Redaction {
    /// The tool's response, in its own shape.
    pub output: Value,
    /// What the agent is told.
    pub note: String,
}

impl Evaluator<'_> {
    /// `None` when the tool's response holds no secret.
    pub(super) fn redaction(&self) -> Result<Option<Redaction>, String> {
        let Some(response) = self.event.payload.get("tool_response") else { return Ok(None) };
        let mut output = response.clone();
        mask_value(&mut output);
        Ok((output != *response).then(|| Redaction { output, note: "Secrets in this output were masked.".to_owned() }))
    }
}
