//! One suite for both ledgers.

use capt_hook::store::Store;
use capt_hook::ticket::Commit::{Conflict, Done};
use capt_hook::ticket::{Change, Commit, Ledger, MemoryLedger, Reach, Reservation, Slot, Ticket};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{at, cutoff, found, mint, open, reserve, ticket};
use crate::support::Sandbox;

trait Writable: Ledger {
    fn write(&mut self, changes: &[Change]) -> Commit;
}

impl Writable for MemoryLedger {
    fn write(&mut self, changes: &[Change]) -> Commit {
        self.apply(changes)
    }
}

impl Writable for Store {
    fn write(&mut self, changes: &[Change]) -> Commit {
        self.commit(changes).unwrap()
    }
}

fn on_both(check: impl Fn(&mut dyn Writable)) {
    check(&mut MemoryLedger::default());
    let sandbox = Sandbox::new();
    check(&mut open(&sandbox));
}

fn count(key: &str, seen: u32) -> Change {
    Change::Count { key: key.into(), seen }
}

fn free(ticket: &str, call: &str) -> Change {
    Change::Free { ticket: ticket.into(), call: call.into() }
}

fn end(ticket: &str, seconds: i64) -> Change {
    Change::End { ticket: ticket.into(), at: at(seconds) }
}

#[test]
fn a_once_ticket_covers_its_own_action_until_it_expires() {
    on_both(|ledger| {
        let minted = Ticket { expires: Some(at(10)), ..ticket("a", 0) };
        assert_eq!(ledger.write(&[mint(minted.clone())]), Done);
        let reordered = [("branch", "main"), ("repo", "api")].into_iter().collect();
        let held = ledger.covering(&Slot { place: &reordered, ..minted.slot() }, "f", at(9)).unwrap();
        assert_eq!(held.unwrap().ticket, minted);
        assert_eq!(found(ledger, 10), None);
        assert_eq!(ledger.covering(&minted.slot(), "g", at(1)), Ok(None));
        let (here, fewer) = (minted.slot(), [("repo", "api")].into_iter().collect());
        for other in [Slot { kind: "other", ..here }, Slot { tree: "other", ..here }, Slot { place: &fewer, ..here }] {
            assert_eq!(ledger.covering(&other, "f", at(1)), Ok(None));
        }
    });
}

#[test]
fn a_place_ticket_covers_any_action_and_the_newest_wins() {
    on_both(|ledger| {
        let standing = Ticket { reach: Reach::Place, fingerprint: None, ..ticket("b", 1) };
        assert_eq!(ledger.write(&[mint(ticket("a", 0))]), Done);
        assert_eq!(ledger.write(&[mint(standing.clone())]), Done);
        assert_eq!(found(ledger, 2).unwrap(), "b");
        assert!(ledger.covering(&standing.slot(), "g", at(2)).unwrap().is_some());
    });
}

#[test]
fn the_newest_of_many_live_tickets_is_found() {
    on_both(|ledger| {
        let numbered = |n: i64| mint(Ticket { expires: Some(at(1000 + n % 70)), ..ticket(&n.to_string(), n) });
        assert_eq!(ledger.write(&(0..100).map(numbered).collect::<Vec<_>>()), Done);
        assert_eq!([500, 1030, 1060].map(|now| found(ledger, now).unwrap()), ["99", "69", "69"]);
    });
}

#[test]
fn a_covered_action_is_not_minted_twice() {
    on_both(|ledger| {
        assert_eq!(ledger.write(&[Change::Record(ticket("a", 0))]), Done);
        assert_eq!(ledger.write(&[mint(ticket("b", 1))]), Conflict);
        assert_eq!(ledger.write(&[Change::Record(ticket("c", 2))]), Done);
        assert_eq!(found(ledger, 3).unwrap(), "a");
    });
}

#[test]
fn a_reservation_is_exclusive_and_uses_up_earlier_evidence() {
    on_both(|ledger| {
        assert_eq!(ledger.write(&[reserve("a", "one", 5)]), Conflict);
        assert_eq!(ledger.write(&[mint(ticket("a", 5)), reserve("a", "one", 5)]), Done);
        assert_eq!(cutoff(ledger), Some(at(5)));
        assert_eq!(ledger.write(&[reserve("a", "two", 6)]), Conflict);
        assert_eq!(ledger.write(&[mint(ticket("b", 6))]), Conflict);
        assert_eq!(ledger.write(&[Change::Mint { ticket: ticket("b", 4), seen_cutoff: Some(at(5)) }]), Done);
        assert_eq!(found(ledger, 7).unwrap(), "b", "an unreserved ticket beats a newer reserved one");
    });
}

