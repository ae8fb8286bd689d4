//! What people and downstream systems do to tickets. Nothing here mints.

use chrono::{DateTime, Utc};
use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;

use super::database::{self, begin_writing};
use super::fault::Fault;
use super::{Store, heard, index, records, rows};
use crate::ticket::{Held, Place, Ticket, time};

/// A downstream system's record that it acted on a ticket.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Use {
    #[serde(with = "time")]
    pub at: DateTime<Utc>,
    /// `committed` or `released`.
    pub state: String,
    pub session: String,
    pub agent: String,
    pub call: String,
    pub fingerprint: String,
    pub summary: String,
}

/// The action that a downstream system is about to take.
#[derive(Debug, Clone)]
pub struct Spending {
    pub tree: String,
    pub place: Place,
    pub fingerprint: String,
    pub session: String,
    pub agent: String,
    pub call: String,
    pub summary: String,
}

/// Why a ticket does not cover a [`Spending`].
#[derive(Debug, Clone, PartialEq)]
pub enum Refusal {
    OtherTree(String),
    OtherPlace(Place),
    OtherAction,
    Revoked(DateTime<Utc>),
    Expired(DateTime<Utc>),
    ReservedBy(String),
}

#[derive(Debug, Default)]
pub struct Listing {
    /// Oldest first.
    pub tickets: Vec<Held>,
    /// The ids of records that cannot be read.
    pub damaged: Vec<String>,
}

