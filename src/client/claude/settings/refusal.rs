//! Why a change of the settings was refused, kept until the user can be told: Claude Code shows nothing of a reply to
//! `ConfigChange`.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_128;

use crate::store::OWN_FOLDER;
use crate::sys::file::create_private_folder;

/// The refusal holds whether or not this succeeds.
pub fn keep(state: &Path, session: &str, reason: &str) {
    if create_private_folder(&folder(state)).is_ok() {
        let _ = std::fs::write(file(state, session), reason);
    }
}

pub fn take(state: &Path, session: &str) -> Option<String> {
    let file = file(state, session);
    let reason = std::fs::read_to_string(&file).ok()?;
    // Of two hook lines, the one that removes it tells.
    std::fs::remove_file(&file).ok()?;
    Some(reason)
}

fn folder(state: &Path) -> PathBuf {
    state.join(OWN_FOLDER).join("refusals")
}

fn file(state: &Path, session: &str) -> PathBuf {
    folder(state).join(format!("{:032x}", xxh3_128(session.as_bytes())))
}