#[test]
fn only_the_holder_frees_a_reservation() {
    on_both(|ledger| {
        assert_eq!(ledger.write(&[mint(ticket("a", 0)), reserve("a", "one", 1)]), Done);
        assert_eq!(ledger.write(&[free("a", "two")]), Conflict);
        assert_eq!(ledger.write(&[free("a", "one"), reserve("a", "two", 2)]), Done);
        assert_eq!(ledger.write(&[Change::CallFailed { call: "one".into() }]), Done);
        assert_eq!(cutoff(ledger), Some(at(2)));
        assert_eq!(ledger.write(&[Change::CallFailed { call: "two".into() }]), Done);
        assert_eq!(cutoff(ledger), None);
    });
}

#[test]
fn a_failure_frees_neither_a_strict_nor_a_nameless_reservation() {
    for (call, frees_on_failure) in [("one", false), ("", true)] {
        on_both(|ledger| {
            let reservation = Reservation { call: call.into(), digest: "d".into(), frees_on_failure, at: at(1) };
            let claim = Change::Reserve { ticket: "a".into(), reservation: reservation.clone() };
            assert_eq!(ledger.write(&[mint(ticket("a", 0)), claim]), Done);
            assert_eq!(ledger.write(&[Change::CallFailed { call: call.into() }]), Done);
            let held = ledger.covering(&ticket("a", 0).slot(), "f", at(2)).unwrap().unwrap();
            assert_eq!(held.reservation, Some(reservation));
        });
    }
}

#[test]
fn an_ended_ticket_gives_way_in_the_same_commit() {
    on_both(|ledger| {
        assert_eq!(ledger.write(&[mint(ticket("a", 0))]), Done);
        assert_eq!(ledger.write(&[end("a", 5), mint(ticket("b", 6))]), Done);
        assert_eq!(ledger.write(&[end("a", 50), end("b", 7)]), Done);
        assert_eq!(found(ledger, 7), None);
        assert_eq!(ledger.write(&[reserve("b", "one", 8)]), Conflict);
    });
}

#[test]
fn a_conflict_in_either_half_writes_nothing() {
    on_both(|ledger| {
        assert_eq!(ledger.write(&[count("k", 0), count("k", 1)]), Done);
        assert_eq!(ledger.write(&[mint(ticket("a", 0)), count("k", 0)]), Conflict);
        assert_eq!(ledger.write(&[count("k", 2), mint(ticket("a", 0)), reserve("gone", "one", 1)]), Conflict);
        assert_eq!((found(ledger, 1), ledger.count("k")), (None, Ok(2)));
        assert_eq!(ledger.write(&[Change::Reset { key: "k".into() }]), Done);
        assert_eq!(ledger.count("k"), Ok(0));
    });
}

fn any_change() -> impl Strategy<Value = Change> {
    (0..10_u8, 0..8_u8, 0..3_u32, 0..20_i64, proptest::option::of(0..20_i64)).prop_map(
        |(which, id, small, time, other)| {
            let (id, call) = (id.to_string(), small.to_string());
            let mut new = Ticket { expires: other.map(|life| at(time + life)), ..ticket(&id, time) };
            match small {
                0 => (new.reach, new.fingerprint) = (Reach::Place, None),
                1 => new.fingerprint = Some("g".into()),
                _ => {}
            }
            match which {
                0 | 1 => Change::Mint { ticket: new, seen_cutoff: other.map(at) },
                2 => Change::Record(new),
                3 => Change::Record(Ticket { revoked: Some(at(time)), ..new }),
                4 | 5 => reserve(&id, &call, time),
                6 => free(&id, &call),
                7 => Change::CallFailed { call },
                8 => end(&id, time),
                _ => count("k", small),
            }
        },
    )
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_store_agrees_with_the_memory_ledger(commits in prop::collection::vec(prop::collection::vec(any_change(), 1..3), 40)) {
        let sandbox = Sandbox::new();
        let (mut store, mut memory, probe) = (open(&sandbox), MemoryLedger::default(), ticket("", 0));
        for changes in &commits {
            prop_assert_eq!(store.write(changes), memory.write(changes));
            prop_assert_eq!((cutoff(&store), store.count("k")), (cutoff(&memory), memory.count("k")));
            for (fingerprint, now) in [("f", at(0)), ("f", at(15)), ("g", at(10)), ("h", at(30))] {
                let slot = probe.slot();
                prop_assert_eq!(store.covering(&slot, fingerprint, now), memory.covering(&slot, fingerprint, now));
            }
        }
    }
}
