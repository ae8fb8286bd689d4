//! Replacing a file in one step.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

const MOST_LINKS: usize = 40;

/// A rename needs no permission on the file itself, so it would go straight past its owner's wish.
pub fn refuse_read_only(path: &Path) -> io::Result<()> {
    match path.metadata() {
        Ok(found) if found.permissions().readonly() => Err(io::Error::other("it is read-only")),
        _ => Ok(()),
    }
}

/// A reader sees the old text or the new. A symbolic link stays one, and the file keeps its mode and owner.
pub fn atomically(path: &Path, text: &str) -> io::Result<()> {
    let target = follow_links(path)?;
    let folder = target.parent().ok_or_else(|| io::Error::other("it is not a file"))?;
    fs::create_dir_all(folder)?;
    let old = target.metadata().ok();
    // The umask narrows the mode of a new file.
    let mode = Permissions::from_mode(if old.is_some() { 0o600 } else { 0o666 });
    let mut draft = tempfile::Builder::new().prefix(".capt-hook-").permissions(mode).tempfile_in(folder)?;
    draft.write_all(text.as_bytes())?;
    if let Some(old) = old {
        // Only root may give a file away, and root is who would otherwise take it from its owner.
        let _ = fchown(draft.as_file(), Some(old.uid()), Some(old.gid()));
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(())
}

/// Unlike `canonicalize`, this also follows a link to a file that is not there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}
