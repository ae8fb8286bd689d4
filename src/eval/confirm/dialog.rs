//! When a repeated call opens the client's dialog.

use super::call::{LIFETIME, WINDOW, call_digest};
use crate::eval::evaluator::Evaluator;
use crate::eval::scope::Scope;
use crate::event::EventKind;
use crate::history::{Outcome, Turn};
use crate::ticket::Evidence;
use crate::ticket::confirmation::{Attempt, AttemptAnswer, CallDigest};

impl Evaluator<'_> {
    /// What the user types into a rejection is part of that rejection, and so is left out.
    pub(super) fn newest_words(&self, scope: Scope) -> Result<Option<String>, String> {
        let conversation = self.conversation(Some(WINDOW), scope)?;
        let mut turns = conversation.turns.iter().rev().map(Turn::evidence);
        Ok(turns.find(|evidence| evidence.source != Evidence::REJECTION).map(|evidence| evidence.id.clone()))
    }

    pub(super) fn has_rejected_and_not_spoken(&self, attempts: &[Attempt], scope: Scope) -> Result<bool, String> {
        if !attempts.iter().any(|attempt| matches!(attempt.answer, AttemptAnswer::Asked { .. })) {
            return Ok(false);
        }
        self.wait_for_history();
        let since_last_spoke = AttemptAnswer::Asked { newest_words: self.newest_words(scope)? };
        for attempt in attempts.iter().filter(|attempt| attempt.answer == since_last_spoke) {
            if self.history().outcome(&attempt.call)? == Outcome::Rejected {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether this agent has seen this call denied, in an earlier message, since the user last let it run.
    pub(super) fn is_repeat(&self, digest: &CallDigest, attempts: &[Attempt]) -> Result<bool, String> {
        let is_ours = |attempt: &&Attempt| attempt.digest == *digest && attempt.agent == self.event.agent();
        if !attempts.iter().any(|attempt| is_ours(&attempt)) {
            return Ok(false);
        }
        let this_call = self.this_call()?;
        let this_record = this_call.as_ref().map(|call| self.history().record_of(call)).transpose()?.flatten();
        let this_message = this_record.map(|record| record.message);
        for attempt in attempts.iter().rev().filter(is_ours).filter(|attempt| this_call.as_ref() != Some(&attempt.call))
        {
            let Some(record) = self.history().record_of(&attempt.call)? else { continue };
            match record.outcome {
                Outcome::Pending => {}
                _ if this_message.as_ref() == Some(&record.message) => {}
                Outcome::NeverRan | Outcome::Rejected => return Ok(true),
                // An older client records a denial as a plain failure.
                Outcome::Failed if attempt.answer == AttemptAnswer::Denied => return Ok(true),
                Outcome::Failed | Outcome::Succeeded | Outcome::Inconclusive => return Ok(false),
            }
        }
        Ok(false)
    }

    /// Whether this `PermissionRequest` may be a dialog that asks the user to confirm, which no hook may answer. A
    /// rewrite can change the call on its way there, so any such dialog of this agent's that is still open counts.
    pub(crate) fn may_be_confirming(&self) -> bool {
        if self.event.kind != EventKind::PermissionRequest {
            return false;
        }
        let Ok(tree) = self.tree() else { return false };
        let Ok(attempts) = self.sources.ledger().attempts(tree) else { return true };
        let digest = call_digest(self.event);
        let mut ours = attempts.iter().filter(|attempt| attempt.agent == self.event.agent());
        ours.any(|attempt| {
            let is_open =
                || !matches!(self.history().outcome(&attempt.call), Ok(outcome) if outcome != Outcome::Pending);
            match attempt.answer {
                AttemptAnswer::Asked { .. } => {
                    (attempt.digest == digest || attempt.at + LIFETIME > self.now()) && is_open()
                }
                // Another hook line may be deciding to ask at this very moment.
                AttemptAnswer::Denied => attempt.digest == digest && attempt.at_dialog,
                AttemptAnswer::Lifted { .. } => false,
            }
        })
    }
}
