//! The user's own ways through a confirmable block: a typed `allow CODE`, and the client's dialog on a repeat.

use std::ops::ControlFlow;

use chrono::SubsecRound;
use serde_json::Value;

use super::decision::Decision;
use super::evaluator::Evaluator;
use super::scope::{Cutoffs, Reading, Scope};
use super::single_use::OnFailure;
use super::ticket_check::Cover;
use crate::event::tool::ToolInput;
use crate::event::{Event, EventKind};
use crate::history::{Conversation, Outcome, Said, Turn, Whose, Window};
use crate::ticket::confirmation::{self, Attempt, AttemptAnswer, CallDigest, allowed_code};
use crate::ticket::{Change, Evidence, Owner, Slot};
use crate::value::text::{clip, printable};

/// How far back an `allow CODE` line is looked for.
const WINDOW: Window = Window::Messages(60);
const LIFETIME: std::time::Duration = std::time::Duration::from_secs(600);
/// What a shell call's input says of it without changing what it does. In other tools, such a field may be the point.
const IDLE_FIELDS: [&str; 4] = ["description", "justification", "timeout", "timeout_ms"];

/// What becomes of a call whose blocks are all confirmable.
pub enum Confirmation {
    Allowed(Box<Cover>),
    /// With the record of the dialog.
    Ask(Box<Change>),
    Deny(Dialog),
}

/// Whether a repeat of a denied call would open the dialog.
pub enum Dialog {
    Offered,
    Shut,
}

pub fn call_digest(event: &Event) -> CallDigest {
    let mut input = event.whole_input().clone();
    if let (ToolInput::Shell { .. }, Value::Object(fields)) = (event.input(), &mut input) {
        fields.retain(|field, _| !IDLE_FIELDS.contains(&field.as_str()));
    }
    CallDigest::new(event.whole_tool().unwrap_or_default(), event.cwd().unwrap_or_default(), &input)
}

/// The call in one line that is safe to show.
pub fn subject_line(event: &Event) -> String {
    let subject = crate::secret::mask(&clip(&event.subject(), 1000));
    let subject = printable(&clip(subject.trim(), 160)).into_owned();
    match event.input() {
        ToolInput::Shell { .. } => format!("`{subject}`"),
        _ => format!("{} `{subject}`", printable(event.tool().unwrap_or(event.kind.name()))),
    }
}

