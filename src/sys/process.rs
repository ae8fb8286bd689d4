//! This process and its neighbours.

use std::io;

pub fn parent_id() -> u32 {
    std::os::unix::process::parent_id()
}

/// Whether the error says that the process which was asked about has ended.
pub fn has_ended(error: &io::Error) -> bool {
    error.raw_os_error() == Some(libc::ESRCH)
}
