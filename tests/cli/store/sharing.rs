//! Stores that an earlier release or the Python capt-hook wrote, and that the Python one goes on writing.

use capt_hook::ticket::Commit::{Conflict, Done};
use capt_hook::ticket::{Ledger, Owner, Place, Places, Slot, Ticket, time};
use rusqlite::Connection;

use super::{at, cutoff, found, install, mint, open, reserve, spend, ticket};
use crate::support::Sandbox;

#[test]
fn the_python_store_opens_whole_and_its_records_are_respelled_exactly() {
    let sandbox = Sandbox::new();
    let path = install(&sandbox, "python.db");
    let store = open(&sandbox);
    let tickets = store.list(None, None, |_| true).unwrap().tickets;
    assert_eq!(tickets.len(), 7);
    let (python, now) = (Connection::open(path).unwrap(), at(86_400));
    for ticket in tickets.iter().map(|held| &held.ticket) {
        let body = python.query_row("SELECT body FROM tickets WHERE id = ?", [&ticket.id], |row| row.get(0));
        assert_eq!(Ok(serde_json::to_string(ticket).unwrap()), body);
        let held = store.covering(&ticket.slot(), ticket.fingerprint.as_deref().unwrap_or("any"), now).unwrap();
        assert_eq!(held.map(|held| held.ticket), ticket.is_live(now).then(|| ticket.clone()));
    }
    assert_eq!(store.cutoff(&tickets[0].ticket.slot()), time::parse("2026-01-01T14:54:00Z").map(Some));
}

#[test]
fn what_another_program_writes_counts_at_once() {
    let revocations = [
        "UPDATE tickets SET body = ?1 WHERE id = 'a'",
        "INSERT OR REPLACE INTO tickets VALUES ('a', 'git.push', 'root', ?1)",
        "INSERT INTO tickets VALUES ('a', 'git.push', 'root', ?1) ON CONFLICT (id) DO UPDATE SET body = excluded.body",
    ];
    for revocation in revocations {
        let sandbox = Sandbox::new();
        let store = open(&sandbox);
        assert_eq!(store.commit(&[mint(Ticket { tree: "other".into(), ..ticket("z", 0) })]), Ok(Done));
        let other = Connection::open(store.path()).unwrap();
        let body = |revoked| serde_json::to_string(&Ticket { revoked, ..ticket("a", 0) }).unwrap();
        other.execute("INSERT INTO tickets VALUES ('a', 'git.push', 'root', ?)", [body(None)]).unwrap();
        assert_eq!(store.commit(&[mint(ticket("b", 1))]), Ok(Conflict));
        assert_eq!(found(&store, 1).unwrap(), "a");
        for second in [4, 5] {
            assert_eq!(other.execute(revocation, [body(Some(at(second)))]), Ok(1));
        }
        assert_eq!(store.commit(&[reserve("a", "one", 6)]), Ok(Conflict));
        assert_eq!(store.commit(&[mint(ticket("b", 6))]), Ok(Conflict));
        assert_eq!((found(&store, 6), cutoff(&store)), (None, Some(at(5))));
    }
}

#[test]
fn revoking_keeps_fields_that_this_release_does_not_know() {
    let sandbox = Sandbox::new();
    let other = Connection::open(install(&sandbox, "python.db")).unwrap();
    other.execute("UPDATE tickets SET body = json_set(body, '$.note', 'kept')", []).unwrap();
    assert!(open(&sandbox).revoke("f00000000001").unwrap().is_some());
    let note = other.query_row("SELECT body ->> 'note' FROM tickets WHERE id = 'f00000000001'", [], |row| row.get(0));
    assert_eq!(note, Ok("kept".to_owned()));
}

/// `format-1.db` is never regenerated: it stands for the stores that users already have.
#[test]
fn a_format_1_store_keeps_its_meaning() {
    let sandbox = Sandbox::new();
    install(&sandbox, "format-1.db");
    let (store, probe) = (open(&sandbox), ticket("", 0));
    let held = store.covering(&probe.slot(), "f", at(9)).unwrap().unwrap();
    assert_eq!((held.ticket, held.reservation.unwrap().call.as_str()), (ticket("111111111111", 0), "toolu_01"));
    assert_eq!(cutoff(&store), Some(at(1)));
    assert_eq!(store.uses("111111111111").unwrap().len(), 1);
    assert_eq!(sandbox.cli(&spend("111111111111", "toolu_02")).code, Some(1));
    let standing = store.covering(&Slot { tree: "standing", ..probe.slot() }, "any", at(9)).unwrap();
    assert_eq!(standing.unwrap().ticket.id, "222222222222");
    assert_eq!(store.cutoff(&Slot { tree: "pruned", ..probe.slot() }), Ok(Some(at(3))));
    assert_eq!(store.check(), Ok(true));
}

#[test]
fn words_that_a_format_1_store_had_used_stay_spent_in_a_fork() {
    let sandbox = Sandbox::new();
    let evidence = r#"[{"id": "words:1", "source": "prompt", "quote": "Push it."}]"#;
    let earlier = Connection::open(install(&sandbox, "format-1.db")).unwrap();
    earlier.execute("UPDATE tickets SET body = json_set(body, '$.evidence', json(?))", [evidence]).unwrap();
    let spent = open(&sandbox)
        .spent(&Slot { tree: "fork", ..ticket("", 0).slot() }, &["words:1", "words:2"], Places::All)
        .unwrap();
    let found: Vec<_> =
        spent.iter().map(|it| (it.turn.as_str(), it.reservation.as_ref().map(|used| used.at))).collect();
    assert_eq!(found, [("words:1", Some(at(1)))]);
}

/// Nor is `format-2.db`. It holds one push that a project's hook line lifted.
#[test]
fn a_format_2_store_keeps_its_meaning() {
    let sandbox = Sandbox::new();
    install(&sandbox, "format-2.db");
    let store = open(&sandbox);
    let held = store.list(None, None, |_| true).unwrap().tickets.remove(0);
    let (own, turns) = (held.ticket.slot(), held.ticket.turns());
    let shared = Slot { owner: Owner::Everyone, ..own };
    assert_eq!(own.owner, Owner::Project);
    assert_eq!(store.covering(&own, "any", held.ticket.created), Ok(Some(held.clone())));
    assert_eq!(store.covering(&shared, "any", held.ticket.created), Ok(None));
    assert_eq!(store.spent(&own, &[&turns[0]], Places::All).unwrap()[0].reservation.as_ref().unwrap().call, "toolu_01");
    let elsewhere = Slot { place: &Place(vec![("branch".into(), "other".into())]), ..own };
    let count = |slot, places| store.spent(slot, &[&turns[0]], places).unwrap().len();
    assert_eq!([count(&own, Places::Own), count(&elsewhere, Places::Own), count(&elsewhere, Places::All)], [1, 0, 1]);
    assert_eq!(store.spent(&shared, &[&turns[0]], Places::All), Ok(Vec::new()));
    assert_eq!(store.check(), Ok(true));
}
