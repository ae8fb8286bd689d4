//! What can be wrong with the database.

use rusqlite::ErrorCode;

/// Kept in `PRAGMA user_version`. Zero is a new file, or one that only the Python capt-hook has written.
pub const FORMAT_VERSION: i64 = 2;

/// Each message continues "the ticket store PATH …".
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("{}: {}", symptom(.0), .0)]
    Sqlite(#[from] rusqlite::Error),
    #[error("cannot be opened: {0}")]
    Io(#[from] std::io::Error),
    #[error("has format {0}, and this capt-hook reads up to format {FORMAT_VERSION}; upgrade capt-hook")]
    Newer(i64),
    #[error("is read-only")]
    ReadOnly,
    #[error("would not survive a crash, since SQLite keeps it in journal mode `{0}`")]
    Journal(String),
    #[error("holds a damaged record for ticket {id}: {cause}")]
    Record { id: String, cause: serde_json::Error },
}

fn symptom(error: &rusqlite::Error) -> &'static str {
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => "is locked by another process",
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => "is corrupt",
        Some(ErrorCode::ReadOnly) => "is read-only",
        Some(ErrorCode::DiskFull) => "is on a full disk",
        Some(ErrorCode::CannotOpen) => "cannot be opened",
        _ => "cannot be used",
    }
}
