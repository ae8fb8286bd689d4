//! `[[override]]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::condition::Condition;
use super::list::List;

/// Changes loaded hooks without copying them. A policy's override beats a pack's.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["hook"]))]
pub struct Override {
    /// Names or globs of the hooks. A glob never opens a hook that says `confirm = false`.
    pub hook: List<String>,
    /// More conditions that must all hold.
    pub only_if: List<Condition>,
    /// More conditions of which any one cancels the hook.
    pub skip_if: List<Condition>,
    /// More kinds of ticket that lift the block. `[]` removes them all.
    pub tickets: List<String>,
    /// Sets the hook's `confirm`.
    pub confirm: Option<bool>,
    /// Sets the hook's `observe`.
    pub observe: Option<bool>,
    /// Makes a `block`, `ask` or `warn` another of them, with the same message.
    pub effect: Option<Strength>,
}

/// The effects that only give a message.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Strength {
    Block,
    Ask,
    Warn,
}
