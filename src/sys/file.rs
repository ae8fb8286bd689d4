//! What the standard library cannot say about files in a portable way: modes, owners, identity and mapping.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::Path;

pub use memmap2::Mmap;
use memmap2::MmapOptions;
use rustix::fs::Access;

/// Which file this is, under whatever name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Identity {
    device: u64,
    inode: u64,
}

impl Identity {
    pub fn of(metadata: &Metadata) -> Self {
        Self { device: metadata.dev(), inode: metadata.ino() }
    }
}

/// Differs after any change to the file, even one that keeps its size and sets its time back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Revision {
    identity: Identity,
    size: u64,
    changed_seconds: i64,
    changed_nanoseconds: i64,
}

impl Revision {
    pub fn of(metadata: &Metadata) -> Self {
        Self {
            identity: Identity::of(metadata),
            size: metadata.len(),
            changed_seconds: metadata.ctime(),
            changed_nanoseconds: metadata.ctime_nsec(),
        }
    }
}

/// Opens for reading. Unlike `File::open`, it does not wait for a writer when the path is a pipe.
pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK).open(path)
}

/// Opens without waiting. If the options create the file, it is private, and so are any folders that it lacked.
pub fn open_private(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    let options = options.mode(0o600).custom_flags(libc::O_NONBLOCK);
    match (options.open(path), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == io::ErrorKind::NotFound => {
            create_private_folder(folder)?;
            options.open(path)
        }
        (opened, _) => opened,
    }
}

/// Creates the folder and any missing parents for this user alone. One that exists keeps its mode.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub fn make_private(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o600))
}

/// Replaces a file of our own state in one step, creating its folder. It is private, and not flushed to the disk.
pub fn replace_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = folder_of(path)?;
    create_private_folder(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(bytes)?;
    draft.persist(path)?;
    Ok(())
}

/// Replaces a user's file in one step, creating its folder. It keeps its mode and owner, and is flushed to the disk.
pub fn replace_keeping_access(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = folder_of(path)?;
    fs::create_dir_all(folder)?;
    let old = path.metadata().ok();
    // The umask narrows the mode of a new file.
    let mode = Permissions::from_mode(if old.is_some() { 0o600 } else { 0o666 });
    let mut draft = tempfile::Builder::new().prefix(".capt-hook-").permissions(mode).tempfile_in(folder)?;
    draft.write_all(bytes)?;
    if let Some(old) = old {
        // Only root may give a file away, and root is who would otherwise take it from its owner.
        let _ = fchown(draft.as_file(), Some(old.uid()), Some(old.gid()));
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

fn folder_of(path: &Path) -> io::Result<&Path> {
    path.parent().ok_or_else(|| io::Error::other("it is not a file"))
}

/// Maps the whole of a file that [`replace_private`] wrote. One that another user could have written is refused.
#[allow(unsafe_code)]
pub fn map_private(path: &Path) -> io::Result<Mmap> {
    let file = open_without_waiting(path)?;
    let metadata = file.metadata()?;
    let is_ours = metadata.uid() == rustix::process::geteuid().as_raw();
    let others_may_write = metadata.mode() & 0o022 != 0;
    if !metadata.is_file() || !is_ours || others_may_write {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let length = usize::try_from(metadata.len()).map_err(io::Error::other)?;
    // SAFETY: these files are only ever replaced whole, by a rename. Should another program cut one short meanwhile,
    // the read ends in `SIGBUS`, which the hook answers with a deny.
    unsafe { MmapOptions::new().len(length).populate().map(&file) }
}

pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(buffer, offset)
}

pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}

/// Whether this user may write the file, or make files in the folder.
pub fn is_writable(path: &Path) -> bool {
    rustix::fs::access(path, Access::WRITE_OK).is_ok()
}

/// Whether the path, or the nearest folder above it that exists, is on a file system that machines share.
pub fn is_on_network(path: &Path) -> bool {
    let found = path.ancestors().find_map(|folder| rustix::fs::statfs(folder).ok());
    found.is_some_and(|file_system| is_remote(&file_system))
}

#[cfg(target_os = "linux")]
fn is_remote(file_system: &rustix::fs::StatFs) -> bool {
    // From `linux/magic.h`: NFS, SMB, CIFS, SMB2, the two of AFS, Ceph and 9P.
    const REMOTE: [u32; 8] =
        [0x6969, 0x517b, 0xff53_4d42, 0xfe53_4d42, 0x5346_414f, 0x6b41_4653, 0x00c3_6400, 0x0102_1997];
    REMOTE.contains(&(file_system.f_type as u32))
}

#[cfg(not(target_os = "linux"))]
fn is_remote(file_system: &rustix::fs::StatFs) -> bool {
    file_system.f_flags as u64 & libc::MNT_LOCAL as u64 == 0
}
