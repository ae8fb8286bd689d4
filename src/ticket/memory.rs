//! A ledger that touches no file, for policy tests and replay.

use std::collections::HashMap;
use std::convert::Infallible;

use chrono::{DateTime, Utc};

use super::change::{Change, Commit, Draft, apply_to_tickets, counters_after};
use super::confirmation::Attempt;
use super::ledger::{Held, Ledger, Places, Reservation, Spent};
use super::record::{Slot, Ticket};

#[derive(Debug, Clone, Default)]
pub struct MemoryLedger {
    tickets: Vec<Held>,
    /// What the user had said by the time of each ticket, by its id.
    heard: HashMap<String, Vec<String>>,
    /// By tree.
    attempts: HashMap<String, Vec<Attempt>>,
    counters: HashMap<String, u32>,
}

impl MemoryLedger {
    /// Adds a ticket as it stands, with no check.
    pub fn insert(&mut self, ticket: Ticket) {
        self.tickets.push(Held { ticket, reservation: None });
    }

    /// In the order that they were added.
    pub fn tickets(&self) -> impl Iterator<Item = &Ticket> {
        self.tickets.iter().map(|held| &held.ticket)
    }

    /// Applies all of the changes or none.
    pub fn apply(&mut self, changes: &[Change]) -> Commit {
        let Ok(Some(counters)) = counters_after(changes, |key| self.count(key)) else {
            return Commit::Conflict;
        };
        let mut draft =
            Undoable { kept: self.tickets.len(), tickets: &mut self.tickets, replaced: Vec::new(), heard: Vec::new() };
        if apply_to_tickets(&mut draft, changes) == Ok(Commit::Conflict) {
            draft.undo();
            return Commit::Conflict;
        }
        for (ticket, turns) in draft.heard {
            self.heard.entry(ticket).or_default().extend(turns);
        }
        for change in changes {
            if let Change::Attempt { tree, attempt } = change {
                self.attempts.entry(tree.clone()).or_default().push(attempt.clone());
            }
        }
        self.counters.extend(counters.into_iter().map(|(key, value)| (key.to_owned(), value)));
        Commit::Done
    }
}

/// For sources that are written to between evaluations, through a shared reference.
impl Ledger for std::cell::RefCell<MemoryLedger> {
    fn covering(&self, slot: &Slot, fingerprint: &str, now: DateTime<Utc>) -> Result<Option<Held>, String> {
        self.borrow().covering(slot, fingerprint, now)
    }

    fn cutoff(&self, slot: &Slot) -> Result<Option<DateTime<Utc>>, String> {
        Ledger::cutoff(&*self.borrow(), slot)
    }

    fn spent(&self, slot: &Slot, turns: &[&str], places: Places) -> Result<Vec<Spent>, String> {
        self.borrow().spent(slot, turns, places)
    }

    fn attempts(&self, tree: &str) -> Result<Vec<Attempt>, String> {
        self.borrow().attempts(tree)
    }

    fn count(&self, key: &str) -> Result<u32, String> {
        self.borrow().count(key)
    }
}

impl Ledger for MemoryLedger {
    fn covering(&self, slot: &Slot, fingerprint: &str, now: DateTime<Utc>) -> Result<Option<Held>, String> {
        let live = self.tickets.iter().filter(|held| held.ticket.is_live(now) && held.ticket.covers(slot, fingerprint));
        Ok(live.max_by_key(|held| (held.reservation.is_none(), held.ticket.created, &held.ticket.id)).cloned())
    }

    fn cutoff(&self, slot: &Slot) -> Result<Option<DateTime<Utc>>, String> {
        Ok(cutoff_among(&self.tickets, slot))
    }

    fn spent(&self, slot: &Slot, turns: &[&str], places: Places) -> Result<Vec<Spent>, String> {
        let mut spent = Vec::new();
        let of_the_kind =
            self.tickets.iter().filter(|held| held.ticket.kind == slot.kind && held.ticket.owner == slot.owner);
        for held in
            of_the_kind.filter(|held| places == Places::All || held.ticket.place.digest() == slot.place.digest())
        {
            let heard = self.heard.get(&held.ticket.id).map_or(&[][..], Vec::as_slice);
            let named = turns.iter().filter(|turn| heard.iter().any(|id| id == *turn));
            spent.extend(named.filter_map(|turn| held.spends(turn)));
        }
        Ok(spent)
    }

