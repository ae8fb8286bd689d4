//! Reserving a `single_use` ticket for one call, and telling when that call comes round again or took no effect.

use serde_json::json;

use super::evaluator::Evaluator;
use super::scope::Scope;
use crate::event::{Event, EventKind};
use crate::history::Outcome;
use crate::ticket::canonical::digest;
use crate::ticket::{Change, Held, Reservation, Ticket};

/// How a `PermissionRequest`, which has no call id, is known to be about a reserved call.
pub fn dialog_digest(event: &Event) -> String {
    digest(&json!([event.session(), event.agent(), event.tool(), event.raw_input()]).to_string(), 16)
}

/// Whether a ticket is handed back when the call that used it fails.
#[derive(Clone, Copy, PartialEq)]
pub enum OnFailure {
    Free,
    Keep,
}

impl OnFailure {
    /// `git push; false` fails as a whole after the push has gone through.
    pub fn of(scope: Scope) -> Self {
        let decides_exit = match scope.shell_call() {
            Some(call) => call.decides_exit,
            None => scope.view.line().own_calls().count() <= 1,
        };
        if decides_exit { Self::Free } else { Self::Keep }
    }
}

impl Evaluator<'_> {
    /// What makes a ticket this call's, and uses up all that the user has said so far.
    pub(super) fn reserve(&self, ticket: &Ticket, on_failure: OnFailure) -> Vec<Change> {
        let reservation = Reservation {
            call: self.event.call_id().unwrap_or_default().to_owned(),
            digest: dialog_digest(self.event),
            frees_on_failure: on_failure == OnFailure::Free,
            at: self.now(),
        };
        vec![
            Change::Reserve { ticket: ticket.id.clone(), reservation },
            Change::Heard { ticket: ticket.id.clone(), turns: self.heard_so_far() },
        ]
    }

    /// What to write for a ticket in the store to lift this call, or `None` when another call has used it. `reserve` is
    /// empty unless the ticket is for a single use.
    pub(super) fn claim(&self, held: &Held, reserve: Vec<Change>) -> Result<Option<Vec<Change>>, String> {
        let Some(reservation) = &held.reservation else { return Ok(Some(reserve)) };
        if self.is_this_call(reservation)? {
            return Ok(Some(Vec::new()));
        }
        if !self.took_no_effect(reservation)? {
            return Ok(None);
        }
        let free = Change::Free { ticket: held.ticket.id.clone(), call: reservation.call.clone() };
        Ok(Some(std::iter::once(free).chain(reserve).collect()))
    }

    /// A call that failed frees its ticket, and what the user said since may call the retry off.
    pub(super) fn taken_back(&self, ticket: &Ticket, scope: Scope) -> Result<Option<String>, String> {
        match ticket.evidence.iter().rfind(|item| item.is_spoken()) {
            Some(permission) => self.taken_back_by(permission, None, scope),
            None => Ok(None),
        }
    }

    /// One call can reach the hook twice: from a second hook line, or as `PermissionRequest`.
    pub(super) fn is_this_call(&self, reservation: &Reservation) -> Result<bool, String> {
        if reservation.call.is_empty() {
            return Ok(false);
        }
        if let Some(call) = self.event.call_id() {
            return Ok(call == reservation.call);
        }
        let is_its_dialog =
            self.event.kind == EventKind::PermissionRequest && reservation.digest == dialog_digest(self.event);
        // A transcript that lags also says `Pending`, so it is not worth waiting for.
        Ok(is_its_dialog && self.sources.history().outcome(&reservation.call)? == Outcome::Pending)
    }

    pub(super) fn took_no_effect(&self, reservation: &Reservation) -> Result<bool, String> {
        if reservation.call.is_empty() {
            return Ok(false);
        }
        let mut outcome = self.history().outcome(&reservation.call)?;
        if outcome == Outcome::Pending && self.reread_history() {
            outcome = self.history().outcome(&reservation.call)?;
        }
        Ok(match outcome {
            Outcome::NeverRan => true,
            Outcome::Failed => reservation.frees_on_failure,
            // A "No" in the dialog is the user's newer word on this very call.
            Outcome::Rejected | Outcome::Succeeded | Outcome::Inconclusive | Outcome::Pending => false,
        })
    }
}
