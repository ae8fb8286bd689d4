//! Opening the SQLite file, and bringing it to the current format.

use std::fs::OpenOptions;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior};

use super::fault::{FORMAT_VERSION, Fault};
use super::heard;
use crate::sys;

/// The first process to open the store reads the whole write-ahead log, so its length is start-up time.
const LONGEST_WAL: u64 = 256 * 1024;

/// SQLite would create the file readable by all. It gives the files beside it the mode that it finds here.
pub(super) fn create_file(path: &Path) -> Result<(), Fault> {
    // Only a new file is opened: closing a descriptor drops every lock that this process holds on the file.
    match sys::file::open_private(path, OpenOptions::new().write(true).create_new(true)) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error.into()),
        _ => Ok(()),
    }
}

/// The store at the current format, or `None` when there is no file.
pub(super) fn open(path: &Path, timeout: Duration) -> Result<Option<Connection>, Fault> {
    if !path.try_exists()? {
        return Ok(None);
    }
    // An absolute path cannot be taken for a `file:` URI.
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(std::path::absolute(path)?, flags)?;
    connection.busy_timeout(timeout)?;
    // A checkpoint on every exit would double the cost of a mint. A commit is durable once it is in the log.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let is_current = format_of(&connection)? == FORMAT_VERSION;
    // On macOS, only `fullfsync` gets a commit past the drive's own cache.
    connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")?;
    if !is_current {
        upgrade(&connection, path, timeout)?;
    }
    Ok(Some(connection))
}

/// Takes the write lock at once, so that what the transaction reads cannot change before it writes.
pub(super) fn begin_writing(connection: &Connection) -> Result<Transaction<'_>, Fault> {
    require_writable(connection)?;
    Ok(Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?)
}

/// A ticket that nobody could revoke must not lift anything.
pub(super) fn require_writable(connection: &Connection) -> Result<(), Fault> {
    if connection.is_readonly(rusqlite::MAIN_DB)? { Err(Fault::ReadOnly) } else { Ok(()) }
}

fn format_of(connection: &Connection) -> Result<i64, Fault> {
    match connection.query_row("PRAGMA user_version", [], |row| row.get(0))? {
        known @ 0..=FORMAT_VERSION => Ok(known),
        other => Err(Fault::Newer(other)),
    }
}

fn upgrade(connection: &Connection, path: &Path, timeout: Duration) -> Result<(), Fault> {
    require_writable(connection)?;
    set_journal(connection, journal_for(path), timeout)?;
    let transaction = begin_writing(connection)?;
    let format = format_of(&transaction)?;
    if format == FORMAT_VERSION {
        return Ok(());
    }
    if format == 0 {
        transaction.execute_batch(include_str!("format_1.sql"))?;
    }
    transaction.execute_batch(include_str!("format_2.sql"))?;
    heard::add_all(&transaction)?;
    transaction.pragma_update(None, "user_version", FORMAT_VERSION)?;
    transaction.commit()?;
    checkpoint(connection, timeout);
    for suffix in ["", "-wal", "-shm"] {
        // The Python capt-hook leaves these readable by all. If they belong to another user, they stay so.
        let _ = sys::file::make_private(&beside(path, suffix));
    }
    Ok(())
}

/// A write-ahead log needs memory that all its readers share, which two machines do not have.
fn journal_for(path: &Path) -> &'static str {
    if sys::file::is_on_network(path) { "delete" } else { "wal" }
}

/// When two processes switch a new file at once, SQLite fails one of them without waiting.
fn set_journal(connection: &Connection, mode: &str, timeout: Duration) -> Result<(), Fault> {
    let started = Instant::now();
    loop {
        match connection.pragma_update_and_check(None, "journal_mode", mode, |row| row.get::<_, String>(0)) {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) && started.elapsed() < timeout => {
                std::thread::sleep(Duration::from_millis(2));
            }
            Err(error) => return Err(error.into()),
            // Where SQLite cannot switch, it answers with the mode that stays. Either of ours is safe.
            Ok(answer) if matches!(answer.as_str(), "wal" | "delete") => return Ok(()),
            Ok(answer) => return Err(Fault::Journal(answer)),
        }
    }
}

pub(super) fn keep_wal_short(connection: &Connection, path: &Path, timeout: Duration) {
    // SQLite keeps the log beside the file that a link points to.
    let path = connection.path().map_or(path, Path::new);
    if std::fs::metadata(beside(path, "-wal")).is_ok_and(|wal| wal.len() > LONGEST_WAL) {
        checkpoint(connection, timeout);
    }
}

/// Moves the log into the main file, unless another process is using it. Failing loses nothing: a later commit retries.
pub(super) fn checkpoint(connection: &Connection, timeout: Duration) {
    let _ = connection.busy_timeout(Duration::ZERO);
    let _ = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()));
    let _ = connection.busy_timeout(timeout);
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_local_store_gets_a_log_and_full_flushes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tickets.db");
        create_file(&path).unwrap();
        let connection = open(&path, Duration::ZERO).unwrap().unwrap();
        assert_eq!(connection.pragma_query_value(None, "journal_mode", |row| row.get(0)), Ok("wal".to_owned()));
        assert_eq!(connection.pragma_query_value(None, "fullfsync", |row| row.get(0)), Ok(true));
    }

    #[test]
    fn a_journal_that_a_crash_would_lose_is_refused() {
        let in_memory = Connection::open_in_memory().unwrap();
        assert!(
            matches!(set_journal(&in_memory, "wal", Duration::ZERO), Err(Fault::Journal(mode)) if mode == "memory")
        );
    }
}
