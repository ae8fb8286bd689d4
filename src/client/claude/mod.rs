//! Claude Code.

pub(super) mod payload;
pub mod record;
pub(super) mod reply;
pub mod settings;
pub mod tasks;
pub mod transcript;
pub mod version;
