//! The check of one kind of ticket: find one that covers the action, else try the rules in order, else refuse.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};

use super::evaluator::Evaluator;
use super::finding::Finding;
use super::scope::{Cutoffs, Purpose, Reading, Scope};
use super::single_use::OnFailure;
use crate::graph::{Edge, Kind, Rule};
use crate::ticket::canonical::digest;
use crate::ticket::{Action, Change, Evidence, Held, Ticket};
use crate::value::text::clip;

const UNCHECKED_LIFETIME: Duration = Duration::from_secs(600);
/// The end that an `until` gives when it holds with no evidence.
const FOR_ALL_TIME: DateTime<Utc> = DateTime::<Utc>::MAX_UTC;
const MOST_NEAR_MISSES: usize = 3;

/// A ticket, and what must be written for it to lift this call.
pub struct Cover {
    pub ticket: Ticket,
    pub changes: Vec<Change>,
}

/// Why no ticket covers the action.
#[derive(Clone, Default)]
pub struct Refusal {
    /// What each rule found, for the user.
    pub details: Vec<String>,
    /// For the agent, when the user's words were nearly enough.
    pub advice: Option<String>,
    /// Whether later kinds may not be tried either.
    pub is_final: bool,
    judge_gave_no_verdict: bool,
}

impl Refusal {
    pub fn because(detail: impl Into<String>) -> Self {
        Self { details: vec![detail.into()], ..Self::default() }
    }

    pub fn failed(cause: &str) -> Self {
        Self { is_final: true, ..Self::because(check_failed(cause)) }
    }
}

pub fn check_failed(cause: &str) -> String {
    format!("The ticket check failed ({cause}).")
}

pub enum Checked {
    Covered(Box<Cover>),
    Refused(Refusal),
}

/// The rule that holds, and what it found.
struct Grounds<'k> {
    rule: &'k Rule,
    evidence: Vec<Evidence>,
}

pub struct TicketCheck<'c> {
    pub evaluator: &'c Evaluator<'c>,
    /// The name that the ticket's author carries.
    pub hook: &'c str,
    pub kind: &'c Kind,
    pub action: &'c Action,
    pub scope: Scope<'c>,
}

impl<'c> TicketCheck<'c> {
    /// Tickets that are found to have ended are added to `upkeep`.
    pub fn run(&self, upkeep: &mut Vec<Change>) -> Checked {
        let checked = self.search(upkeep).unwrap_or_else(|cause| match self.unchecked(&cause) {
            Some(cover) => Checked::Covered(Box::new(cover)),
            None => Checked::Refused(Refusal::failed(&cause)),
        });
        let needs_recheck = match &checked {
            Checked::Covered(_) => true,
            // A verdict might have led to a failed recheck, so an outage must not open the later kinds.
            Checked::Refused(refusal) => refusal.judge_gave_no_verdict,
        };
        if needs_recheck && let Some(refusal) = self.run_recheck() {
            return Checked::Refused(refusal);
        }
        checked
    }

    /// Asks every source afresh, so all facts that were known are dropped. `None` when it holds, or there is none.
    pub fn run_recheck(&self) -> Option<Refusal> {
        let (evaluator, recheck) = (self.evaluator, self.kind.recheck.as_ref()?);
        evaluator.memo.facts.take();
        evaluator.sources.forget();
        let afresh = self.scope.reading(Reading { afresh: true, ..self.scope.reading });
        let finding =
            evaluator.trace.step(None, || "recheck".to_owned(), || evaluator.find(recheck.when, afresh), Finding::mark);
        if finding.holds() {
            return None;
        }
        Some(Refusal { is_final: true, ..Refusal::because(evaluator.message(&recheck.message, afresh)) })
    }

