//! What an evaluation asks to have written, and the rules that every ledger applies it by.
//!
//! An evaluation reads without a lock, so each change carries what it assumed. When that no longer holds, nothing is
//! written and the caller evaluates again.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};

use super::confirmation::Attempt;
use super::ledger::{Held, Reservation};
use super::record::{Slot, Ticket};

#[derive(Debug, Clone, PartialEq)]
pub enum Change {
    /// Conflicts if, before this commit, an unreserved live ticket covers the same action or the slot's cutoff is
    /// later than `seen_cutoff`. A ticket that this commit ends or reserves does not count as covering.
    Mint { ticket: Ticket, seen_cutoff: Option<DateTime<Utc>> },
    /// Like `Mint`, but skipped when the action is already covered.
    Record(Ticket),
    /// Conflicts if the ticket is reserved or no longer live. May follow that ticket's `Mint` or `Free`.
    Reserve { ticket: String, reservation: Reservation },
    /// Notes what the user had said by the time of a ticket's use, by evidence id. Follows that ticket's `Reserve`.
    Heard { ticket: String, turns: Vec<String> },
    /// Notes an attempt at a confirmable call.
    Attempt { tree: String, attempt: Attempt },
    /// Drops that call's reservation. Conflicts if another call holds the ticket.
    Free { ticket: String, call: String },
    /// Drops that call's reservations that have `frees_on_failure`. An empty id names no call.
    CallFailed { call: String },
    /// Brings the ticket's expiry forward to `at`.
    End { ticket: String, at: DateTime<Utc> },
    /// Adds one. Conflicts unless the counter, with this commit's earlier changes, stands at `seen`.
    Count { key: String, seen: u32 },
    /// Sets a counter to zero.
    Reset { key: String },
}

impl Change {
    pub fn is_for_tickets(&self) -> bool {
        !self.is_for_counter() && !matches!(self, Self::Attempt { .. })
    }

    pub fn is_for_counter(&self) -> bool {
        matches!(self, Self::Count { .. } | Self::Reset { .. })
    }
}

#[must_use]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Commit {
    Done,
    Conflict,
}

/// Tickets inside a transaction, which its owner undoes unless [`apply_to_tickets`] answers `Done`.
pub trait Draft {
    type Error;

    fn get(&self, id: &str) -> Result<Option<Held>, Self::Error>;
    /// Whether an unreserved ticket, other than those ignored, covers `ticket`'s action at its creation.
    fn is_covered(&self, ticket: &Ticket, ignored: &[&str]) -> Result<bool, Self::Error>;
    fn cutoff_of(&self, slot: &Slot) -> Result<Option<DateTime<Utc>>, Self::Error>;
    fn add(&mut self, ticket: &Ticket) -> Result<(), Self::Error>;
    fn set_expiry(&mut self, ticket: &Ticket, at: DateTime<Utc>) -> Result<(), Self::Error>;
    fn reserve(&mut self, ticket: &Ticket, reservation: &Reservation) -> Result<(), Self::Error>;
    fn hear(&mut self, ticket: &Ticket, turns: &[String]) -> Result<(), Self::Error>;

    fn free(&mut self, id: &str) -> Result<(), Self::Error>;
    /// The tickets that a failure of this call frees.
    fn freed_by_failure(&self, call: &str) -> Result<Vec<String>, Self::Error>;
}

pub fn apply_to_tickets<D: Draft>(draft: &mut D, changes: &[Change]) -> Result<Commit, D::Error> {
    let given_up: Vec<&str> = changes
        .iter()
        .filter_map(|change| match change {
            Change::End { ticket, .. } | Change::Reserve { ticket, .. } => Some(ticket.as_str()),
            _ => None,
        })
        .collect();
    for change in changes {
        if let Change::Mint { ticket, seen_cutoff } = change
            && (draft.is_covered(ticket, &given_up)? || draft.cutoff_of(&ticket.slot())? > *seen_cutoff)
        {
            return Ok(Commit::Conflict);
        }
    }
    for change in changes {
        if apply_one(draft, change)? == Commit::Conflict {
            return Ok(Commit::Conflict);
        }
    }
    Ok(Commit::Done)
}

fn apply_one<D: Draft>(draft: &mut D, change: &Change) -> Result<Commit, D::Error> {
    match change {
        Change::Record(ticket) if draft.is_covered(ticket, &[])? => {}
        Change::Mint { ticket, .. } | Change::Record(ticket) => match draft.get(&ticket.id)? {
            Some(_) => return Ok(Commit::Conflict),
            None => {
                draft.add(ticket)?;
                draft.hear(ticket, &ticket.turns())?;
            }
        },
        Change::Reserve { ticket, reservation } => match draft.get(ticket)? {
            Some(Held { ticket, reservation: None }) if ticket.is_live(reservation.at) => {
                draft.reserve(&ticket, reservation)?;
            }
            _ => return Ok(Commit::Conflict),
        },
        Change::Free { ticket, call } => match draft.get(ticket)?.and_then(|held| held.reservation) {
            Some(reservation) if reservation.call == *call => draft.free(ticket)?,
            Some(_) => return Ok(Commit::Conflict),
            None => {}
        },
        Change::CallFailed { call } if call.is_empty() => {}
        Change::CallFailed { call } => {
            for ticket in draft.freed_by_failure(call)? {
                draft.free(&ticket)?;
            }
        }
        Change::End { ticket, at } => {
            if let Some(Held { ticket, .. }) = draft.get(ticket)?
                && ticket.expires.is_none_or(|expires| *at < expires)
            {
                draft.set_expiry(&ticket, *at)?;
            }
        }
        Change::Heard { ticket, turns } => {
            if let Some(held) = draft.get(ticket)? {
                draft.hear(&held.ticket, turns)?;
            }
        }
        Change::Attempt { .. } | Change::Count { .. } | Change::Reset { .. } => {}
    }
    Ok(Commit::Done)
}

/// The new value of each counter that the changes name, or `None` on a conflict.
pub fn counters_after<E>(
    changes: &[Change],
    read: impl Fn(&str) -> Result<u32, E>,
) -> Result<Option<BTreeMap<&str, u32>>, E> {
    let mut values = BTreeMap::new();
    for change in changes {
        match change {
            Change::Count { key, seen } => {
                if values.get(key.as_str()).map_or_else(|| read(key), |value| Ok(*value))? != *seen {
                    return Ok(None);
                }
                values.insert(key.as_str(), seen.saturating_add(1));
            }
            Change::Reset { key } => {
                values.insert(key.as_str(), 0);
            }
            _ => {}
        }
    }
    Ok(Some(values))
}
