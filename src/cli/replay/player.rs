//! The policies, judging a session's calls one after another.

use std::cell::RefCell;
use std::collections::HashSet;

use serde_json::json;

use super::outcome::Outcome;
use super::past::{MOST_REMEMBERED, Machine, Past};
use crate::cli::check::Sound;
use crate::client::ReplayedCall;
use crate::eval::{self, Evaluator, Options};
use crate::graph::Graph;
use crate::ticket::MemoryLedger;

pub struct Player<'p> {
    /// One for each set of policies that a hook line loads.
    pub graphs: Vec<Graph<'p>>,
    /// The tickets that each set has minted in this session.
    ledgers: Vec<RefCell<MemoryLedger>>,
    /// Digests of the session's calls that passed on their own merits, since an agent repeats itself a great deal.
    passed: HashSet<u128>,
}

impl<'p> Player<'p> {
    pub fn new(sets: &'p [Sound]) -> miette::Result<Self> {
        let graphs = sets.iter().map(Sound::graph).collect::<Result<_, _>>()?;
        Ok(Self { graphs, ledgers: sets.iter().map(|_| RefCell::default()).collect(), passed: HashSet::new() })
    }

    pub fn end_session(&mut self) {
        self.ledgers.fill_with(RefCell::default);
        self.passed.clear();
    }

    pub fn play(&mut self, call: &ReplayedCall, project: &str, machine: &Machine) -> miette::Result<Outcome> {
        let event = call.event;
        let identity = json!([event.tool(), event.raw_input(), event.cwd(), event.subagent(), call.branch]);
        let digest = xxhash_rust::xxh3::xxh3_128(identity.to_string().as_bytes());
        if self.passed.contains(&digest) {
            return Ok(Outcome::of(&[], Vec::new()));
        }
        let mut decisions = Vec::new();
        let mut unknown = Vec::new();
        let mut looked_back = false;
        for (graph, ledger) in self.graphs.iter().zip(&self.ledgers) {
            let past = Past::new(machine, project, call, ledger);
            past.unknown.replace(unknown);
            let evaluator = Evaluator::new(graph, event, &past, Options::default());
            decisions.push(eval::settle(&evaluator, &past).map_err(miette::Report::msg)?);
            unknown = past.unknown.take();
            looked_back |= past.looked_back.get();
        }
        let outcome = Outcome::of(&decisions, unknown);
        if outcome.is_silent() && outcome.unknown.is_empty() && !looked_back && self.passed.len() < MOST_REMEMBERED {
            self.passed.insert(digest);
        }
        Ok(outcome)
    }
}