    fn attempts(&self, tree: &str) -> Result<Vec<Attempt>, String> {
        Ok(self.attempts.get(tree).cloned().unwrap_or_default())
    }

    fn count(&self, key: &str) -> Result<u32, String> {
        Ok(self.counters.get(key).copied().unwrap_or(0))
    }
}

fn cutoff_among(tickets: &[Held], slot: &Slot) -> Option<DateTime<Utc>> {
    let here = tickets.iter().filter(|held| held.ticket.slot() == *slot);
    here.filter_map(|held| held.ticket.revoked.max(held.reservation.as_ref().map(|reservation| reservation.at))).max()
}

struct Undoable<'a> {
    tickets: &'a mut Vec<Held>,
    /// How many tickets there were at the start.
    kept: usize,
    replaced: Vec<(usize, Held)>,
    heard: Vec<(String, Vec<String>)>,
}

impl Undoable<'_> {
    fn edit(&mut self, id: &str, edit: impl FnOnce(&mut Held)) -> Result<(), Infallible> {
        if let Some((index, held)) = self.tickets.iter_mut().enumerate().find(|(_, held)| held.ticket.id == id) {
            self.replaced.push((index, held.clone()));
            edit(held);
        }
        Ok(())
    }

    fn undo(self) {
        self.tickets.truncate(self.kept);
        for (index, earlier) in self.replaced.into_iter().rev() {
            if let Some(held) = self.tickets.get_mut(index) {
                *held = earlier;
            }
        }
    }
}

impl Draft for Undoable<'_> {
    type Error = Infallible;

    fn get(&self, id: &str) -> Result<Option<Held>, Infallible> {
        Ok(self.tickets.iter().find(|held| held.ticket.id == id).cloned())
    }

    fn is_covered(&self, new: &Ticket, ignored: &[&str]) -> Result<bool, Infallible> {
        Ok(self.tickets.iter().any(|Held { ticket, reservation }| {
            reservation.is_none()
                && ticket.is_live(new.created)
                && ticket.covers(&new.slot(), new.fingerprint.as_deref().unwrap_or_default())
                && !ignored.contains(&ticket.id.as_str())
        }))
    }

    fn cutoff_of(&self, slot: &Slot) -> Result<Option<DateTime<Utc>>, Infallible> {
        Ok(cutoff_among(self.tickets, slot))
    }

    fn add(&mut self, ticket: &Ticket) -> Result<(), Infallible> {
        self.tickets.push(Held { ticket: ticket.clone(), reservation: None });
        Ok(())
    }

    fn set_expiry(&mut self, ticket: &Ticket, at: DateTime<Utc>) -> Result<(), Infallible> {
        self.edit(&ticket.id, |held| held.ticket.expires = Some(at))
    }

    fn reserve(&mut self, ticket: &Ticket, reservation: &Reservation) -> Result<(), Infallible> {
        self.edit(&ticket.id, |held| held.reservation = Some(reservation.clone()))
    }

    fn hear(&mut self, ticket: &Ticket, turns: &[String]) -> Result<(), Infallible> {
        self.heard.push((ticket.id.clone(), turns.to_vec()));
        Ok(())
    }

    fn free(&mut self, id: &str) -> Result<(), Infallible> {
        self.edit(id, |held| held.reservation = None)
    }

    fn freed_by_failure(&self, call: &str) -> Result<Vec<String>, Infallible> {
        let is_freed = |reservation: &Reservation| reservation.frees_on_failure && reservation.call == call;
        let freed = self.tickets.iter().filter(|held| held.reservation.as_ref().is_some_and(is_freed));
        Ok(freed.map(|held| held.ticket.id.clone()).collect())
    }
}
