//! How far back a condition reads.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::history::Window;

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum WindowSize {
    Messages(#[schemars(range(min = 1, max = 4294967295u32))] u32),
    Named(Span),
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Span {
    Turn,
    Session,
}

impl From<Span> for Window {
    fn from(span: Span) -> Self {
        match span {
            Span::Turn => Self::Turn,
            Span::Session => Self::Session,
        }
    }
}
