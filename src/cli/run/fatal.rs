//! The ends that no panic hook sees. Rust aborts when the stack or the memory runs out, and the tool would then run.
//!
//! A signal handler must not allocate or wait, so the replies here are fixed text.

use std::ffi::c_int;

use super::failsafe::{self, Known};
use crate::event::EventKind;

macro_rules! message {
    () => {
        "capt-hook could not judge this event, because it crashed or ran out of memory."
    };
}

macro_rules! reply {
    ($($part:expr),*) => { concat!("{", $($part,)* r#""systemMessage":""#, message!(), "\"}\n") };
}

const DENY_CALL: &str = reply!(
    r#""hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":""#,
    message!(),
    r#" Tell the user."},"#
);
const DENY_REQUEST: &str = reply!(
    r#""hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny","message":""#,
    message!(),
    r#" Tell the user."}},"#
);

#[allow(unsafe_code)]
pub fn arm() {
    let handlers: [(c_int, extern "C" fn(c_int)); 3] =
        [(libc::SIGABRT, answer), (libc::SIGBUS, answer), (libc::SIGXFSZ, carry_on)];
    for (signal, handler) in handlers {
        // SAFETY: both handlers use only atomics, `write` and `_exit`.
        unsafe { libc::signal(signal, handler as libc::sighandler_t) };
    }
}

/// A write past a cap on file size then fails like any other. Unlike ignoring the signal, this is not inherited.
extern "C" fn carry_on(_signal: c_int) {}

#[allow(unsafe_code)]
extern "C" fn answer(_signal: c_int) {
    let (descriptor, text, status) = match failsafe::known_without_waiting() {
        Known::Event(EventKind::PreToolUse) => (libc::STDOUT_FILENO, DENY_CALL, 0),
        Known::Event(EventKind::PermissionRequest) => (libc::STDOUT_FILENO, DENY_REQUEST, 0),
        Known::Event(_) => (libc::STDOUT_FILENO, reply!(), 0),
        Known::BeyondTheTwelve => (libc::STDOUT_FILENO, "", 0),
        Known::Nothing => (libc::STDERR_FILENO, concat!(message!(), "\n"), 2),
    };
    // SAFETY: the pointer and the length are those of a static string.
    unsafe {
        libc::write(descriptor, text.as_ptr().cast(), text.len());
        libc::_exit(status)
    }
}
