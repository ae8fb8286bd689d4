//! `[[tool]]`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Which files a tool opens.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["name"]))]
pub struct Tool {
    /// The tool's name.
    pub name: String,
}
