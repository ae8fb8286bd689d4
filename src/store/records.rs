//! Reading single tickets and their reservations.

use chrono::{DateTime, Utc};
use rusqlite::{Connection, Row};

use super::fault::Fault;
use crate::ticket::{Held, Owner, Reservation, Ticket};

/// The columns that [`parse_held`] reads.
pub(super) const SELECT_HELD: &str = "SELECT id, body, id IN project_tickets, call, digest, frees_on_failure, at
    FROM tickets LEFT JOIN reservations ON ticket_id = id";

/// From a row that starts with `id, body`.
pub(super) fn parse_record(row: &Row) -> Result<Ticket, Fault> {
    let id: String = row.get(0)?;
    let body = row.get_ref(1)?.as_bytes().unwrap_or_default();
    serde_json::from_slice(body).map_err(|cause| Fault::Record { id, cause })
}

/// From a row that starts with `id, body, id IN project_tickets`.
pub(super) fn parse(row: &Row) -> Result<Ticket, Fault> {
    let owner = if row.get(2)? { Owner::Project } else { Owner::Everyone };
    Ok(Ticket { owner, ..parse_record(row)? })
}

pub(super) fn parse_held(row: &Row) -> Result<Held, Fault> {
    Ok(Held { ticket: parse(row)?, reservation: parse_reservation(row)? })
}

pub(super) fn parse_reservation(row: &Row) -> Result<Option<Reservation>, Fault> {
    let Some(call) = row.get("call")? else { return Ok(None) };
    let (digest, frees_on_failure) = (row.get("digest")?, row.get("frees_on_failure")?);
    Ok(Some(Reservation { call, digest, frees_on_failure, at: time_from(row.get("at")?) }))
}

/// A number that is no time reads as the latest one, which lets no evidence past.
pub(super) fn time_from(micros: i64) -> DateTime<Utc> {
    DateTime::from_timestamp_micros(micros).unwrap_or(DateTime::<Utc>::MAX_UTC)
}

pub(super) fn get(connection: &Connection, id: &str) -> Result<Option<Held>, Fault> {
    connection.prepare(&format!("{SELECT_HELD} WHERE id = ?"))?.query([id])?.next()?.map(parse_held).transpose()
}
