//! The user's own ways through a confirmable block: a typed `allow CODE`, and the client's dialog on a repeat.

mod call;
mod code;
mod dialog;

use super::evaluator::Evaluator;
use super::scope::Scope;
use super::ticket_check::Cover;
use crate::ticket::Change;
use crate::ticket::confirmation::{AttemptAnswer, CallDigest};
use crate::value::text::clip;
pub use call::{call_digest, subject_line};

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

impl Evaluator<'_> {
    pub(super) fn can_open_dialog(&self) -> bool {
        self.event.has_dialog() && self.sources.is_attended() && self.sources.coordinator().is_none()
    }

    /// `user_refusal` is the user's newest words on the action, when they refuse it.
    pub(super) fn confirm(
        &self,
        digest: &CallDigest,
        hook: &str,
        user_refusal: Option<&str>,
        scope: Scope,
    ) -> Result<Confirmation, String> {
        let attempts = self.sources.ledger().attempts(self.tree()?)?;
        if attempts.iter().any(|attempt| attempt.digest == *digest) {
            let mut cover = self.cover_from_code(digest, hook, &attempts, scope)?;
            if cover.is_none() && self.reread_history() {
                cover = self.cover_from_code(digest, hook, &attempts, scope)?;
            }
            if let Some(cover) = cover {
                self.trace.note(|| format!("the user typed `allow {}`: ticket {}", digest.code(), cover.ticket.id));
                return Ok(Confirmation::Allowed(Box::new(cover)));
            }
        }
        if !self.can_open_dialog() {
            return Ok(Confirmation::Deny(Dialog::Shut));
        }
        if let Some(words) = user_refusal {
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
}
