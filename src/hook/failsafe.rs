//! How the hook ends, and what it says when something breaks.
//!
//! Most clients run the tool when a hook crashes, hangs or prints anything but one clean object. So a panic, an
//! unreadable event and our own watchdog all end in a block of what must not go unjudged, and of nothing else.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde_json::Value;

use crate::event::{Client, Event, Reply};
use crate::sys::deadline;
use crate::sys::signals::{self, Exit, LastWords};

/// Under the 60 seconds that `init` gives the hook.
const WATCHDOG: Duration = Duration::from_secs(50);
/// What is kept of that time for answering, or a quarter of it if that is less.
const TIME_TO_ANSWER: Duration = Duration::from_secs(2);
const RETRY: &str = "Retry the call; a ticket lifts this block only once its check runs.";

/// What is known of the event that is to be answered.
#[derive(Clone, PartialEq)]
enum Expected {
    Unknown,
    /// No hook can be on it.
    Ignored,
    /// It has no payload, but enough for a client to shape a reply.
    Event(Event),
}

static EXPECTED: Mutex<Expected> = Mutex::new(Expected::Unknown);

pub fn arm(client: Client, event: Option<&str>) {
    match event {
        Some(name) => expect(client, name),
        None => prepare(Expected::Unknown),
    }
    std::panic::set_hook(Box::new(|panic| fail(&format!("it crashed: {panic}"))));
    let time = watchdog_time();
    signals::arm(time);
    deadline::set(time - TIME_TO_ANSWER.min(time / 4));
}

/// `CAPT_HOOK_WATCHDOG` shortens it, for a hook line with a shorter `timeout`.
fn watchdog_time() -> Duration {
    let asked = std::env::var("CAPT_HOOK_WATCHDOG").ok().and_then(|text| crate::value::duration::parse(&text).ok());
    asked.filter(|asked| !asked.is_zero()).map_or(WATCHDOG, |asked| asked.min(WATCHDOG))
}

/// From now on, a failure is answered as this event of this client.
pub fn expect(client: Client, name: &str) {
    let named = client.blank_event(name).map_or(Expected::Ignored, Expected::Event);
    if named != expected() {
        prepare(named);
    }
}

/// A guess never turns an event that fails closed into one that does not.
pub fn guess(client: Client, name: &str) {
    if !matches!(expected(), Expected::Event(event) if event.kind.fails_closed()) {
        expect(client, name);
    }
}

fn expected() -> Expected {
    EXPECTED.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

fn prepare(expected: Expected) {
    signals::set_last_words(LastWords {
        crashed: failure(&expected, "it crashed or ran out of memory", "Tell the user."),
        too_slow: failure(&expected, "it did not finish in time", RETRY),
    });
    *EXPECTED.lock().unwrap_or_else(PoisonError::into_inner) = expected;
}

/// `None` is silence.
pub fn finish(reply: Option<Value>) -> ! {
    signals::end(&printing(reply))
}

pub fn fail(cause: &str) -> ! {
    signals::end(&failure(&expected(), cause, &format!("{RETRY} If it happens again, tell the user.")))
}

fn printing(reply: Option<Value>) -> Exit {
    Exit { stdout: reply.map(|reply| format!("{reply}\n")).unwrap_or_default(), ..Exit::default() }
}

fn failure(expected: &Expected, cause: &str, advice: &str) -> Exit {
    let message = format!("capt-hook could not judge this event, because {cause}.");
    match expected {
        Expected::Unknown => Exit { stderr: format!("{message}\n"), status: 2, ..Exit::default() },
        Expected::Ignored => Exit::default(),
        Expected::Event(event) => {
            let mut reply =
                if event.kind.fails_closed() { Reply::block(format!("{message} {advice}")) } else { Reply::default() };
            reply.notices.push(message);
            printing(event.client.encode(event, &reply))
        }
    }
}
