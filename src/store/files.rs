//! Where state lives, and how its files are made private.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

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

/// Creates the folder and any missing parents with mode 0700. One that exists keeps its mode.
pub fn private_dir(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Opens the file. If the options create it, it gets mode 0600 and any folders that it lacks.
pub(super) fn open_private(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    // Without the flag, a pipe at that path would hang the hook.
    let options = options.mode(0o600).custom_flags(libc::O_NONBLOCK);
    match (options.open(path), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == io::ErrorKind::NotFound => {
            private_dir(folder)?;
            options.open(path)
        }
        (opened, _) => opened,
    }
}

/// Twelve random hex digits.
pub fn new_ticket_id() -> Result<String, String> {
    let random = getrandom::u64().map_err(|error| format!("the system gave no random number: {error}"))?;
    Ok(format!("{:012x}", random >> 16))
}