impl Evaluator<'_> {
    pub(super) fn can_open_dialog(&self) -> bool {
        self.event.has_dialog() && self.sources.is_attended() && self.sources.coordinator().is_none()
    }

    /// `refused_by` is the user's newest words on the action, when they refuse it.
    pub(super) fn confirm(
        &self,
        digest: &CallDigest,
        hook: &str,
        refused_by: Option<&str>,
        scope: Scope,
    ) -> Result<Confirmation, String> {
        let attempts = self.sources.ledger().attempts(self.tree()?)?;
        if attempts.iter().any(|attempt| attempt.digest == *digest) {
            let mut cover = self.allowed(digest, hook, &attempts, scope)?;
            if cover.is_none() && self.reread_history() {
                cover = self.allowed(digest, hook, &attempts, scope)?;
            }
            if let Some(cover) = cover {
                self.trace.note(|| format!("the user typed `allow {}`: ticket {}", digest.code(), cover.ticket.id));
                return Ok(Confirmation::Allowed(Box::new(cover)));
            }
        }
        if !self.can_open_dialog() {
            return Ok(Confirmation::Deny(Dialog::Shut));
        }
        if let Some(words) = refused_by {
            self.trace.note(|| format!("no dialog: the user said \"{}\"", clip(words, 100)));
            return Ok(Confirmation::Deny(Dialog::Shut));
        }
        if self.has_rejected_and_not_spoken(&attempts, scope)? {
            self.trace.note(|| "no dialog: the user rejected one, and has not spoken since".to_owned());
            return Ok(Confirmation::Deny(Dialog::Shut));
        }
        if !self.is_repeat(digest, &attempts)? {
            return Ok(Confirmation::Deny(Dialog::Offered));
        }
        let asked = self.attempt(AttemptAnswer::Asked { newest_words: self.newest_words(scope)? })?;
        Ok(Confirmation::Ask(Box::new(asked)))
    }

    /// A ticket from the user's `allow CODE`. It counts on every hook line, whichever minted it.
    fn allowed(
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
            Ok::<_, String>(is_in_conversation && self.taken_back_by(line, scope)?.is_none())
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
        let cutoffs = Some(Cutoffs { ledger: seen_cutoff, ended: None });
        let spent = self.spent_for(&action, &conversation, scope.reading(Reading { cutoffs, ..scope.reading }))?;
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
            if attempt.call != self.this_call()? && self.history().outcome(&attempt.call)? != Outcome::NeverRan {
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

    /// What the user types into a rejection is part of that rejection, and so is left out.
    fn newest_words(&self, scope: Scope) -> Result<Option<String>, String> {
        let conversation = self.conversation(Some(WINDOW), scope)?;
        let mut turns = conversation.turns.iter().rev().map(Turn::evidence);
        Ok(turns.find(|evidence| evidence.source != Evidence::REJECTION).map(|evidence| evidence.id.clone()))
    }

    fn has_rejected_and_not_spoken(&self, attempts: &[Attempt], scope: Scope) -> Result<bool, String> {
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
    fn is_repeat(&self, digest: &CallDigest, attempts: &[Attempt]) -> Result<bool, String> {
        let is_ours = |attempt: &&Attempt| attempt.digest == *digest && attempt.agent == self.event.agent();
        if !attempts.iter().any(|attempt| is_ours(&attempt)) {
            return Ok(false);
        }
        let this_call = self.this_call()?;
        let this_message = self.history().record_of(&this_call)?.map(|record| record.message);
        for attempt in attempts.iter().rev().filter(is_ours).filter(|attempt| attempt.call != this_call) {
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

    /// A `PermissionRequest` has no call id, but its call is the newest such one that has no result.
    fn this_call(&self) -> Result<String, String> {
        if let Some(call) = self.event.call_id() {
            return Ok(call.to_owned());
        }
        self.wait_for_history();
        let mut found = String::new();
        self.history().touches(Window::Turn, Whose::ThisAgent, &mut |call| {
            if call.outcome != Outcome::Pending || call.input != *self.event.raw_input() {
                return ControlFlow::Continue(());
            }
            found.clone_from(&call.id);
            ControlFlow::Break(())
        })?;
        Ok(found)
    }

    pub(super) fn denial_record(&self) -> Result<Change, String> {
        self.attempt(AttemptAnswer::Denied)
    }

    /// `None` when the call was never denied, and so there is nothing to start afresh.
    pub(super) fn lift_record(&self, scope: Scope) -> Option<Change> {
        let attempts = self.sources.ledger().attempts(self.tree().ok()?).ok()?;
        let digest = call_digest(self.event);
        if attempts.iter().all(|attempt| attempt.digest != digest) {
            return None;
        }
        let conversation = self.conversation(Some(WINDOW), scope).ok()?;
        let line = self.allowing_line(&digest, &attempts, &conversation).map(|line| line.id.clone());
        self.attempt(AttemptAnswer::Lifted { line }).ok()
    }

    /// The record of this attempt, for the next one to find.
    fn attempt(&self, answer: AttemptAnswer) -> Result<Change, String> {
        let attempt = Attempt {
            digest: call_digest(self.event),
            answer,
            call: self.this_call().unwrap_or_default(),
            agent: self.event.agent().to_owned(),
            at_dialog: self.event.kind == EventKind::PermissionRequest,
            subject: subject_line(self.event),
            at: self.now(),
        };
        Ok(Change::Attempt { tree: self.tree()?.to_owned(), attempt })
    }

    /// Whether this `PermissionRequest` may be a dialog that asks the user to confirm, which no hook may answer. A
    /// rewrite can change the call on its way there, so any such dialog of this agent's that is still open counts.
    pub(super) fn may_be_confirming(&self) -> bool {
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

    /// Tells the agent which call an `allow CODE` in the prompt stands for. This event proves no person, so it mints
    /// nothing: the repeat finds the line in the transcript.
    pub(super) fn name_allowed_calls(&self, decision: &mut Decision) {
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