impl Store {
    /// Whether the store is there, after checking that it is sound and can be written.
    pub fn check(&self) -> Result<bool, String> {
        let verdict = self.read(|connection| {
            let transaction = begin_writing(connection)?;
            Ok(Some(transaction.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))?))
        })?;
        match verdict {
            Some(fault) if fault != "ok" => {
                Err(format!("the ticket store {} is corrupt: {fault}", self.path().display()))
            }
            _ => Ok(verdict.is_some()),
        }
    }

    pub fn list(
        &self,
        kind: Option<&str>,
        tree: Option<&str>,
        keep: impl Fn(&Held) -> bool,
    ) -> Result<Listing, String> {
        self.read(|connection| select(connection, kind, tree, keep))
    }

    /// The id itself if a ticket has it, else the first few ids that start with it.
    pub fn ids_starting_with(&self, prefix: &str) -> Result<Vec<String>, String> {
        let ids: Vec<String> = self.read(|connection| {
            let search = "SELECT id FROM tickets WHERE id >= ?1 AND id < ?1 || char(0x10ffff) ORDER BY id LIMIT 5";
            Ok(connection.prepare(search)?.query_map([prefix], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })?;
        Ok(if ids.iter().any(|id| id == prefix) { vec![prefix.to_owned()] } else { ids })
    }

    pub fn get(&self, id: &str) -> Result<Option<Held>, String> {
        self.read(|connection| records::get(connection, id))
    }

    /// Oldest first.
    pub fn uses(&self, id: &str) -> Result<Vec<Use>, String> {
        self.read(|connection| {
            let mut uses = connection.prepare(
                "SELECT at, state, session, agent, call, fingerprint, summary FROM uses WHERE ticket_id = ? ORDER BY id",
            )?;
            let uses = uses.query_map([id], |row| {
                let unreadable = |cause: String| rusqlite::types::FromSqlError::Other(cause.into());
                Ok(Use {
                    at: time::parse(&row.get::<_, String>(0)?).map_err(unreadable)?,
                    state: row.get(1)?,
                    session: row.get(2)?,
                    agent: row.get(3)?,
                    call: row.get(4)?,
                    fingerprint: row.get(5)?,
                    summary: row.get(6)?,
                })
            })?;
            Ok(uses.collect::<Result<_, _>>()?)
        })
    }

    /// Revoking again moves the time, and so rules out the evidence since. `None` when there is no such ticket.
    pub fn revoke(&self, id: &str) -> Result<Option<Held>, String> {
        self.write(|connection| {
            let Some(Held { ticket, .. }) = records::get(connection, id)? else { return Ok(None) };
            // The clock is read under the lock, so that the wait for it cannot put the cutoff in the past.
            rows::set_time(connection, id, "revoked", Utc::now())?;
            match index::catch_up(connection, &ticket.kind, &ticket.tree) {
                // Another ticket's damage keeps this one queued, and must not keep it live.
                Ok(()) | Err(Fault::Record { .. }) => records::get(connection, id),
                Err(fault) => Err(fault),
            }
        })
    }

    /// Records one use for each call. `None` when there is no such ticket.
    pub fn spend(&self, id: &str, spending: &Spending) -> Result<Option<Result<Ticket, Refusal>>, String> {
        self.write(|connection| {
            let Some(held) = records::get(connection, id)? else { return Ok(None) };
            let now = Utc::now();
            if let Some(refusal) = refusal(&held.ticket, spending, now) {
                return Ok(Some(Err(refusal)));
            }
            if let Some(other) = sole_user(connection, &held)?.filter(|call| *call != spending.call) {
                return Ok(Some(Err(Refusal::ReservedBy(other))));
            }
            let Spending { session, agent, call, fingerprint, summary, .. } = spending;
            connection.execute(
                "INSERT INTO uses (ticket_id, at, state, session, agent, call, fingerprint, summary)
                 VALUES (?, ?, 'committed', ?, ?, ?, ?, ?) ON CONFLICT (ticket_id, call) DO NOTHING",
                params![id, time::spell(now).replace('Z', "+00:00"), session, agent, call, fingerprint, summary],
            )?;
            Ok(Some(Ok(held.ticket)))
        })
    }

    /// The ticket and how many uses were handed back. A reservation stays: anyone can run this, the agent too.
    pub fn release(&self, id: &str, call: &str) -> Result<Option<(Ticket, usize)>, String> {
        self.write(|connection| {
            let Some(held) = records::get(connection, id)? else { return Ok(None) };
            let release = "UPDATE uses SET state = 'released' WHERE ticket_id = ? AND call = ? AND state = 'committed'";
            Ok(Some((held.ticket, connection.execute(release, [id, call])?)))
        })
    }

    /// What [`Store::prune`] would delete.
    pub fn prunable(&self, before: DateTime<Utc>) -> Result<Listing, String> {
        self.list(None, None, |held| ended_before(held, before))
    }

    /// Deletes the tickets that ended before that time, with their uses. Their cutoffs stay.
    pub fn prune(&self, before: DateTime<Utc>) -> Result<Listing, String> {
        let pruned = self.write(|connection| {
            let ended = select(connection, None, None, |held| ended_before(held, before))?;
            heard::outlive(connection, &ended.tickets)?;
            let mut deletes = Vec::new();
            for rows in [
                "uses WHERE ticket_id",
                "reservations WHERE ticket_id",
                "project_tickets WHERE ticket_id",
                "tickets WHERE id",
            ] {
                deletes.push(connection.prepare(&format!("DELETE FROM {rows} = ?"))?);
            }
            for Held { ticket, reservation } in &ended.tickets {
                if let Some(cutoff) = ticket.revoked.max(reservation.as_ref().map(|reservation| reservation.at)) {
                    index::raise_cutoff(connection, &index::slot_key(&ticket.slot()), cutoff)?;
                }
                for delete in &mut deletes {
                    delete.execute([&ticket.id])?;
                }
            }
            connection.execute("DELETE FROM unindexed WHERE ticket_id NOT IN (SELECT id FROM tickets)", [])?;
            Ok(ended)
        })?;
        if let Some(connection) = self.connection.get().filter(|_| !pruned.tickets.is_empty()) {
            // This only gives the space back, and SQLite reuses it otherwise.
            let _ = connection.execute_batch("VACUUM");
            database::checkpoint(connection, self.timeout);
        }
        Ok(pruned)
    }

    /// A missing store answers as an empty one.
    pub(super) fn read<T: Default>(&self, read: impl FnOnce(&Connection) -> Result<T, Fault>) -> Result<T, String> {
        let answer = self.existing().and_then(|connection| connection.map_or_else(|| Ok(T::default()), read));
        answer.map_err(|fault| self.explain(fault))
    }

    fn write<T: Default>(&self, write: impl FnOnce(&Connection) -> Result<T, Fault>) -> Result<T, String> {
        self.read(|connection| {
            let transaction = begin_writing(connection)?;
            let answer = write(&transaction)?;
            self.finish(transaction)?;
            Ok(answer)
        })
    }
}

fn select(
    connection: &Connection,
    kind: Option<&str>,
    tree: Option<&str>,
    keep: impl Fn(&Held) -> bool,
) -> Result<Listing, Fault> {
    let query = format!("{} WHERE kind = ifnull(?, kind) AND tree = ifnull(?, tree)", records::SELECT_HELD);
    let mut statement = connection.prepare(&query)?;
    let mut found = statement.query([kind, tree])?;
    let mut listing = Listing::default();
    while let Some(row) = found.next()? {
        match records::parse_held(row) {
            Ok(held) => listing.tickets.extend(Some(held).filter(&keep)),
            Err(Fault::Record { id, .. }) => listing.damaged.push(id),
            Err(fault) => return Err(fault),
        }
    }
    listing.tickets.sort_by_key(|held| held.ticket.created);
    Ok(listing)
}

fn ended_before(Held { ticket, reservation }: &Held, before: DateTime<Utc>) -> bool {
    let used = reservation.as_ref().map(|reservation| reservation.at);
    [ticket.revoked, ticket.expires, used].into_iter().flatten().any(|end| end < before)
}

/// The one call that may spend a reserved ticket. When the reserving event had no call id, the first to spend it.
fn sole_user(connection: &Connection, held: &Held) -> Result<Option<String>, Fault> {
    match &held.reservation {
        Some(reservation) if reservation.call.is_empty() => {
            let first = "SELECT call FROM uses WHERE ticket_id = ? ORDER BY id LIMIT 1";
            Ok(connection.query_row(first, [&held.ticket.id], |row| row.get(0)).optional()?)
        }
        reservation => Ok(reservation.as_ref().map(|reservation| reservation.call.clone())),
    }
}

fn refusal(ticket: &Ticket, spending: &Spending, now: DateTime<Utc>) -> Option<Refusal> {
    if ticket.tree != spending.tree {
        Some(Refusal::OtherTree(ticket.tree.clone()))
    } else if ticket.place != spending.place {
        Some(Refusal::OtherPlace(ticket.place.clone()))
    } else if !ticket.covers(&ticket.slot(), &spending.fingerprint) {
        Some(Refusal::OtherAction)
    } else if !ticket.is_live(now) {
        ticket.revoked.map(Refusal::Revoked).or(ticket.expires.map(Refusal::Expired))
    } else {
        None
    }
}
