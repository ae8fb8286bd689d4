//! Random numbers from the kernel.

use std::io;

/// The `getrandom` crate would go through `/dev` in a static binary, which is slower and fails in some sandboxes.
#[allow(unsafe_code)]
pub fn number() -> io::Result<u64> {
    let mut bytes = [0; 8];
    // SAFETY: the pointer and the length are those of `bytes`.
    match unsafe { libc::getentropy(bytes.as_mut_ptr().cast(), bytes.len()) } {
        0 => Ok(u64::from_ne_bytes(bytes)),
        _ => Err(io::Error::last_os_error()),
    }
}
