//! Which evidence is used up.
//!
//! The user's words are spent by identity and order: a ticket notes what had been said when it was used, and those turns
//! and all before them are spent, in any fork and whatever the clock did. The clock decides only what order cannot: a
//! revocation, an `until`, and a use whose turns were rewound.

use chrono::{DateTime, Utc};

use super::evaluator::{Evaluator, SpentKey};
use super::finding::{Finding, NearMiss};
use super::scope::{Cutoffs, Scope};
use crate::history::{Conversation, Turn, Window};
use crate::ticket::{Action, Evidence, Owner, Places, Slot, Spent};

/// How many of the newest turns a use notes. Older ones are spent by coming before these.
const MOST_HEARD: usize = 32;

/// The ids of the turns that no longer mint at one place.
#[derive(Debug, Default)]
pub struct SpentTurns {
    /// Revoked, or ended by the kind's `until`.
    pub ended: Vec<String>,
    pub used: Vec<String>,
}

impl Evaluator<'_> {
    /// The slots whose tickets count for this hook line. It writes to the first.
    pub(super) fn slots<'s>(&'s self, action: &'s Action) -> Result<Vec<Slot<'s>>, String> {
        let shared = Slot { kind: &action.kind, tree: self.tree()?, place: &action.place, owner: Owner::Everyone };
        Ok(match self.sources.owner() {
            Owner::Everyone => vec![shared],
            Owner::Project => vec![Slot { owner: Owner::Project, ..shared }, shared],
        })
    }

    pub(super) fn spent_turns(&self, conversation: &Conversation, scope: Scope) -> Result<SpentTurns, String> {
        match (scope.action(), scope.reading.cutoffs) {
            (Some(action), Some(cutoffs)) => self.spent_for(action, conversation, cutoffs, scope),
            _ => Ok(SpentTurns::default()),
        }
    }

    pub(super) fn spent_for(
        &self,
        action: &Action,
        conversation: &Conversation,
        cutoffs: Cutoffs,
        scope: Scope,
    ) -> Result<SpentTurns, String> {
        let here = self.spent_records(action, conversation, Places::Own)?;
        let used = up_to_last(conversation, &self.used_by_other_calls(&here)?);

        let revoked: Vec<&Spent> = here.iter().filter(|record| record.revoked.is_some()).collect();
        let mut ended = up_to_last(conversation, &revoked);
        let mut cutoff = revoked.iter().filter_map(|record| record.revoked).max().max(cutoffs.until);
        if let Some(at) = cutoffs.ledger
            && !self.is_use_in_order(at, action, conversation, scope)?
        {
            cutoff = cutoff.max(Some(at));
        }
        for evidence in conversation.turns.iter().map(Turn::evidence) {
            let is_ended = match evidence.said_at {
                Some(at) => Some(at) <= cutoff,
                None => cutoffs.spend(None),
            };
            if is_ended {
                ended.push(evidence.id.clone());
            }
        }
        Ok(SpentTurns { ended, used })
    }

    /// Whether order can stand in for this cutoff, because it is a use whose turns are still in the conversation.
    fn is_use_in_order(
        &self,
        cutoff: DateTime<Utc>,
        action: &Action,
        conversation: &Conversation,
        scope: Scope,
    ) -> Result<bool, String> {
        let is_that_use = |record: &Spent| record.reservation.as_ref().is_some_and(|used| used.at == cutoff);
        if self.spent_records(action, conversation, Places::Own)?.iter().any(is_that_use) {
            return Ok(true);
        }
        // Turns that seem older than a use which comes before the whole window were dated by a clock that stepped.
        let seems_older = |turn: &Turn| turn.evidence().said_at.is_some_and(|at| at <= cutoff);
        if !conversation.turns.iter().any(seems_older) {
            return Ok(false);
        }
        let session = self.conversation(Some(Window::Session), scope)?;
        Ok(self.spent_records(action, &session, Places::Own)?.iter().any(is_that_use))
    }

    /// The turns before a use of this kind of ticket at another place, unless every use failed or never ran.
    pub(super) fn used_elsewhere(&self, conversation: &Conversation, scope: Scope) -> Result<Vec<String>, String> {
        let Some(action) = scope.action().filter(|_| scope.reading.cutoffs.is_some()) else { return Ok(Vec::new()) };
        let records = self.spent_records(action, conversation, Places::All)?;
        let place = action.place.digest();
        let mut used = self.used_by_other_calls(&records)?;
        used.retain(|record| record.place != place);
        if used.is_empty() {
            return Ok(Vec::new());
        }
        for reservation in records.iter().filter_map(|record| record.reservation.as_ref()) {
            if !self.took_no_effect(reservation)? {
                return Ok(up_to_last(conversation, &used));
            }
        }
        Ok(Vec::new())
    }

    fn used_by_other_calls<'m>(&self, records: &'m [Spent]) -> Result<Vec<&'m Spent>, String> {
        let mut used = Vec::new();
        for record in records {
            if let Some(reservation) = &record.reservation
                && !self.is_this_call(reservation)?
            {
                used.push(record);
            }
        }
        Ok(used)
    }

    /// What the ledger says of this conversation's turns, for the action's kind.
    fn spent_records(
        &self,
        action: &Action,
        conversation: &Conversation,
        places: Places,
    ) -> Result<Vec<Spent>, String> {
        let mut asked = self.memo.spent.borrow_mut();
        let place = (places == Places::Own).then(|| action.place.digest());
        let known = asked.entry(SpentKey { kind: action.kind.clone(), place }).or_default();
        let ids: Vec<&str> = conversation.turns.iter().map(|turn| turn.evidence().id.as_str()).collect();
        let unknown: Vec<&str> = ids.iter().copied().filter(|id| !known.contains_key(*id)).collect();
        if !unknown.is_empty() {
            let mut found = Vec::new();
            for slot in self.slots(action)? {
                found.extend(self.sources.ledger().spent(&slot, &unknown, places)?);
            }
            known.extend(unknown.into_iter().map(|id| (id.to_owned(), Vec::new())));
            for record in found {
                known.entry(record.turn.clone()).or_default().push(record);
            }
        }
        Ok(ids.into_iter().filter_map(|id| known.get(id)).flatten().cloned().collect())
    }

    /// The newest of the turns that have been read for this event.
    pub(super) fn heard_so_far(&self) -> Vec<String> {
        let mut heard = Vec::new();
        for (_, conversation) in self.memo.conversations.borrow().iter() {
            heard.extend(conversation.turns.iter().rev().take(MOST_HEARD).map(|turn| turn.evidence().id.clone()));
        }
        heard.sort_unstable();
        heard.dedup();
        heard
    }

    /// For evidence that is no part of the conversation, and so has only its time.
    pub(super) fn unspent(&self, evidence: Vec<Evidence>, mut near_misses: Vec<NearMiss>, scope: Scope) -> Finding {
        let (spent, fresh): (Vec<_>, Vec<_>) =
            evidence.into_iter().partition(|item| scope.reading.is_spent(item.said_at));
        near_misses.extend(spent.iter().map(|item| self.spent_miss(item)));
        Finding::found(fresh, near_misses)
    }

    pub(super) fn spent_miss(&self, evidence: &Evidence) -> NearMiss {
        self.near_miss(&evidence.quote, "a ticket here was revoked, used or ended after it")
    }
}

/// The ids of the last turn that has one of these records, and of all before it.
fn up_to_last(conversation: &Conversation, records: &[&Spent]) -> Vec<String> {
    let ids = conversation.turns.iter().rev().map(|turn| &turn.evidence().id);
    ids.skip_while(|id| !records.iter().any(|record| record.turn == **id)).cloned().collect()
}
