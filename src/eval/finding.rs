//! The answer to a condition, in three-valued logic.

use super::trace::Mark;
use crate::ticket::Evidence;

#[must_use]
#[derive(Debug, Clone, PartialEq)]
pub enum Finding {
    Holds(Vec<Evidence>),
    Nothing,
    /// It does not hold, though these came near.
    Missed(Vec<NearMiss>),
    /// "Could not tell", which survives `not`.
    Undecided(Cause),
}

#[derive(Debug, Clone, PartialEq)]
pub struct NearMiss {
    /// What was passed over and why, for the user.
    pub detail: String,
    /// What the agent can ask to settle it.
    pub advice: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Cause {
    pub text: String,
    /// A judge without a verdict lets the next rule run. Any other failure ends a ticket check.
    pub from_judge: bool,
}

impl Finding {
    pub fn when(holds: bool) -> Self {
        if holds { Self::Holds(Vec::new()) } else { Self::Nothing }
    }

    /// Holds when there is any evidence.
    pub fn found(evidence: Vec<Evidence>, near_misses: Vec<NearMiss>) -> Self {
        if !evidence.is_empty() {
            Self::Holds(evidence)
        } else if near_misses.is_empty() {
            Self::Nothing
        } else {
            Self::Missed(near_misses)
        }
    }

    pub fn missed(detail: String) -> Self {
        Self::Missed(vec![NearMiss { detail, advice: None }])
    }

    pub fn failed(text: String) -> Self {
        Self::Undecided(Cause { text, from_judge: false })
    }

    pub fn holds(&self) -> bool {
        matches!(self, Self::Holds(_))
    }

    pub fn mark(&self) -> Mark {
        match self {
            Self::Holds(_) => Mark::Holds,
            Self::Nothing | Self::Missed(_) => Mark::Nothing,
            Self::Undecided(_) => Mark::Undecided,
        }
    }

    /// Stops at the first that does not hold.
    pub fn all(findings: impl Iterator<Item = Self>) -> Self {
        let mut gathered = Gathered::default();
        for finding in findings {
            if matches!(finding, Self::Nothing | Self::Missed(_)) {
                return finding;
            }
            gathered.add(finding);
        }
        gathered.doubt.map_or(Self::Holds(gathered.evidence), Self::Undecided)
    }

    /// Stops at the first that holds.
    pub fn any(findings: impl Iterator<Item = Self>) -> Self {
        let mut gathered = Gathered::default();
        for finding in findings {
            if finding.holds() {
                return finding;
            }
            gathered.add(finding);
        }
        gathered.into_finding()
    }

    /// As [`Self::any`], with the evidence of all that hold. What could not be read might have been a refusal, so it is
    /// everything or nothing.
    pub fn any_with_all_evidence(findings: impl Iterator<Item = Self>) -> Self {
        let mut gathered = Gathered::default();
        for finding in findings {
            gathered.add(finding);
        }
        gathered.into_finding()
    }
}

#[derive(Default)]
struct Gathered {
    has_held: bool,
    evidence: Vec<Evidence>,
    near_misses: Vec<NearMiss>,
    doubt: Option<Cause>,
}

impl Gathered {
    fn add(&mut self, finding: Finding) {
        match finding {
            Finding::Holds(evidence) => {
                self.has_held = true;
                self.evidence.extend(evidence);
            }
            Finding::Nothing => {}
            Finding::Missed(near_misses) => self.near_misses.extend(near_misses),
            // The first doubt is kept, unless it was only a judge's and this one is a source's failure.
            Finding::Undecided(cause) => {
                if self.doubt.as_ref().is_none_or(|kept| kept.from_judge && !cause.from_judge) {
                    self.doubt = Some(cause);
                }
            }
        }
    }

    fn into_finding(self) -> Finding {
        match self.doubt {
            Some(cause) => Finding::Undecided(cause),
            None if self.has_held => Finding::Holds(self.evidence),
            None => Finding::found(Vec::new(), self.near_misses),
        }
    }
}
