//! What an evaluation may read about tickets and counters.

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::{Place, Ticket, time};

/// One kind of ticket at one place in one session tree.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Slot<'a> {
    pub kind: &'a str,
    pub tree: &'a str,
    pub place: &'a Place,
}

/// A call's claim on a single-use ticket.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Reservation {
    /// The call's `tool_use_id`. Empty when the event carried none.
    pub call: String,
    /// Of the session, agent, tool and input, to know the call again on `PermissionRequest`, which has no call id.
    pub digest: String,
    pub frees_on_failure: bool,
    #[serde(with = "time")]
    pub at: DateTime<Utc>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Held {
    pub ticket: Ticket,
    pub reservation: Option<Reservation>,
}

/// An error is the cause, in words for the user.
pub trait Ledger {
    /// The newest live ticket that covers the action. An unreserved one is preferred to any reserved one.
    fn covering(&self, slot: &Slot, fingerprint: &str, now: DateTime<Utc>) -> Result<Option<Held>, String>;

    /// The time of the slot's newest revocation or standing reservation. Older evidence does not mint there.
    fn cutoff(&self, slot: &Slot) -> Result<Option<DateTime<Utc>>, String>;

    /// A counter's value, which starts at zero.
    fn count(&self, key: &str) -> Result<u32, String>;
}
