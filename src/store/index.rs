//! Finding a ticket or a cutoff by a seek, however many tickets a tree holds.
//!
//! A ticket's place and times are inside its JSON, and other programs write that JSON. Triggers queue every written
//! row, and whoever next looks at that kind and tree indexes it first.

use chrono::{DateTime, Utc};
use rusqlite::{Connection, params};
use serde_json::json;

use super::fault::Fault;
use super::records;
use crate::ticket::canonical::{self, Keys};
use crate::ticket::{Owner, Reach, Slot, Ticket};

const ANY_ACTION: &str = "*";

/// Up to this many live tickets are compared one by one.
const FEW: usize = 32;

pub(super) fn slot_key(slot: &Slot) -> String {
    let parts = match slot.owner {
        Owner::Everyone => json!([slot.kind, slot.tree, slot.place]),
        Owner::Project => json!([slot.kind, slot.tree, slot.place, "project"]),
    };
    canonical::digest(&canonical::to_string(&parts, Keys::Sorted), 32)
}

fn action_key(fingerprint: &str) -> String {
    format!("={fingerprint}")
}

pub(super) fn is_current(connection: &Connection, slot: &Slot) -> Result<bool, Fault> {
    let mut queued = connection.prepare("SELECT 1 FROM unindexed WHERE kind = ? AND tree = ?")?;
    Ok(!queued.exists([slot.kind, slot.tree])?)
}

/// Indexes what was written to this kind and tree. A damaged record might hide a revocation, so it is an error.
pub(super) fn catch_up(connection: &Connection, kind: &str, tree: &str) -> Result<(), Fault> {
    let mut queued = connection.prepare(
        "SELECT id, body, id IN project_tickets FROM unindexed JOIN tickets ON id = ticket_id
         WHERE unindexed.kind = ? AND unindexed.tree = ?",
    )?;
    let mut queued = queued.query([kind, tree])?;
    let mut cover = None;
    while let Some(row) = queued.next()? {
        let ticket = records::parse(row)?;
        let slot = slot_key(&ticket.slot());
        if let Some(revoked) = ticket.revoked {
            raise_cutoff(connection, &slot, revoked)?;
        }
        let Some(action) = covered_action(&ticket) else {
            connection.execute("DELETE FROM coverage WHERE ticket_id = ?", [&ticket.id])?;
            continue;
        };
        let cover = match &mut cover {
            Some(statement) => statement,
            unprepared => unprepared.insert(connection.prepare(
                "REPLACE INTO coverage VALUES (?1, ?2, ?3, ?1 IN (SELECT ticket_id FROM reservations), ?4, ?5)",
            )?),
        };
        let expires = ticket.expires.map_or(i64::MAX, |expires| expires.timestamp_micros());
        cover.execute(params![ticket.id, slot, action, ticket.created.timestamp_micros(), expires])?;
    }
    connection.execute("DELETE FROM unindexed WHERE kind = ? AND tree = ?", [kind, tree])?;
    Ok(())
}

fn covered_action(ticket: &Ticket) -> Option<String> {
    match ticket.reach {
        _ if ticket.revoked.is_some() => None,
        Reach::Once => ticket.fingerprint.as_deref().map(action_key),
        Reach::Place => Some(ANY_ACTION.to_owned()),
    }
}

pub(super) fn raise_cutoff(connection: &Connection, slot: &str, at: DateTime<Utc>) -> Result<(), Fault> {
    let raise = "INSERT INTO cutoffs VALUES (?, ?) ON CONFLICT (slot) DO UPDATE SET at = max(at, excluded.at)";
    connection.execute(raise, params![slot, at.timestamp_micros()])?;
    Ok(())
}

pub(super) fn cutoff(connection: &Connection, slot: &Slot) -> Result<Option<DateTime<Utc>>, Fault> {
    let (kept, reserved): (Option<i64>, Option<i64>) = connection.query_row(
        "SELECT (SELECT at FROM cutoffs WHERE slot = ?1), (SELECT max(at) FROM reservations WHERE slot = ?1)",
        [slot_key(slot)],
        |row| Ok((row.get(0)?, row.get(1)?)),
    )?;
    Ok(kept.max(reserved).map(records::time_from))
}

/// The live tickets of one slot and action that are all reserved, or all not.
struct Group<'a> {
    slot: &'a str,
    action: &'a str,
    reserved: bool,
    now: i64,
}

const LIVE: &str = "SELECT created, ticket_id FROM coverage INDEXED BY coverage_by_expiry
    WHERE slot = ? AND action = ? AND reserved = ? AND expires > ?";
const NEWEST_LIVE: &str = "SELECT created, ticket_id FROM coverage INDEXED BY coverage_by_age
    WHERE slot = ? AND action = ? AND reserved = ? AND expires > ? ORDER BY created DESC, ticket_id DESC";

impl Group<'_> {
    fn take(&self, statement: &mut rusqlite::Statement, count: usize) -> Result<Vec<(i64, String)>, Fault> {
        let values = params![self.slot, self.action, self.reserved, self.now];
        let found = statement.query_map(values, |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(found.take(count).collect::<Result<_, _>>()?)
    }
}

/// The id of the newest live ticket for the action, unreserved if there is such a one.
pub(super) fn covering(
    connection: &Connection,
    slot: &Slot,
    fingerprint: &str,
    now: DateTime<Utc>,
) -> Result<Option<String>, Fault> {
    let (slot, mut live) = (slot_key(slot), connection.prepare(LIVE)?);
    for reserved in [false, true] {
        let mut candidates = Vec::new();
        for action in [&action_key(fingerprint), ANY_ACTION] {
            let group = Group { slot: &slot, action, reserved, now: now.timestamp_micros() };
            // By expiry, the expired ones cost nothing. By age, the live ones cost nothing.
            match group.take(&mut live, FEW + 1)? {
                few if few.len() <= FEW => candidates.extend(few),
                _ => candidates.extend(group.take(&mut connection.prepare(NEWEST_LIVE)?, 1)?),
            }
        }
        if let Some((_, id)) = candidates.into_iter().max() {
            return Ok(Some(id));
        }
    }
    Ok(None)
}

pub(super) fn is_covered(connection: &Connection, ticket: &Ticket, ignored: &[&str]) -> Result<bool, Fault> {
    let (slot, mut live) = (slot_key(&ticket.slot()), connection.prepare(LIVE)?);
    for action in [&action_key(ticket.fingerprint.as_deref().unwrap_or_default()), ANY_ACTION] {
        let group = Group { slot: &slot, action, reserved: false, now: ticket.created.timestamp_micros() };
        if group.take(&mut live, ignored.len() + 1)?.iter().any(|(_, id)| !ignored.contains(&id.as_str())) {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(super) fn set_reserved(connection: &Connection, id: &str, reserved: bool) -> Result<(), Fault> {
    connection.execute("UPDATE coverage SET reserved = ? WHERE ticket_id = ?", params![reserved, id])?;
    Ok(())
}
