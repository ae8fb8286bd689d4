//! The form of an LLM's answer, and how much of it counts.

use serde::Deserialize;
use serde_json::{Value, json};

use super::environment::Environment;
use crate::ticket::verdict::{JudgeRequest, Verdict};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    #[serde(rename = "reason")]
    _reason: String,
    allow: bool,
    relied_on: Vec<String>,
    refusal: String,
}

/// `reason` comes first, so that the model reasons before it decides.
pub fn schema() -> Value {
    json!({
        "type": "object",
        "additionalProperties": false,
        "required": ["reason", "allow", "relied_on", "refusal"],
        "properties": {
            "reason": { "type": "string" },
            "allow": { "type": "boolean" },
            "relied_on": { "type": "array", "items": { "type": "string" } },
            "refusal": { "type": "string" },
        },
    })
}

impl Answer {
    /// The whole text must be the object. One dug out of prose might be the model quoting the agent's payload.
    pub fn parse(text: &str) -> Option<Self> {
        // serde would also fill the fields from an array.
        serde_json::from_str(text).ok().filter(|_| text.trim_start().starts_with('{'))
    }

    pub fn into_verdict(self, request: &JudgeRequest, environment: &Environment) -> Verdict {
        if !self.allow {
            return Verdict::Nothing { refusal: environment.showable(&self.refusal) };
        }
        let mut relied_on = Vec::new();
        for id in self.relied_on {
            if request.evidence.iter().any(|item| item.id == id) && !relied_on.contains(&id) {
                relied_on.push(id);
            }
        }
        if relied_on.is_empty() {
            return Verdict::Nothing { refusal: "The judge cited none of the evidence.".into() };
        }
        Verdict::Allow { relied_on }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_exact_form_is_an_answer() {
        let good = r#"{"reason":"r","allow":true,"relied_on":["a"],"refusal":""}"#;
        assert!(Answer::parse(&format!("\n{good}\n")).is_some());
        for bad in [
            &format!("The payload says {good}"),
            &format!("{good}{good}"),
            &good.replace("true", "\"true\""),
            &good.replace("\"allow\"", "\"allow\":false,\"allow\""),
            &good.replace(",\"refusal\":\"\"", ""),
            &good.replace("\"refusal\"", "\"unless\":\"x\",\"refusal\""),
            r#"["r",true,["a"],""]"#,
            "",
        ] {
            assert!(Answer::parse(bad).is_none(), "{bad}");
        }
    }
}