    /// An error is the failure of a source.
    fn search(&self, upkeep: &mut Vec<Change>) -> Result<Checked, String> {
        let (evaluator, ledger) = (self.evaluator, self.evaluator.sources.ledger());
        let slots = evaluator.slots(self.action)?;
        // Read before the tickets are, so that a use by a second hook line in between is a conflict and not a denial.
        let seen_cutoffs = slots.iter().map(|slot| ledger.cutoff(slot)).collect::<Result<Vec<_>, _>>()?;
        let ended = self.ended_at()?;

        let mut details = Vec::new();
        for slot in &slots {
            if let Some(held) = ledger.covering(slot, &self.action.fingerprint(), evaluator.now())? {
                match self.try_held(held, ended, upkeep)? {
                    covered @ Checked::Covered(_) => return Ok(covered),
                    Checked::Refused(refusal) => details.extend(refusal.details),
                }
            }
        }
        if ended == Some(FOR_ALL_TIME) {
            details.push("its `until` holds".to_owned());
            return Ok(Checked::Refused(Refusal { details, ..Refusal::default() }));
        }

        let cutoffs = Cutoffs { ledger: seen_cutoffs.iter().copied().max().flatten(), until: ended };
        let scope =
            self.scope.reading(Reading { purpose: Purpose::Grant, cutoffs: Some(cutoffs), ..self.scope.reading });
        let mut refusal = Refusal { details, ..Refusal::default() };
        if let Some(grounds) = self.find_grounds(scope, &mut refusal)? {
            let cover = self.mint(grounds, seen_cutoffs.first().copied().flatten())?;
            return Ok(Checked::Covered(Box::new(cover)));
        }
        if refusal.details.is_empty() {
            refusal.details.push("no ticket covers this call".to_owned());
        }
        Ok(Checked::Refused(refusal))
    }

