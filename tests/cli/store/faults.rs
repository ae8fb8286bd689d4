//! A store that is missing, locked, corrupt, read-only, full or too new.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use capt_hook::store::{Store, log};
use capt_hook::ticket::Commit::Done;
use capt_hook::ticket::{Change, Ledger, Ticket};
use rusqlite::Connection;

use super::{at, cutoff, found, install, mint, open, spend, ticket};
use crate::support::{Sandbox, finish};

/// Lookups and mints fail with the cause, counters still work, and the file is as it was.
fn assert_refused(sandbox: &Sandbox, cause: &str) {
    let store = open(sandbox).with_timeout(Duration::from_millis(50));
    let before = fs::read(store.path()).unwrap();
    let lookup = store.covering(&ticket("", 0).slot(), "f", at(0)).unwrap_err();
    for error in [lookup, store.commit(&[mint(ticket("new", 0))]).unwrap_err(), store.check().unwrap_err()] {
        assert!(error.contains(cause) && error.contains("tickets.db"), "{error}");
    }
    assert_eq!(store.commit(&[Change::Count { key: "k".into(), seen: 0 }]), Ok(Done));
    assert!(fs::read(store.path()).unwrap() == before);
}

#[test]
fn reading_and_tidying_create_nothing() {
    let sandbox = Sandbox::new();
    let store = open(&sandbox);
    assert_eq!((found(&store, 0), cutoff(&store), store.count("k"), store.check()), (None, None, Ok(0), Ok(false)));
    assert_eq!(store.commit(&[Change::CallFailed { call: "one".into() }, Change::Reset { key: "k".into() }]), Ok(Done));
    for args in [&["ticket", "list"][..], &["ticket", "prune", "--older-than", "1d"], &["log"]] {
        assert_eq!(sandbox.cli(args).code, Some(0));
    }
    assert_eq!(sandbox.cli(&spend("a", "one")).code, Some(1));
    assert_eq!(fs::read_dir(&sandbox.state).unwrap().count(), 0);
}

#[test]
fn everything_written_is_private() {
    fn files_below(path: &Path) -> usize {
        let mode = fs::metadata(path).unwrap().permissions().mode() & 0o777;
        assert_eq!(mode, if path.is_dir() { 0o700 } else { 0o600 }, "{}", path.display());
        fs::read_dir(path).map_or(1, |entries| entries.map(|entry| files_below(&entry.unwrap().path())).sum())
    }
    let sandbox = Sandbox::new();
    let state = sandbox.state.join("new folder");
    let changes = [mint(ticket("a", 0)), Change::Count { key: "../k".into(), seen: 0 }];
    assert_eq!(Store::new(state.clone()).commit(&changes), Ok(Done));
    log::append(&state, log::Entry::new("Stop", "block"));
    assert_eq!(files_below(&state), 6);
}

#[test]
fn a_file_that_is_no_database_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write(open(&sandbox).path(), "not a database\n".repeat(500));
    assert_refused(&sandbox, "is corrupt");
}

#[test]
fn a_store_cut_short_is_left_alone() {
    let sandbox = Sandbox::new();
    let path = install(&sandbox, "python.db");
    fs::File::options().write(true).open(path).unwrap().set_len(8192).unwrap();
    assert_refused(&sandbox, "is corrupt");
}

#[test]
fn a_newer_format_is_left_alone() {
    let sandbox = Sandbox::new();
    Connection::open(install(&sandbox, "python.db")).unwrap().execute_batch("PRAGMA user_version = 3").unwrap();
    assert_refused(&sandbox, "has format 3, and this capt-hook reads up to format 2");
}

#[test]
fn a_lock_is_waited_for_only_so_long() {
    let sandbox = Sandbox::new();
    let holder = Connection::open(install(&sandbox, "python.db")).unwrap();
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_refused(&sandbox, "is locked");
}

#[test]
fn a_read_only_store_lifts_nothing() {
    let sandbox = Sandbox::new();
    assert_eq!(open(&sandbox).commit(&[mint(ticket("a", 0))]), Ok(Done));
    let path = open(&sandbox).path();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o400)).unwrap();
    if fs::File::options().write(true).open(&path).is_ok() {
        // Modes do not bind root. A write version above 2 in the header makes SQLite treat the file the same way.
        Connection::open(&path).unwrap().execute_batch("PRAGMA journal_mode = DELETE").unwrap();
        let mut bytes = fs::read(&path).unwrap();
        bytes[18] = 3;
        fs::write(&path, bytes).unwrap();
    }
    assert_refused(&sandbox, "is read-only");
}

#[test]
fn a_write_that_does_not_fit_is_reported_and_loses_nothing() {
    let sandbox = Sandbox::new();
    let store = open(&sandbox);
    assert_eq!(store.commit(&[mint(ticket("a", 0))]), Ok(Done));
    let mut capped = sandbox.program("/bin/sh");
    capped.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$0\" \"$@\"", env!("CARGO_BIN_EXE_capt-hook")]);
    let finished = finish(capped.args(spend("a", "one")), "");
    assert_eq!((finished.code, finished.stdout.as_str()), (Some(1), ""));
    assert!(finished.stderr.contains("tickets.db") && finished.stderr.contains("disk"), "{finished:?}");
    assert_eq!((store.check(), store.uses("a"), found(&store, 1)), (Ok(true), Ok(Vec::new()), Some("a".into())));
}

#[test]
fn a_damaged_record_stops_only_its_own_kind_and_tree() {
    let sandbox = Sandbox::new();
    let (store, elsewhere) = (open(&sandbox), Ticket { tree: "other".into(), ..ticket("b", 0) });
    assert_eq!(store.commit(&[mint(ticket("a", 0)), mint(elsewhere.clone())]), Ok(Done));
    let damage = "INSERT INTO tickets VALUES ('bad', 'git.push', 'root', '{')";
    Connection::open(store.path()).unwrap().execute_batch(damage).unwrap();
    assert!(store.cutoff(&ticket("a", 0).slot()).unwrap_err().contains("damaged record for ticket bad"));
    assert!(store.covering(&elsewhere.slot(), "f", at(1)).unwrap().is_some());
    assert!(store.revoke("a").unwrap().unwrap().ticket.revoked.is_some());
    assert_eq!(store.list(None, None, |_| true).unwrap().damaged, ["bad"]);
}

#[test]
fn the_write_ahead_log_stays_short() {
    let sandbox = Sandbox::new();
    for number in 0..40 {
        let id = number.to_string();
        assert_eq!(
            open(&sandbox).commit(&[mint(Ticket { fingerprint: Some(id.clone()), ..ticket(&id, 0) })]),
            Ok(Done)
        );
        assert!(fs::metadata(sandbox.state.join("hooks/tickets.db-wal")).unwrap().len() <= 256 * 1024);
    }
}
