//! Many processes at once, and processes that die in the middle of a write.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use capt_hook::store::{Store, log, state_dir};
use capt_hook::ticket::Commit::Done;
use capt_hook::ticket::{Change, Ledger, Ticket};

use super::{at, mint, open, reserve, spend, ticket};
use crate::support::Sandbox;

/// No command mints, so the competing processes are copies of this test binary.
#[test]
#[ignore = "the other tests in this file start it"]
fn worker() {
    let Ok(job) = std::env::var("STORE_TEST_JOB") else { return };
    let (store, id) = (Store::new(state_dir().unwrap()), std::process::id().to_string());
    eprintln!("ready");
    std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
    let changes = match job.as_str() {
        "mint" => vec![mint(ticket(&id, 0))],
        "mint and reserve" => vec![mint(ticket(&id, 0)), reserve(&id, &id, 0)],
        "reserve" => vec![reserve("a", &id, 1)],
        "count" => vec![Change::Count { key: "k".into(), seen: 0 }],
        "log" => {
            let entry = || log::Entry { message: "word ".repeat(300), ..log::Entry::new("Stop", "warn") };
            return (0..50).for_each(|_| log::append(&state_dir().unwrap(), entry()));
        }
        _ => return (0..10_000).for_each(|number| mint_and_acknowledge(&format!("{id}-{number}"))),
    };
    eprintln!("{:?}", store.commit(&changes));
}

fn mint_and_acknowledge(id: &str) {
    let own = Ticket { fingerprint: Some(id.into()), ..ticket(id, 0) };
    assert_eq!(Store::new(state_dir().unwrap()).commit(&[mint(own)]), Ok(Done));
    eprintln!("{id}");
}

/// A worker that starts its job when its stdin closes.
fn start_worker(sandbox: &Sandbox, job: &str) -> Child {
    let mut command = sandbox.program(std::env::current_exe().unwrap());
    command.args(["--exact", "store::processes::worker", "--ignored", "--nocapture"]).env("STORE_TEST_JOB", job);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "ready\n");
    child
}

fn race(sandbox: &Sandbox, job: &str, count: usize) -> Vec<String> {
    let mut workers: Vec<_> = (0..count).map(|_| start_worker(sandbox, job)).collect();
    workers.iter_mut().for_each(|worker| drop(worker.stdin.take()));
    workers.into_iter().map(|worker| String::from_utf8(worker.wait_with_output().unwrap().stderr).unwrap()).collect()
}

fn assert_one_of_64_wins(sandbox: &Sandbox, job: &str) {
    let answers = race(sandbox, job, 64);
    let tally = |answer: &str| answers.iter().filter(|given| given.trim() == answer).count();
    assert_eq!((tally("Ok(Done)"), tally("Ok(Conflict)")), (1, 63), "{answers:?}");
}

#[test]
fn one_process_mints_on_a_new_store() {
    for job in ["mint", "mint and reserve"] {
        let sandbox = Sandbox::new();
        assert_one_of_64_wins(&sandbox, job);
        assert_eq!(open(&sandbox).list(None, None, |_| true).unwrap().tickets.len(), 1);
    }
}

#[test]
fn one_process_reserves_and_one_counts() {
    let sandbox = Sandbox::new();
    assert_eq!(open(&sandbox).commit(&[mint(ticket("a", 0))]), Ok(Done));
    assert_one_of_64_wins(&sandbox, "reserve");
    assert_one_of_64_wins(&sandbox, "count");
    assert_eq!(open(&sandbox).count("k"), Ok(1));
}

#[test]
fn concurrent_writers_lose_no_log_line_across_a_rotation() {
    let sandbox = Sandbox::new();
    let nearly_full = " ".repeat(log::ROTATE_AT as usize - 500_000) + "\n";
    let path = sandbox.write(log::path(&sandbox.state), nearly_full);
    race(&sandbox, "log", 16);
    assert_eq!(log::read(&sandbox.state).unwrap().len(), 16 * 50);
    assert!(std::fs::metadata(path).unwrap().len() < log::ROTATE_AT / 2);
}

#[test]
fn a_killed_minter_loses_nothing_that_it_acknowledged() {
    let sandbox = Sandbox::new();
    let mut acknowledged = Vec::new();
    for round in 0..30 {
        let mut worker = start_worker(&sandbox, "mint until killed");
        drop(worker.stdin.take());
        let mut lines = BufReader::new(worker.stderr.take().unwrap());
        let mut text = String::new();
        // The first rounds die while the store is being created, and the later ones after at least one mint.
        if round >= 10 {
            lines.read_line(&mut text).unwrap();
        }
        std::thread::sleep(Duration::from_micros(round * 700));
        worker.kill().unwrap();
        worker.wait().unwrap();
        lines.read_to_string(&mut text).unwrap();
        acknowledged.extend(text.lines().map(String::from));
    }
    let store = open(&sandbox);
    assert_eq!(store.check(), Ok(true));
    assert!(acknowledged.len() >= 20);
    for id in acknowledged {
        assert!(store.covering(&ticket("", 0).slot(), &id, at(1)).unwrap().is_some(), "{id}");
    }
}

#[test]
fn a_killed_spend_or_revoke_loses_nothing_that_it_acknowledged() {
    const ROUNDS: u32 = 60;
    let sandbox = Sandbox::new();
    let tickets: Vec<_> = (0..=ROUNDS).map(|round| mint(ticket(&round.to_string(), 0))).collect();
    assert_eq!(open(&sandbox).commit(&tickets), Ok(Done));
    let started = Instant::now();
    assert_eq!(sandbox.cli(&spend("0", "one")).code, Some(0));
    let whole_run = started.elapsed();
    let mut acknowledged = vec![(0, "0".to_owned())];
    for round in 1..=ROUNDS {
        let id = round.to_string();
        let args = if round % 2 == 0 { spend(&id, "one") } else { vec!["ticket", "revoke", &id] };
        let mut child = sandbox.command(&args).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        std::thread::sleep(whole_run * round * 3 / (2 * ROUNDS));
        child.kill().unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        if !output.stdout.is_empty() {
            acknowledged.push((round, id));
        }
    }
    let store = open(&sandbox);
    assert_eq!(store.check(), Ok(true));
    for (round, id) in acknowledged {
        let is_revoked = store.get(&id).unwrap().unwrap().ticket.revoked.is_some();
        assert_eq!((store.uses(&id).unwrap().len() == 1, is_revoked), (round % 2 == 0, round % 2 == 1), "{id}");
    }
}
