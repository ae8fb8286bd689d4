//! One set of policies, judging a session's calls one after another.

use std::cell::RefCell;
use std::collections::HashSet;

use serde::Serialize;
use serde_json::json;

use super::call::Call;
use super::past::{MOST_REMEMBERED, Machine, Past};
use crate::eval::{self, Evaluator, Options};
use crate::graph::Graph;
use crate::ticket::MemoryLedger;

const PASS: &str = "pass";

/// What the policies would have done to one call.
#[derive(Serialize)]
pub struct Outcome {
    pub decision: &'static str,
    pub hooks: Vec<String>,
    /// What a replay cannot know, where it might have mattered.
    pub unknown: Vec<String>,
}

impl Outcome {
    pub fn is_silent(&self) -> bool {
        self.decision == PASS
    }
}

pub struct Player<'p> {
    pub graph: Graph<'p>,
    /// The tickets that this session has minted.
    ledger: RefCell<MemoryLedger>,
    /// Digests of the session's calls that passed on their own merits, since an agent repeats itself a great deal.
    passed: HashSet<u128>,
}

impl<'p> Player<'p> {
    pub fn new(graph: Graph<'p>) -> Self {
        Self { graph, ledger: RefCell::default(), passed: HashSet::new() }
    }

    pub fn end_session(&mut self) {
        self.ledger = RefCell::default();
        self.passed.clear();
    }

    pub fn play(&mut self, call: &Call, project: &str, machine: &Machine) -> miette::Result<Outcome> {
        let event = call.event;
        let identity = json!([event.tool(), event.raw_input(), event.cwd(), event.subagent(), call.branch]);
        let digest = xxhash_rust::xxh3::xxh3_128(identity.to_string().as_bytes());
        if self.passed.contains(&digest) {
            return Ok(Outcome { decision: PASS, hooks: Vec::new(), unknown: Vec::new() });
        }
        let past = Past::new(machine, project, call, &self.ledger);
        let evaluator = Evaluator::new(&self.graph, event, &past, Options::default());
        let decision = eval::settle(&evaluator, &past).map_err(miette::Report::msg)?;
        let outcome =
            Outcome { decision: decision.word().unwrap_or(PASS), hooks: decision.fired, unknown: past.unknown.take() };
        let will_pass_again = outcome.is_silent() && outcome.unknown.is_empty() && !past.looked_back.get();
        if will_pass_again && self.passed.len() < MOST_REMEMBERED {
            self.passed.insert(digest);
        }
        Ok(outcome)
    }
}
