//! Which of the user's words a used or revoked ticket has spent, by their identity and not by the clock.

use rusqlite::{Connection, params};
use serde_json::json;

use super::fault::Fault;
use super::records;
use crate::ticket::canonical::{self, Keys};
use crate::ticket::{Held, Owner, Places, Slot, Spent, Ticket};

fn key(slot: &Slot, turn: &str) -> String {
    let parts = json!([slot.kind, slot.owner == Owner::Project, turn]);
    canonical::digest(&canonical::to_string(&parts, Keys::Sorted), 20)
}

pub(super) fn add(connection: &Connection, ticket: &Ticket, turns: &[String]) -> Result<(), Fault> {
    if turns.is_empty() {
        return Ok(());
    }
    let mut insert = connection.prepare("INSERT OR IGNORE INTO heard VALUES (?, ?, ?, NULL)")?;
    for turn in turns {
        insert.execute([&key(&ticket.slot(), turn), &ticket.id, &ticket.place.digest()])?;
    }
    Ok(())
}

/// The last column says that the index is current and knows the ticket as unrevoked, so its record need not be parsed.
const SELECT_HEARD: &str = "SELECT ticket_id, ended, place, call, digest, frees_on_failure, at,
        EXISTS (SELECT 1 FROM coverage WHERE coverage.ticket_id = heard.ticket_id)
        AND NOT EXISTS (SELECT 1 FROM tickets JOIN unindexed USING (kind, tree) WHERE id = heard.ticket_id)
    FROM heard LEFT JOIN reservations USING (ticket_id) WHERE turn = ?1 AND (?2 IS NULL OR place = ?2)";

pub(super) fn spent(connection: &Connection, slot: &Slot, turns: &[&str], places: Places) -> Result<Vec<Spent>, Fault> {
    let mut select = connection.prepare(SELECT_HEARD)?;
    let place = (places == Places::Own).then(|| slot.place.digest());
    let mut spent = Vec::new();
    for turn in turns {
        let mut found = select.query(params![key(slot, turn), place])?;
        while let Some(row) = found.next()? {
            let revoked = row.get::<_, Option<i64>>(1)?.map(records::time_from);
            let reservation = records::parse_reservation(row)?;
            let is_unrevoked: bool = row.get(7)?;
            if revoked.is_some() || (is_unrevoked && reservation.is_some()) {
                spent.push(Spent { turn: (*turn).to_owned(), place: row.get(2)?, reservation, revoked });
            } else if !is_unrevoked && let Some(held) = records::get(connection, &row.get::<_, String>(0)?)? {
                spent.extend(held.spends(turn));
            }
        }
    }
    Ok(spent)
}

/// Before these tickets are deleted: what they spent stays spent, and the rest of what they heard is dropped.
pub(super) fn outlive(connection: &Connection, pruned: &[Held]) -> Result<(), Fault> {
    connection.execute("CREATE TEMP TABLE pruned (ticket_id TEXT PRIMARY KEY, at INTEGER)", [])?;
    let mut insert = connection.prepare("INSERT INTO pruned VALUES (?, ?)")?;
    for Held { ticket, reservation } in pruned {
        let ended = ticket.revoked.max(reservation.as_ref().map(|reservation| reservation.at));
        insert.execute(params![ticket.id, ended.map(|at| at.timestamp_micros())])?;
    }
    Ok(connection.execute_batch(
        "DELETE FROM heard WHERE ticket_id IN (SELECT ticket_id FROM pruned WHERE at IS NULL);
         UPDATE heard SET ended = at FROM pruned WHERE heard.ticket_id = pruned.ticket_id;
         DROP TABLE pruned;",
    )?)
}

/// For the tickets of an earlier format. A damaged record is left for the look-up that needs it to report.
pub(super) fn add_all(connection: &Connection) -> Result<(), Fault> {
    let mut select = connection.prepare("SELECT id, body FROM tickets")?;
    let mut found = select.query([])?;
    while let Some(row) = found.next()? {
        if let Ok(ticket) = records::parse_record(row) {
            add(connection, &ticket, &ticket.turns())?;
        }
    }
    Ok(())
}
