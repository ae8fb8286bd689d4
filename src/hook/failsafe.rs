//! The one writer of the hook's stdout, and what it says when something breaks.
//!
//! Claude Code runs the tool when a hook crashes, hangs or prints anything but one clean object. So a panic, an
//! unreadable event and our own watchdog all end in a deny on the tool gates, and block nothing else.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde_json::Value;

use crate::event::{EventKind, Reply};
use crate::sys::program;

/// Under the 60 seconds that `init` gives the hook.
const WATCHDOG: Duration = Duration::from_secs(50);

#[derive(Clone, Copy)]
pub(super) enum Known {
    Nothing,
    BeyondTheTwelve,
    Event(EventKind),
}

static KNOWN: Mutex<Known> = Mutex::new(Known::Nothing);
/// Whoever takes this writes the reply and ends the process.
static HAS_WRITER: AtomicBool = AtomicBool::new(false);

pub fn arm(event: Option<&str>) {
    event.into_iter().for_each(learn_event);
    std::panic::set_hook(Box::new(|panic| fail(&format!("it crashed: {panic}"))));
    super::fatal::arm(watchdog_time());
}

/// `CAPT_HOOK_WATCHDOG` shortens it, for a hook line with a shorter `timeout`.
fn watchdog_time() -> Duration {
    let asked = std::env::var("CAPT_HOOK_WATCHDOG").ok().and_then(|text| crate::value::duration::parse(&text).ok());
    asked.filter(|asked| !asked.is_zero()).map_or(WATCHDOG, |asked| asked.min(WATCHDOG))
}

pub fn learn_event(name: &str) {
    *KNOWN.lock().unwrap_or_else(PoisonError::into_inner) =
        EventKind::named(name).map_or(Known::BeyondTheTwelve, Known::Event);
}

/// A guess never turns a gate into an event that blocks nothing.
pub fn guess_event(name: &str) {
    if !matches!(known_without_waiting(), Known::Event(event) if event.is_gate()) {
        learn_event(name);
    }
}

pub(super) fn known_without_waiting() -> Known {
    KNOWN.try_lock().map_or(Known::Nothing, |known| *known)
}

pub(super) fn become_writer() -> bool {
    !HAS_WRITER.swap(true, Ordering::SeqCst)
}

/// When another thread has begun to answer, it also ends the process.
fn wait_to_be_writer() {
    while !become_writer() {
        std::thread::park();
    }
}

pub fn finish(reply: Option<Value>) -> ! {
    wait_to_be_writer();
    write_and_exit(reply)
}

fn write_and_exit(reply: Option<Value>) -> ! {
    let mut stdout = std::io::stdout();
    let _ = reply.map(|reply| stdout.write_all(format!("{reply}\n").as_bytes()).and_then(|()| stdout.flush()));
    super::fatal::exit_at_once(0)
}

pub fn fail(cause: &str) -> ! {
    // Taken first, or the evaluator could see its program die and answer as if that were the program's verdict.
    wait_to_be_writer();
    program::kill_running();
    let message = format!("capt-hook could not judge this event, because {cause}.");
    let known = *KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    match known {
        Known::BeyondTheTwelve => write_and_exit(None),
        Known::Event(event) if event.is_gate() => {
            let advice = "Retry the call; a ticket lifts this block only once its check runs. If it happens again, tell the user.";
            write_and_exit(
                Reply { notices: vec![message.clone()], ..Reply::block(format!("{message} {advice}")) }.to_json(event),
            )
        }
        Known::Event(event) => write_and_exit(Reply { notices: vec![message], ..Reply::default() }.to_json(event)),
        Known::Nothing => {
            let _ = writeln!(std::io::stderr(), "{message}");
            std::process::exit(2)
        }
    }
}
