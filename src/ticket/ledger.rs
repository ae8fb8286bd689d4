//! What an evaluation may read about tickets and counters.

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::confirmation::Attempt;
use super::record::{Slot, Ticket};
use super::time;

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

impl Held {
    /// What this ticket does to a turn that had been heard by its time. Nothing, while it is unused and unrevoked.
    pub fn spends(&self, turn: &str) -> Option<Spent> {
        let spent = Spent {
            turn: turn.to_owned(),
            place: self.ticket.place.digest(),
            reservation: self.reservation.clone(),
            revoked: self.ticket.revoked,
        };
        (spent.reservation.is_some() || spent.revoked.is_some()).then_some(spent)
    }
}

/// Something that the user said, by which time a ticket had been minted that has since been used or revoked.
#[derive(Debug, Clone, PartialEq)]
pub struct Spent {
    /// Its evidence id.
    pub turn: String,
    /// The digest of the ticket's place.
    pub place: String,
    pub reservation: Option<Reservation>,
    pub revoked: Option<DateTime<Utc>>,
}

/// Whose tickets are asked about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Places {
    /// Those at the slot's place.
    Own,
    All,
}

/// An error is the cause, in words for the user.
pub trait Ledger {
    /// The newest live ticket that covers the action. An unreserved one is preferred to any reserved one.
    fn covering(&self, slot: &Slot, fingerprint: &str, now: DateTime<Utc>) -> Result<Option<Held>, String>;

    /// The time of the slot's newest revocation or standing reservation. Older evidence does not mint there.
    fn cutoff(&self, slot: &Slot) -> Result<Option<DateTime<Utc>>, String>;

    /// Which of these turns are spent for the slot's kind and owner. A fork copies turns, so every tree counts.
    fn spent(&self, slot: &Slot, turns: &[&str], places: Places) -> Result<Vec<Spent>, String>;

    /// The tree's attempts at confirmable calls, oldest first.
    fn attempts(&self, tree: &str) -> Result<Vec<Attempt>, String>;

    /// A counter's value, which starts at zero.
    fn count(&self, key: &str) -> Result<u32, String>;
}
