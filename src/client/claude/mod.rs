//! Claude Code.

pub mod record;
pub mod settings;
pub mod tasks;
pub mod transcript;
