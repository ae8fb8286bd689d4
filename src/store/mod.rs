//! What outlives one event: tickets, counters and the log.
//!
//! Each has its own files, so that trouble with one leaves the others working.

mod attempts;
mod counters;
mod database;
mod fault;
mod files;
mod heard;
mod index;
pub mod log;
pub mod manage;
mod records;
mod rows;

use std::cell::OnceCell;
use std::path::PathBuf;
use std::time::Duration;

use chrono::{DateTime, Utc};
use rusqlite::{Connection, Transaction};

use self::attempts::Attempts;
use self::counters::Counters;
use self::database::begin_writing;
pub use self::fault::FORMAT_VERSION;
use self::fault::Fault;
pub use self::files::{OWN_FOLDER, new_ticket_id, private_dir, state_dir};
use self::rows::Rows;
use crate::sys::deadline;
use crate::ticket::change::apply_to_tickets;
use crate::ticket::confirmation::Attempt;
use crate::ticket::{Change, Commit, Held, Ledger, Places, Slot, Spent};

/// Tickets and counters under one state folder. Nothing is opened before it is needed, and reading creates nothing.
#[derive(Debug)]
pub struct Store {
    state_dir: PathBuf,
    timeout: Duration,
    connection: OnceCell<Connection>,
}

impl Store {
    pub fn new(state_dir: PathBuf) -> Self {
        Self { state_dir, timeout: Duration::from_secs(10), connection: OnceCell::new() }
    }

    /// Sets how long to wait for another process's lock.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// The ticket database.
    pub fn path(&self) -> PathBuf {
        self.state_dir.join("hooks/tickets.db")
    }

    /// Writes all of the changes or none. After `Done`, the tickets are on disk.
    pub fn commit(&self, changes: &[Change]) -> Result<Commit, String> {
        for change in changes {
            if let Change::Attempt { tree, attempt } = change {
                Attempts::new(&self.state_dir).append(tree, attempt)?;
            }
        }
        let transaction = match self.connection_for(changes).map_err(|fault| self.explain(fault))? {
            Some(connection) => match draft(connection, changes).map_err(|fault| self.explain(fault))? {
                (transaction, Commit::Done) => Some(transaction),
                (_, Commit::Conflict) => return Ok(Commit::Conflict),
            },
            None if changes.iter().any(|change| matches!(change, Change::Reserve { .. })) => {
                return Ok(Commit::Conflict);
            }
            None => None,
        };
        // Counters are locked last, so that a wait for the database never holds up a hook that only counts.
        self.counters().commit_with(changes, || match transaction {
            Some(transaction) => self.finish(transaction).map_err(|fault| self.explain(fault)),
            None => Ok(()),
        })
    }

    fn connection_for(&self, changes: &[Change]) -> Result<Option<&Connection>, Fault> {
        if changes.iter().any(|change| matches!(change, Change::Mint { .. } | Change::Record(_))) {
            database::create_file(&self.path())?;
            return self.existing()?.ok_or(Fault::Io(std::io::ErrorKind::NotFound.into())).map(Some);
        }
        for change in changes.iter().filter(|change| change.is_for_tickets()) {
            let Some(connection) = self.existing()? else { return Ok(None) };
            // Most failed calls hold no ticket, and need not queue for the write lock to learn that.
            if !matches!(change, Change::CallFailed { call } if rows::freed_by_failure(connection, call)?.is_empty()) {
                return Ok(Some(connection));
            }
        }
        Ok(None)
    }

    fn existing(&self) -> Result<Option<&Connection>, Fault> {
        if let Some(connection) = self.connection.get() {
            return Ok(Some(connection));
        }
        let opened = database::open(&self.path(), deadline::within(self.timeout))?;
        Ok(opened.map(|connection| self.connection.get_or_init(|| connection)))
    }

    fn finish(&self, transaction: Transaction) -> Result<(), Fault> {
        transaction.commit()?;
        if let Some(connection) = self.connection.get() {
            database::keep_wal_short(connection, &self.path(), self.timeout);
        }
        Ok(())
    }

    /// Reads one snapshot in which the index is current for the slot.
    fn look_up<T>(
        &self,
        slot: &Slot,
        read: impl FnOnce(&Connection) -> Result<Option<T>, Fault>,
    ) -> Result<Option<T>, Fault> {
        let Some(connection) = self.existing()? else { return Ok(None) };
        database::require_writable(connection)?;
        let snapshot = connection.unchecked_transaction()?;
        if index::is_current(&snapshot, slot)? {
            return read(&snapshot);
        }
        drop(snapshot);
        let transaction = begin_writing(connection)?;
        index::catch_up(&transaction, slot.kind, slot.tree)?;
        let found = read(&transaction)?;
        self.finish(transaction)?;
        Ok(found)
    }

    fn counters(&self) -> Counters {
        Counters::new(&self.state_dir, deadline::within(self.timeout))
    }

    fn explain(&self, fault: Fault) -> String {
        format!("the ticket store {} {fault}", self.path().display())
    }
}

fn draft<'a>(connection: &'a Connection, changes: &[Change]) -> Result<(Transaction<'a>, Commit), Fault> {
    let transaction = begin_writing(connection)?;
    let outcome = apply_to_tickets(&mut Rows(&transaction), changes)?;
    Ok((transaction, outcome))
}

impl Ledger for Store {
    fn covering(&self, slot: &Slot, fingerprint: &str, now: DateTime<Utc>) -> Result<Option<Held>, String> {
        let read = |connection: &Connection| match index::covering(connection, slot, fingerprint, now)? {
            Some(id) => records::get(connection, &id),
            None => Ok(None),
        };
        let found = self.look_up(slot, read).map_err(|fault| self.explain(fault))?;
        // The index only points. The record decides.
        Ok(found.filter(|held| held.ticket.is_live(now) && held.ticket.covers(slot, fingerprint)))
    }

    fn cutoff(&self, slot: &Slot) -> Result<Option<DateTime<Utc>>, String> {
        self.look_up(slot, |connection| index::cutoff(connection, slot)).map_err(|fault| self.explain(fault))
    }

    fn spent(&self, slot: &Slot, turns: &[&str], places: Places) -> Result<Vec<Spent>, String> {
        self.read(|connection| heard::spent(connection, slot, turns, places))
    }

    fn attempts(&self, tree: &str) -> Result<Vec<Attempt>, String> {
        Attempts::new(&self.state_dir).read(tree)
    }

    fn count(&self, key: &str) -> Result<u32, String> {
        self.counters().read(key)
    }
}
