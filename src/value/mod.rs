//! Naming and spelling values: pointers, templates, durations and JSON.

pub mod duration;
pub mod json;
pub mod list;
pub mod pointer;
pub mod template;
pub mod text;

/// Something read from the world. `Ok(None)` is merely absent; `Err` is "could not tell", with its cause.
pub type Fact = Result<Option<serde_json::Value>, String>;
