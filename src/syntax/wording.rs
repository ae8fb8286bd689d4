//! `[[wording]]`.

use schemars::JsonSchema;
use serde::Deserialize;

/// Words by which consent is read. Entries add up.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["language"]))]
pub struct Wording {
    /// The language's code, such as `"de"`.
    pub language: String,
}
