//! Gemini CLI.

pub(super) mod payload;
pub(super) mod reply;
pub mod settings;
pub(super) mod tools;
pub(super) mod transcript;
