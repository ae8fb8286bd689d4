//! Claude Code's settings files.

mod change;
mod files;
pub mod refusal;
pub mod validity;
pub mod version;

pub use self::change::silenced;
pub use self::files::{MANAGED_FOLDER, SKILL_COMMAND, environment, layout, obstacles, policies_in_arguments};
