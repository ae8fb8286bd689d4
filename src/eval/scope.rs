//! What a condition is being judged on, and how it is to be read there.

use chrono::{DateTime, Utc};
use serde_json::Value;

use super::files::File;
use super::view::View;
use crate::graph::Kind;
use crate::shell::Call;
use crate::ticket::Action;

#[derive(Clone, Copy)]
pub struct Scope<'s> {
    pub view: &'s View<'s>,
    /// A position in the view's line.
    pub call: Option<usize>,
    pub file: Option<&'s File>,
    pub item: Option<&'s Value>,
    pub ticket: Option<(&'s Kind, &'s Action)>,
    /// Inside `touched`, the scope of the pending call.
    pub pending: Option<&'s Scope<'s>>,
    pub reading: Reading,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Reading {
    /// Whether holding opens the way, as in `skip_if`, an `allow` or a rule. A file condition must then fit the whole
    /// of what is touched, where otherwise any part of it is enough; `runs` also takes a call that does nothing,
    /// such as one for help; and an earlier call that is in doubt counts for nothing.
    pub opens_the_way: bool,
    pub purpose: Purpose,
    /// Set where a rule looks for evidence that is not spent yet.
    pub cutoffs: Option<Cutoffs>,
    /// An `until` reads only the kind's window, as the session is too long to read.
    pub within_window: bool,
    /// Inside a `recheck`.
    pub afresh: bool,
}

/// Why a condition is read, which decides how the user's words are taken.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Purpose {
    /// A hook's own conditions: words are taken literally, and only an approving answer counts.
    #[default]
    Condition,
    /// A match grants, so it must really be a permission.
    Grant,
    /// Under a `not` in a rule: every word and every answer counts as it is written.
    NegatedGrant,
    /// Literal, and all the evidence is wanted rather than the first that will do.
    ForJudge,
    /// Literal, over the whole session.
    Until,
}

/// The times at or before which evidence no longer mints.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cutoffs {
    /// The newest use or revocation of a ticket at this place.
    pub ledger: Option<DateTime<Utc>>,
    /// The newest evidence for the kind's `until`.
    pub until: Option<DateTime<Utc>>,
}

impl Cutoffs {
    /// By the clock alone. Evidence with no time is spent by any cutoff.
    pub fn spend(self, given: Option<DateTime<Utc>>) -> bool {
        let cutoff = self.ledger.max(self.until);
        cutoff.is_some() && given <= cutoff
    }
}

impl Reading {
    pub fn is_spent(self, given: Option<DateTime<Utc>>) -> bool {
        self.cutoffs.is_some_and(|cutoffs| cutoffs.spend(given))
    }

    pub fn negated(self) -> Self {
        let purpose = if self.purpose == Purpose::Grant { Purpose::NegatedGrant } else { self.purpose };
        Self { opens_the_way: !self.opens_the_way, purpose, cutoffs: None, ..self }
    }
}

impl<'s> Scope<'s> {
    pub fn of(view: &'s View<'s>, reading: Reading) -> Self {
        Self { view, call: None, file: None, item: None, ticket: None, pending: None, reading }
    }

    pub fn reading(self, reading: Reading) -> Self {
        Self { reading, ..self }
    }

    pub fn shell_call(&self) -> Option<&'s Call> {
        self.view.line().calls.get(self.call?)
    }

    /// Whether the call, its folder and the file are all known before the call runs.
    pub fn is_literal(&self) -> bool {
        self.shell_call().is_none_or(|call| {
            call.is_literal() && (call.cwd.is_some() || call.is_remote()) && !call.unknown_at("/env")
        }) && self.file.is_none_or(File::is_known)
    }

    pub fn action(&self) -> Option<&'s Action> {
        self.ticket.map(|(_, action)| action)
    }
}
