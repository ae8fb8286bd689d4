//! Where state lives.

use std::path::PathBuf;

pub use crate::sys::file::create_private_folder as private_dir;

/// Our own folder in the state folder. `hooks/` beside it is shared with the Python capt-hook.
pub const OWN_FOLDER: &str = "capt-hook";

/// `CAPTAIN_HOOK_STATE_DIR`, else `~/.claude/state`.
pub fn state_dir() -> Result<PathBuf, String> {
    let chosen = std::env::var_os("CAPTAIN_HOOK_STATE_DIR").filter(|value| !value.is_empty());
    let chosen = chosen.map_or_else(|| PathBuf::from("~/.claude/state"), PathBuf::from);
    // No shell expands a value that is set in Claude Code's settings.
    match chosen.strip_prefix("~") {
        Ok(below) => std::env::home_dir()
            .filter(|home| home.is_absolute())
            .map(|home| home.join(below))
            .ok_or_else(|| "there is no home folder; set HOME or CAPTAIN_HOOK_STATE_DIR".to_owned()),
        Err(_) => Ok(chosen),
    }
}

/// Twelve random hex digits.
pub fn new_ticket_id() -> Result<String, String> {
    let random = crate::sys::random::number().map_err(|error| format!("the system gave no random number: {error}"))?;
    Ok(format!("{:012x}", random >> 16))
}
