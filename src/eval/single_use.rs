//! Reserving a `single_use` ticket for one call, and telling when that call comes round again or took no effect.

use serde_json::json;

use super::Evaluator;
use super::scope::Scope;
use super::tickets::Checks;
use crate::consent;
use crate::event::{Event, EventKind};
use crate::graph::Kind;
use crate::history::Outcome;
use crate::ticket::canonical::digest;
use crate::ticket::{Action, Change, Evidence, Reservation, Ticket};

fn call_digest(event: &Event) -> String {
    digest(&json!([event.session(), event.agent(), event.tool(), event.raw_input()]).to_string(), 16)
}

impl Checks {
    /// The dialog that follows a rewrite shows the final input, so that is the call to recognise.
    pub fn reserve_for(&mut self, rewritten: &Event) {
        for change in self.lifts.iter_mut().flat_map(|lift| &mut lift.changes) {
            if let Change::Reserve { reservation, .. } = change {
                reservation.digest = call_digest(rewritten);
            }
        }
    }
}

impl Evaluator<'_> {
    /// A call that was rejected or failed frees its ticket, and what the user said since may call the retry off.
    pub(super) fn taken_back(
        &self,
        kind: &Kind,
        ticket: &Ticket,
        action: &Action,
        scope: Scope,
    ) -> Result<Option<String>, String> {
        let is_spoken = |item: &&Evidence| item.id.starts_with("words:") || item.id.starts_with("ask:");
        let Some(permission) = ticket.evidence.iter().rfind(is_spoken).filter(|_| kind.single_use) else {
            return Ok(None);
        };
        let conversation = self.conversation(None, scope)?;
        Ok(consent::taken_back(&conversation, permission, action).map(|words| words.quote.clone()))
    }

    pub(super) fn reserve(&self, kind: &Kind, ticket: &Ticket, scope: Scope) -> Option<Change> {
        if !kind.single_use {
            return None;
        }
        // `git push; false` fails as a whole after the push has gone through.
        let calls = &scope.view.line().calls;
        let frees_on_failure = scope.shell_call().map_or_else(|| calls.len() <= 1, |call| call.decides_exit);
        let call = self.event.call_id().unwrap_or_default().to_owned();
        let reservation = Reservation { call, digest: call_digest(self.event), frees_on_failure, at: self.now() };
        Some(Change::Reserve { ticket: ticket.id.clone(), reservation })
    }

    /// One call can reach the hook twice: from a second hook line, or as `PermissionRequest`, which has no call id.
    pub(super) fn is_this_call(&self, reservation: &Reservation) -> Result<bool, String> {
        let is_its_dialog =
            || self.event.kind == EventKind::PermissionRequest && reservation.digest == call_digest(self.event);
        Ok(match self.event.call_id() {
            _ if reservation.call.is_empty() => false,
            Some(call) => call == reservation.call,
            None => is_its_dialog() && self.sources.history().outcome(&reservation.call)? == Outcome::Pending,
        })
    }

    pub(super) fn took_no_effect(&self, reservation: &Reservation) -> Result<bool, String> {
        if reservation.call.is_empty() {
            return Ok(false);
        }
        self.memo.read_history.set(true);
        let outcome = || self.sources.history().outcome(&reservation.call);
        let outcome = match outcome()? {
            Outcome::Pending if self.look_harder() => outcome()?,
            first => first,
        };
        Ok(outcome == Outcome::NeverRan || outcome == Outcome::Failed && reservation.frees_on_failure)
    }
}
