//! Ending the process with exactly one answer, even from a crash or the watchdog's alarm.
//!
//! A handler may interrupt any thread at any point, so all that it reaches here is atomics, `kill`, `write`, `sleep`
//! and `_exit`. The watchdog is an alarm because a thread would add a tenth to the cost of an ordinary event.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::io::{Error, ErrorKind};
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};
use std::time::Duration;

use super::program;

/// All that the process leaves behind.
#[derive(Default)]
pub struct Exit {
    pub stdout: String,
    pub stderr: String,
    pub status: c_int,
}

/// Made beforehand, since a handler must not allocate.
pub struct LastWords {
    pub crashed: Exit,
    pub too_slow: Exit,
}

/// Room for the kernel's signal frame, which grows with the processor's registers.
const SPARE_STACK_SIZE: usize = 128 << 10;
/// How long a thread that has crashed leaves another to finish its answer.
const GRACE_SECONDS: u32 = 2;
/// Every client takes this as a block.
const BLOCKED: c_int = 2;

/// Where the main thread's handlers run, since a stack that has overflowed has no room for them. The standard library
/// gives other threads one each.
static mut SPARE_STACK: [u8; SPARE_STACK_SIZE] = [0; SPARE_STACK_SIZE];
static LAST_WORDS: AtomicPtr<LastWords> = AtomicPtr::new(std::ptr::null_mut());
static HAS_WRITER: AtomicBool = AtomicBool::new(false);

/// Earlier words are leaked, because a handler on another thread may be reading them.
pub fn set_last_words(words: LastWords) {
    LAST_WORDS.store(Box::into_raw(Box::new(words)), Ordering::SeqCst);
}

fn last_words() -> Option<&'static LastWords> {
    // SAFETY: the pointer is null, or a box that is never changed or freed.
    unsafe { LAST_WORDS.load(Ordering::SeqCst).as_ref() }
}

/// From now on a crash, or the end of `timeout`, is answered with the last words.
pub fn arm(timeout: Duration) {
    let handlers: [(c_int, extern "C" fn(c_int)); 8] = [
        (libc::SIGABRT, crashed),
        (libc::SIGBUS, crashed),
        (libc::SIGFPE, crashed),
        (libc::SIGILL, crashed),
        (libc::SIGSEGV, crashed),
        (libc::SIGALRM, too_slow),
        (libc::SIGPIPE, carry_on),
        (libc::SIGXFSZ, carry_on),
    ];
    let seconds = u32::try_from(timeout.as_secs()).unwrap_or(u32::MAX).max(1);
    // SAFETY: the handlers are signal-safe, nothing else uses the spare stack, and the zeroed structures are valid.
    unsafe {
        let stack = libc::stack_t { ss_sp: (&raw mut SPARE_STACK).cast(), ss_flags: 0, ss_size: SPARE_STACK_SIZE };
        libc::sigaltstack(&raw const stack, std::ptr::null_mut());
        let mut handled = std::mem::zeroed();
        for (signal, handler) in handlers {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = handler as libc::sighandler_t;
            action.sa_flags = libc::SA_ONSTACK | libc::SA_RESTART;
            libc::sigaction(signal, &raw const action, std::ptr::null_mut());
            libc::sigaddset(&raw mut handled, signal);
        }
        // A signal that the parent had blocked would still be blocked here.
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &raw const handled, std::ptr::null_mut());
        libc::alarm(seconds);
    }
}

/// Ends the process and the programs that it waits for. If another thread has begun to answer, that answer stands.
pub fn end(exit: &Exit) -> ! {
    while !become_writer() {
        std::thread::park();
    }
    answer(exit)
}

fn become_writer() -> bool {
    !HAS_WRITER.swap(true, Ordering::SeqCst)
}

/// A write to a closed pipe, or past a cap on file size, then fails like any other. Unlike ignoring the signal, this
/// is not inherited.
extern "C" fn carry_on(_signal: c_int) {}

extern "C" fn crashed(_signal: c_int) {
    if let Some(words) = last_words()
        && become_writer()
    {
        answer(&words.crashed);
    }
    // SAFETY: both are signal-safe.
    unsafe {
        libc::sleep(GRACE_SECONDS);
        libc::_exit(BLOCKED)
    }
}

/// An answer that is already being written is left to finish.
extern "C" fn too_slow(_signal: c_int) {
    if let Some(words) = last_words()
        && become_writer()
    {
        answer(&words.too_slow);
    }
}

/// Only for the writer. Were a program killed before that is settled, its death could be answered as its verdict.
fn answer(exit: &Exit) -> ! {
    program::kill_running();
    write_all(libc::STDOUT_FILENO, exit.stdout.as_bytes());
    write_all(libc::STDERR_FILENO, exit.stderr.as_bytes());
    // SAFETY: it skips the C library's exit handlers, which are not signal-safe and have nothing of ours to flush.
    unsafe { libc::_exit(exit.status) }
}

fn write_all(descriptor: c_int, mut bytes: &[u8]) {
    while !bytes.is_empty() {
        // SAFETY: the pointer and the length are those of a live slice.
        let written = unsafe { libc::write(descriptor, bytes.as_ptr().cast(), bytes.len()) };
        match usize::try_from(written) {
            Ok(length) => bytes = bytes.get(length..).unwrap_or_default(),
            Err(_) if matches!(Error::last_os_error().kind(), ErrorKind::Interrupted | ErrorKind::WouldBlock) => {}
            Err(_) => return,
        }
    }
}
