//! The ticket store, the counters and the log, through the library and in competing processes.

mod faults;
mod ledgers;
mod log;
mod processes;
mod sharing;

use std::path::PathBuf;

use capt_hook::store::Store;
use capt_hook::ticket::{Change, Ledger, Reach, Reservation, Ticket};
use chrono::{DateTime, TimeDelta, Utc};

use crate::support::{Sandbox, repository};

/// A time in the past, so that the commands' own clock is always later.
pub fn at(seconds: i64) -> DateTime<Utc> {
    "2026-01-01T00:00:00Z".parse::<DateTime<Utc>>().unwrap() + TimeDelta::seconds(seconds)
}

/// A once ticket that never expires, for the action with fingerprint `f`.
pub fn ticket(id: &str, created: i64) -> Ticket {
    Ticket {
        id: id.into(),
        kind: "git.push".into(),
        tree: "root".into(),
        place: [("repo", "api"), ("branch", "main")].into_iter().collect(),
        reach: Reach::Once,
        rule: "asked".into(),
        evidence: Vec::new(),
        fingerprint: Some("f".into()),
        author: "hook:push@root/main".into(),
        created: at(created),
        expires: None,
        revoked: None,
        owner: Default::default(),
    }
}

pub fn mint(ticket: Ticket) -> Change {
    Change::Mint { ticket, seen_cutoff: None }
}

pub fn reserve(ticket: &str, call: &str, seconds: i64) -> Change {
    let reservation = Reservation { call: call.into(), digest: "d".into(), frees_on_failure: true, at: at(seconds) };
    Change::Reserve { ticket: ticket.into(), reservation }
}

/// The id of the ticket that covers the action of [`ticket`].
pub fn found(ledger: &(impl Ledger + ?Sized), seconds: i64) -> Option<String> {
    ledger.covering(&ticket("", 0).slot(), "f", at(seconds)).unwrap().map(|held| held.ticket.id)
}

pub fn cutoff(ledger: &(impl Ledger + ?Sized)) -> Option<DateTime<Utc>> {
    ledger.cutoff(&ticket("", 0).slot()).unwrap()
}

pub fn open(sandbox: &Sandbox) -> Store {
    Store::new(sandbox.state.clone())
}

/// Copies one of `tests/data/stores/` into the sandbox.
pub fn install(sandbox: &Sandbox, fixture: &str) -> PathBuf {
    sandbox.write(open(sandbox).path(), std::fs::read(repository("tests/data/stores").join(fixture)).unwrap())
}

/// The arguments that spend a [`ticket`].
pub fn spend<'a>(id: &'a str, call: &'a str) -> Vec<&'a str> {
    let fixed = "--place repo=api --place branch=main --tree root --session root --fingerprint f --summary push";
    ["ticket", "spend", id, "--call", call].into_iter().chain(fixed.split(' ')).collect()
}
