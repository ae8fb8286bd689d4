//! From a kind of ticket to an action, and to a new ticket for it.

use super::evaluator::Evaluator;
use super::finding::Finding;
use super::render::Unfilled;
use super::scope::Scope;
use crate::graph::{Extraction, Kind};
use crate::ticket::{Action, Evidence, Reach, Ticket};
use crate::value::json::as_text;
use crate::value::text::clip;

const MOST_EVIDENCE: usize = 8;
const LONGEST_QUOTE: usize = 4000;

impl Evaluator<'_> {
    pub(super) fn applies(&self, kind: &Kind, scope: Scope) -> Finding {
        kind.only_if.map_or(Finding::when(true), |only_if| self.find(only_if, scope))
    }

    pub(super) fn could_ask_judge(&self, kinds: &[u32]) -> Result<bool, String> {
        let kinds = kinds.iter().map(|id| self.graph.kinds.get(*id)).collect::<Result<Vec<_>, _>>()?;
        Ok(kinds.iter().flat_map(|kind| &kind.rules).any(|rule| rule.asks_judge))
    }

    /// `given` replaces the declaration's own source for those place keys.
    pub(super) fn action(&self, kind: &Kind, given: &[(String, Extraction)], scope: Scope) -> Result<Action, String> {
        let mut action = Action { kind: kind.name.clone(), ..Action::default() };
        for (key, declared) in &kind.place {
            let source = given.iter().find(|(name, _)| name == key).map_or(declared, |(_, source)| source);
            action
                .place
                .0
                .push((key.clone(), as_text(&self.extract(source, scope).map_err(Unfilled::cause)?).into_owned()));
        }
        for (key, source) in &kind.payload {
            let value =
                self.extract(source, Scope { ticket: Some((kind, &action)), ..scope }).map_err(Unfilled::cause)?;
            action.payload.insert(key.clone(), value);
        }
        action.summary = match &kind.summary {
            Some(summary) => self.message(summary, Scope { ticket: Some((kind, &action)), ..scope }),
            None if action.place.0.is_empty() => kind.name.clone(),
            None => format!("{} at {}", kind.name, action.place),
        };
        Ok(action)
    }

    pub(super) fn ticket_of_kind(
        &self,
        hook: &str,
        kind: &Kind,
        action: &Action,
        rule: &str,
        evidence: Vec<Evidence>,
    ) -> Result<Ticket, String> {
        let ticket = self.bare_ticket(hook, action, rule, evidence)?;
        Ok(Ticket {
            reach: kind.reach,
            fingerprint: ticket.fingerprint.filter(|_| kind.reach == Reach::Once),
            expires: kind.ttl.map(|ttl| ticket.created + ttl),
            ..ticket
        })
    }

    /// A ticket for this one action, which never expires.
    pub(super) fn bare_ticket(
        &self,
        hook: &str,
        action: &Action,
        rule: &str,
        mut evidence: Vec<Evidence>,
    ) -> Result<Ticket, String> {
        evidence.drain(..evidence.len().saturating_sub(MOST_EVIDENCE));
        for item in &mut evidence {
            item.quote = clip(&item.quote, LONGEST_QUOTE).into_owned();
        }
        Ok(Ticket {
            id: self.sources.new_ticket_id()?,
            kind: action.kind.clone(),
            tree: self.tree()?.to_owned(),
            place: action.place.clone(),
            reach: Reach::Once,
            rule: rule.to_owned(),
            evidence,
            fingerprint: Some(action.fingerprint()),
            author: format!("hook:{hook}@{}/{}", self.event.session().unwrap_or_default(), self.event.agent()),
            created: self.now(),
            expires: None,
            revoked: None,
            owner: self.sources.owner(),
        })
    }
}