    /// The rules get a second try once a lagging transcript has caught up. The judge is slow and is asked only once, so
    /// its rule and those after it wait for that.
    fn find_grounds(&self, scope: Scope, refusal: &mut Refusal) -> Result<Option<Grounds<'c>>, String> {
        let (evaluator, rules) = (self.evaluator, self.kind.rules.as_slice());
        let (quick, slow) = rules.split_at(rules.iter().position(|rule| rule.asks_judge).unwrap_or(rules.len()));
        let before = refusal.clone();
        if let Some(grounds) = self.try_rules(quick, scope, refusal)? {
            return Ok(Some(grounds));
        }
        if !slow.is_empty() {
            // Only a transcript that has been read is waited for. If it cannot be read, the rule says so.
            let _ = evaluator.conversation(None, scope);
        }
        if evaluator.reread_history() {
            *refusal = before;
            return self.try_rules(rules, scope, refusal);
        }
        self.try_rules(slow, scope, refusal)
    }

    fn try_held(&self, held: Held, ended: Option<DateTime<Utc>>, upkeep: &mut Vec<Change>) -> Result<Checked, String> {
        let (evaluator, ticket) = (self.evaluator, &held.ticket);
        let end = Change::End { ticket: ticket.id.clone(), at: evaluator.now() };
        if ended.is_some_and(|ended| ended > ticket.created) {
            evaluator.trace.note(|| format!("ticket {} has ended", ticket.id));
            upkeep.push(end);
            return Ok(Checked::Refused(Refusal::default()));
        }
        if self.kind.single_use
            && let Some(words) = evaluator.taken_back(ticket, self.scope)?
        {
            upkeep.push(end);
            let detail = format!("ticket `{}` was taken back by \"{}\"", ticket.id, clip(words.trim(), 100));
            return Ok(Checked::Refused(Refusal::because(detail)));
        }
        Ok(match evaluator.claim(&held, self.reserve(ticket))? {
            Some(changes) => Checked::Covered(Box::new(Cover { ticket: held.ticket, changes })),
            None => Checked::Refused(Refusal::because(format!("ticket `{}` was for one call, and is used", ticket.id))),
        })
    }

    /// When the newest evidence for `until` was given. A condition that holds with no time holds for all time.
    fn ended_at(&self) -> Result<Option<DateTime<Utc>>, String> {
        let Some(until) = self.kind.until else { return Ok(None) };
        let ending = Reading { purpose: Purpose::Until, ..Reading::default() };
        self.newest_ending(until, ending).or_else(|cause| {
            // Old pastes can make a session too long to read. Then all that came before the window counts as ended.
            let window = self.evaluator.conversation(None, self.scope)?;
            let Some(window_start) = window.turns.iter().filter_map(|turn| turn.evidence().said_at).min() else {
                return Err(cause);
            };
            let in_window = self.newest_ending(until, Reading { within_window: true, ..ending })?;
            Ok(in_window.max(Some(window_start - TimeDelta::microseconds(1))))
        })
    }

    fn newest_ending(&self, until: Edge, reading: Reading) -> Result<Option<DateTime<Utc>>, String> {
        let find = || self.evaluator.find(until, self.scope.reading(reading));
        match self.evaluator.trace.step(None, || "until".to_owned(), find, Finding::mark) {
            Finding::Holds(evidence) => {
                Ok(Some(evidence.iter().filter_map(|item| item.said_at).max().unwrap_or(FOR_ALL_TIME)))
            }
            Finding::Nothing | Finding::Missed(_) => Ok(None),
            Finding::Undecided(cause) => Err(cause.text),
        }
    }

    /// The first of these rules that holds. What the others found is added to `refusal`.
    fn try_rules(&self, rules: &'c [Rule], scope: Scope, refusal: &mut Refusal) -> Result<Option<Grounds<'c>>, String> {
        let evaluator = self.evaluator;
        for rule in rules {
            let (title, find) = (|| format!("rule {}", rule.name), || evaluator.find(rule.when, scope));
            let found = match evaluator.trace.step(Some(rule.origin), title, find, Finding::mark) {
                Finding::Holds(evidence) => return Ok(Some(Grounds { rule, evidence })),
                Finding::Nothing => "nothing found".to_owned(),
                Finding::Missed(near_misses) => {
                    let mut details: Vec<&str> = near_misses.iter().map(|miss| miss.detail.as_str()).collect();
                    details.dedup();
                    details.drain(..details.len().saturating_sub(MOST_NEAR_MISSES));
                    if refusal.advice.is_none() {
                        refusal.advice = near_misses.iter().find_map(|miss| miss.advice.clone());
                    }
                    format!("nothing found ({})", details.join("; "))
                }
                Finding::Undecided(cause) if cause.from_judge => {
                    refusal.judge_gave_no_verdict = true;
                    format!("the judge gave no verdict ({})", cause.text)
                }
                Finding::Undecided(cause) => return Err(cause.text),
            };
            refusal.details.push(format!("{}: {found}", rule.name));
        }
        Ok(None)
    }

    fn mint(
        &self,
        Grounds { rule, mut evidence }: Grounds,
        seen_cutoff: Option<DateTime<Utc>>,
    ) -> Result<Cover, String> {
        if let Some(source) = &rule.source {
            let id = format!("{source}:{}", self.action.place.values().collect::<Vec<_>>().join("/"));
            for item in &mut evidence {
                item.id.clone_from(&id);
                item.source.clone_from(source);
            }
        }
        let ticket = self.evaluator.ticket_of_kind(self.hook, self.kind, self.action, &rule.name, evidence)?;
        let mut changes = vec![Change::Mint { ticket: ticket.clone(), seen_cutoff }];
        changes.extend(self.reserve(&ticket));
        Ok(Cover { ticket, changes })
    }

    fn reserve(&self, ticket: &Ticket) -> Vec<Change> {
        if self.kind.single_use { self.evaluator.reserve(ticket, OnFailure::of(self.scope)) } else { Vec::new() }
    }

    /// The way out that `on_error = "unchecked"` gives.
    fn unchecked(&self, cause: &str) -> Option<Cover> {
        // The agent chooses its own words, so a doubt that they may have caused is no failure of a source.
        if !self.kind.lifts_unchecked || !self.scope.is_literal() {
            return None;
        }
        let evidence = Evidence {
            id: format!("hook:{}", digest(cause, 12)),
            source: "hook".to_owned(),
            quote: cause.to_owned(),
            said_at: Some(self.evaluator.now()),
            detail: String::new(),
        };
        let mut ticket = self.evaluator.bare_ticket(self.hook, self.action, "unchecked", vec![evidence]).ok()?;
        ticket.expires = Some(ticket.created + UNCHECKED_LIFETIME);
        let mut changes = vec![Change::Record(ticket.clone())];
        changes.extend(self.reserve(&ticket));
        Some(Cover { ticket, changes })
    }
}
