//! A typed `allow CODE`.

use chrono::SubsecRound;

use super::call::{LIFETIME, WINDOW, call_digest, subject_line};
use crate::eval::decision::Decision;
use crate::eval::evaluator::Evaluator;
use crate::eval::scope::{Cutoffs, Scope};
use crate::eval::single_use::OnFailure;
use crate::eval::ticket_check::Cover;
use crate::history::{Conversation, Outcome, Said, Turn};
use crate::ticket::confirmation::{self, Attempt, AttemptAnswer, CallDigest, allowed_code};
use crate::ticket::{Change, Evidence, Owner, Slot};

impl Evaluator<'_> {
    /// A ticket from the user's `allow CODE`. It counts on every hook line, whichever minted it.
    pub(super) fn cover_from_code(
        &self,
        digest: &CallDigest,
        hook: &str,
        attempts: &[Attempt],
        scope: Scope,
    ) -> Result<Option<Cover>, String> {
        let (ledger, action) = (self.sources.ledger(), digest.action());
        let slot = Slot { kind: &action.kind, tree: self.tree()?, place: &action.place, owner: Owner::Everyone };
        let seen_cutoff = ledger.cutoff(&slot)?;
        let conversation = self.conversation(Some(WINDOW), scope)?;
        let stands = |line: &Evidence| {
            let is_in_conversation = conversation.turns.iter().any(|turn| turn.evidence().id == line.id);
            Ok::<_, String>(is_in_conversation && self.taken_back_by(line, Some(WINDOW), scope)?.is_none())
        };
        let mut changes = Vec::new();
        if let Some(held) = ledger.covering(&slot, &action.fingerprint(), self.now())? {
            let still_stands = held.ticket.evidence.last().map(stands).transpose()? == Some(true);
            // A failed call may have done its damage, so one line is one run.
            if still_stands && let Some(changes) = self.claim(&held, self.reserve(&held.ticket, OnFailure::Keep))? {
                return Ok(Some(Cover { ticket: held.ticket, changes }));
            }
            if held.reservation.is_none() {
                changes.push(Change::End { ticket: held.ticket.id, at: self.now() });
            }
        }

        let Some(line) = self.allowing_line(digest, attempts, &conversation) else { return Ok(None) };
        let spent = self.spent_for(&action, &conversation, Cutoffs { ledger: seen_cutoff, until: None }, scope)?;
        let is_spent = spent.ended.contains(&line.id) || spent.used.contains(&line.id);
        if is_spent || self.has_run_since(line, digest, attempts)? || !stands(line)? {
            self.trace.note(|| format!("`allow {}` is used, revoked or taken back", digest.code()));
            return Ok(None);
        }
        let evidence = Evidence { detail: format!("the call: {}", subject_line(self.event)), ..line.clone() };
        let mut ticket = self.bare_ticket(hook, &action, confirmation::RULE, vec![evidence])?;
        ticket.owner = Owner::Everyone;
        ticket.expires = Some(ticket.created + LIFETIME);
        changes.push(Change::Mint { ticket: ticket.clone(), seen_cutoff });
        changes.extend(self.reserve(&ticket, OnFailure::Keep));
        Ok(Some(Cover { ticket, changes }))
    }

    /// Whether a ticket rule has let the call run since the line, as after "push it" and the code in one message.
    fn has_run_since(&self, line: &Evidence, digest: &CallDigest, attempts: &[Attempt]) -> Result<bool, String> {
        let after_line = AttemptAnswer::Lifted { line: Some(line.id.clone()) };
        for attempt in attempts.iter().filter(|attempt| attempt.digest == *digest && attempt.answer == after_line) {
            if self.this_call()?.as_ref() != Some(&attempt.call)
                && self.history().outcome(&attempt.call)? != Outcome::NeverRan
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The newest turn in which the user typed this call's code, after it was denied.
    fn allowing_line<'c>(
        &self,
        digest: &CallDigest,
        attempts: &[Attempt],
        conversation: &'c Conversation,
    ) -> Option<&'c Evidence> {
        let allows = |turn: &&Turn| {
            let codes = match turn {
                Turn::Said(said) => self.codes_in(said),
                Turn::Answer(answer) => self.codes_in(&Said::new("ask", &answer.typed, None, None)),
            };
            codes.iter().any(|code| code == digest.code())
        };
        let line = conversation.turns.iter().rev().find(allows)?.evidence();
        let typed_at = line.said_at?;
        // Transcripts keep milliseconds. If two calls have shown this code, nothing says which one the user meant.
        let mut shown = attempts
            .iter()
            .filter(|attempt| attempt.digest.code() == digest.code() && attempt.at.trunc_subsecs(3) <= typed_at)
            .peekable();
        (shown.peek().is_some() && shown.all(|attempt| attempt.digest == *digest)).then_some(line)
    }

    fn codes_in(&self, said: &Said) -> Vec<String> {
        if !said.evidence.quote.to_lowercase().contains("allow") {
            return Vec::new();
        }
        self.typed_lines(said).iter().filter_map(|line| allowed_code(line)).collect()
    }

    /// The record that spends a typed code when a rule lets its call run. `None` when the call was never denied.
    pub(crate) fn lift_record(&self, scope: Scope) -> Option<Change> {
        let attempts = self.sources.ledger().attempts(self.tree().ok()?).ok()?;
        let digest = call_digest(self.event);
        if attempts.iter().all(|attempt| attempt.digest != digest) {
            return None;
        }
        let conversation = self.conversation(Some(WINDOW), scope).ok()?;
        let line = self.allowing_line(&digest, &attempts, &conversation).map(|line| line.id.clone());
        self.attempt(AttemptAnswer::Lifted { line }).ok()
    }

    /// Tells the agent which call an `allow CODE` in the prompt stands for. This event proves no person, so it mints
    /// nothing: the repeat finds the line in the transcript.
    pub(crate) fn name_allowed_calls(&self, decision: &mut Decision) {
        let Some(prompt) = self.event.text("prompt") else { return };
        for code in self.codes_in(&Said::new("prompt", prompt, None, None)) {
            let attempts = self.tree().and_then(|tree| self.sources.ledger().attempts(tree)).unwrap_or_default();
            if let Some(attempt) = attempts.iter().rfind(|attempt| attempt.digest.code() == code) {
                let told = format!(
                    "Code {code} stands for this blocked call: {}. Repeat exactly that call, in the same folder.",
                    attempt.subject
                );
                decision.reply.context.push(told);
            } else if !attempts.is_empty() {
                decision
                    .reply
                    .notices
                    .push(format!("capt-hook: no call that was blocked in this session has the code {code}."));
            }
        }
    }
}
