//! What the policies would have done to one call.

use serde::Serialize;

use crate::eval::Decision;

const PASS: &str = "pass";
const STRICTEST_FIRST: [&str; 8] = ["block", "ask", "rewrite", "allow", "lift", "warn", "mint", "run"];

#[derive(Serialize)]
pub struct Outcome {
    pub decision: &'static str,
    pub hooks: Vec<String>,
    /// What a replay cannot know, where it might have mattered.
    pub unknown: Vec<String>,
    /// Whether the decision is only that of hooks that say `observe`.
    pub observed: bool,
    /// Every hook that fired, with what its own set of policies decided.
    #[serde(skip)]
    pub firings: Vec<Firing>,
}

pub struct Firing {
    pub hook: String,
    pub decision: &'static str,
    observed: bool,
}

impl Outcome {
    /// From one decision for each set of policies. The strictest wins, as it does in the client.
    pub fn of(decisions: &[Decision], unknown: Vec<String>) -> Self {
        let mut firings = Vec::new();
        for decision in decisions {
            let observed = decision.observed.iter().map(|it| (it, true));
            for (decision, observed) in observed.chain([(decision, false)]) {
                let word = decision.word().unwrap_or(PASS);
                firings.extend(decision.fired.iter().map(|hook| Firing {
                    hook: hook.clone(),
                    decision: word,
                    observed,
                }));
            }
        }
        let rank = |firing: &&Firing| {
            (firing.observed, STRICTEST_FIRST.iter().position(|word| *word == firing.decision).unwrap_or(usize::MAX))
        };
        let Some(strictest) = firings.iter().min_by_key(rank) else {
            return Self { decision: PASS, hooks: Vec::new(), unknown, observed: false, firings };
        };
        let deciding = firings.iter().filter(|firing| rank(firing) == rank(&strictest));
        let hooks = deciding.map(|firing| firing.hook.clone()).collect();
        Self { decision: strictest.decision, hooks, unknown, observed: strictest.observed, firings }
    }

    pub fn is_silent(&self) -> bool {
        self.decision == PASS
    }
}
