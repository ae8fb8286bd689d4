//! OpenCode, which has no command hooks: `plugin.js` starts the hook and carries out its reply.

pub(super) mod payload;
pub(super) mod reply;
pub mod settings;
pub(super) mod tools;
pub(super) mod transcript;
