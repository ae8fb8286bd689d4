//! Claude Code.

pub mod notices;
pub(super) mod payload;
pub mod record;
pub(super) mod replay;
pub(super) mod reply;
pub mod settings;
pub mod tasks;
pub mod transcript;
