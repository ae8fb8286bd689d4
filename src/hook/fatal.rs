//! The ends that no panic hook sees: the watchdog's alarm, a bad memory access, and running out of stack or memory.
//!
//! A signal handler must not allocate or wait, so the replies here are fixed text. The watchdog is an alarm because a
//! thread would add a tenth to the cost of an ordinary event.

use std::ffi::c_int;
use std::time::Duration;

use super::failsafe::{self, Known};
use crate::event::EventKind;
use crate::sys::program;

/// What to write for each kind of event.
struct LastWords {
    call: &'static str,
    request: &'static str,
    advisory: &'static str,
    plain: &'static str,
}

macro_rules! last_words {
    ($cause:literal, $advice:literal) => {
        last_words!(@ concat!("capt-hook could not judge this event, because ", $cause, "."), $advice)
    };
    (@ $message:expr, $advice:literal) => {
        LastWords {
            call: concat!(
                r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","#,
                r#""permissionDecisionReason":""#, $message, " ", $advice, r#""},"systemMessage":""#, $message, "\"}\n"
            ),
            request: concat!(
                r#"{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny","#,
                r#""message":""#, $message, " ", $advice, r#""}},"systemMessage":""#, $message, "\"}\n"
            ),
            advisory: concat!(r#"{"systemMessage":""#, $message, "\"}\n"),
            plain: concat!($message, "\n"),
        }
    };
}

const CRASHED: LastWords = last_words!("it crashed or ran out of memory", "Tell the user.");
const TOO_SLOW: LastWords =
    last_words!("it did not finish in time", "Retry the call; a ticket lifts this block only once its check runs.");

/// Room for the kernel's signal frame, which grows with the processor's registers.
const SPARE_STACK_SIZE: usize = 128 << 10;

/// Where the handlers run, since a stack that has overflowed has no room for them.
static mut SPARE_STACK: [u8; SPARE_STACK_SIZE] = [0; SPARE_STACK_SIZE];

#[allow(unsafe_code)]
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
    // SAFETY: the handlers use only atomics, `kill`, `write` and `_exit`, nothing else uses the spare stack, and the
    // zeroed structures are valid as they are.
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
        libc::sigprocmask(libc::SIG_UNBLOCK, &raw const handled, std::ptr::null_mut());
        libc::alarm(seconds);
    }
}

/// A write to a closed pipe, or past a cap on file size, then fails like any other. Unlike ignoring the signal, this
/// is not inherited.
extern "C" fn carry_on(_signal: c_int) {}

extern "C" fn crashed(_signal: c_int) {
    answer(&CRASHED);
}

/// A reply that is already being written is left to finish.
extern "C" fn too_slow(_signal: c_int) {
    if failsafe::become_writer() {
        answer(&TOO_SLOW);
    }
}

#[allow(unsafe_code)]
fn answer(words: &LastWords) {
    let (descriptor, text, status) = match failsafe::known_without_waiting() {
        Known::Event(EventKind::PreToolUse) => (libc::STDOUT_FILENO, words.call, 0),
        Known::Event(EventKind::PermissionRequest) => (libc::STDOUT_FILENO, words.request, 0),
        Known::Event(_) => (libc::STDOUT_FILENO, words.advisory, 0),
        Known::BeyondTheTwelve => (libc::STDOUT_FILENO, "", 0),
        Known::Nothing => (libc::STDERR_FILENO, words.plain, 2),
    };
    // SAFETY: the pointer and the length are those of a static string.
    unsafe { libc::write(descriptor, text.as_ptr().cast(), text.len()) };
    program::kill_running();
    exit_at_once(status)
}

/// Without the C library's exit handlers, which are unsafe in a signal handler and have nothing of ours to flush.
#[allow(unsafe_code)]
pub fn exit_at_once(status: c_int) -> ! {
    // SAFETY: it ends the process without running anything else.
    unsafe { libc::_exit(status) }
}
