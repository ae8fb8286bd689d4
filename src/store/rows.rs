//! Writing single tickets and their reservations.

use chrono::{DateTime, Utc};
use rusqlite::{Connection, params};

use super::fault::Fault;
use super::{heard, index, records};
use crate::ticket::change::Draft;
use crate::ticket::{Held, Owner, Reservation, Slot, Ticket, time};

/// Changes one time in the record, and keeps any field that another program added.
pub(super) fn set_time(connection: &Connection, id: &str, field: &str, at: DateTime<Utc>) -> Result<(), Fault> {
    let update = "UPDATE tickets SET body = json_set(body, '$.' || ?, ?) WHERE id = ?";
    connection.execute(update, [field, &time::spell(at), id])?;
    Ok(())
}

pub(super) fn freed_by_failure(connection: &Connection, call: &str) -> Result<Vec<String>, Fault> {
    let mut freed = connection.prepare("SELECT ticket_id FROM reservations WHERE call = ? AND frees_on_failure")?;
    Ok(freed.query_map([call], |row| row.get(0))?.collect::<Result<_, _>>()?)
}

/// The tickets as a write transaction sees them.
pub(super) struct Rows<'a>(pub &'a Connection);

impl Rows<'_> {
    fn catch_up(&self, slot: &Slot) -> Result<(), Fault> {
        if index::is_current(self.0, slot)? { Ok(()) } else { index::catch_up(self.0, slot.kind, slot.tree) }
    }
}

impl Draft for Rows<'_> {
    type Error = Fault;

    fn get(&self, id: &str) -> Result<Option<Held>, Fault> {
        records::get(self.0, id)
    }

    fn is_covered(&self, ticket: &Ticket, ignored: &[&str]) -> Result<bool, Fault> {
        self.catch_up(&ticket.slot())?;
        index::is_covered(self.0, ticket, ignored)
    }

    fn cutoff_of(&self, slot: &Slot) -> Result<Option<DateTime<Utc>>, Fault> {
        self.catch_up(slot)?;
        index::cutoff(self.0, slot)
    }

    fn add(&mut self, ticket: &Ticket) -> Result<(), Fault> {
        let body = serde_json::to_string(ticket).map_err(|cause| Fault::Record { id: ticket.id.clone(), cause })?;
        let insert = "INSERT INTO tickets (id, kind, tree, body) VALUES (?, ?, ?, ?)";
        self.0.execute(insert, [&ticket.id, &ticket.kind, &ticket.tree, &body])?;
        if ticket.owner == Owner::Project {
            self.0.execute("INSERT OR IGNORE INTO project_tickets VALUES (?)", [&ticket.id])?;
        }
        index::catch_up(self.0, &ticket.kind, &ticket.tree)
    }

    fn set_expiry(&mut self, ticket: &Ticket, at: DateTime<Utc>) -> Result<(), Fault> {
        set_time(self.0, &ticket.id, "expires", at)?;
        index::catch_up(self.0, &ticket.kind, &ticket.tree)
    }

    fn reserve(&mut self, ticket: &Ticket, reservation: &Reservation) -> Result<(), Fault> {
        let Reservation { call, digest, frees_on_failure, at } = reservation;
        self.0.execute(
            "INSERT INTO reservations VALUES (?, ?, ?, ?, ?, ?)",
            params![ticket.id, index::slot_key(&ticket.slot()), call, digest, frees_on_failure, at.timestamp_micros()],
        )?;
        index::set_reserved(self.0, &ticket.id, true)
    }

    fn hear(&mut self, ticket: &Ticket, turns: &[String]) -> Result<(), Fault> {
        heard::add(self.0, ticket, turns)
    }

    fn free(&mut self, id: &str) -> Result<(), Fault> {
        self.0.execute("DELETE FROM reservations WHERE ticket_id = ?", [id])?;
        index::set_reserved(self.0, id, false)
    }

    fn freed_by_failure(&self, call: &str) -> Result<Vec<String>, Fault> {
        freed_by_failure(self.0, call)
    }
}
