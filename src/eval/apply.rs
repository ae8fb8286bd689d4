//! Applying the effects that neither block nor approve, and counting a hook's firings.

use super::decision::{Decision, HookRun, UsedTicket};
use super::evaluator::Evaluator;
use super::finding::Finding;
use super::messages::{RenderBudget, add, with_doubt};
use super::render::Unfilled;
use super::scope::Scope;
use super::sources::Invocation;
use super::view::View;
use crate::event::{EffectKind, Permission};
use crate::graph::{Effect, Extraction, Hook, RunEffect};
use crate::syntax::hook::OnNonzero;
use crate::ticket::{Change, Evidence, Owner};
use crate::value::template::Template;

impl Evaluator<'_> {
    /// Counts one firing, unless the hook has had all of its own.
    #[must_use]
    pub(super) fn try_fire(&self, hook: &Hook, decision: &mut Decision) -> bool {
        if decision.acts.contains_key(&hook.name) {
            return true;
        }
        if let Some(most) = hook.max_fires {
            let key = self.firings_key(&hook.name);
            match self.sources.ledger().count(&key) {
                Ok(seen) if seen >= most => {
                    self.trace.note(|| format!("hook {} has already fired {seen} time(s)", hook.name));
                    return false;
                }
                Ok(seen) => decision.changes.push(Change::Count { key, seen }),
                Err(_) if self.event.kind.fails_closed() && hook.effect.guards() => {}
                Err(cause) => {
                    decision.doubt(hook, &cause);
                    return false;
                }
            }
        }
        decision.note(&hook.name, hook.effect.act());
        true
    }

    pub(super) fn firings_key(&self, hook: &str) -> String {
        self.counter_key("fires", hook)
    }

    /// Names a counter of this agent in this session. A project's counters are apart from the user's.
    pub(super) fn counter_key(&self, group: &str, name: &str) -> String {
        let owner = match self.sources.owner() {
            Owner::Everyone => "",
            Owner::Project => "project-",
        };
        format!("{owner}{group}/{}/{}/{name}", self.event.session().unwrap_or_default(), self.event.agent())
    }

    pub(super) fn ask_user(&self, hook: &Hook, message: &Template, view: &View, decision: &mut Decision) {
        let mut budget = RenderBudget::new(&decision.reply.reasons);
        for found in self.acting_matches(hook, view, decision) {
            if budget.stop_if_spent(hook, &mut decision.reply.reasons) || !self.try_fire(hook, decision) {
                break;
            }
            decision.reply.permission = Some(Permission::Ask);
            let reason = found
                .too_large_message()
                .unwrap_or_else(|| with_doubt(self.message(message, found.scope()), found.doubt.as_deref()));
            budget.add(&mut decision.reply.reasons, reason);
        }
    }

    pub(super) fn warn(&self, hook: &Hook, message: &Template, view: &View, decision: &mut Decision) {
        let mut budget = RenderBudget::new(&decision.reply.context);
        for found in self.acting_matches(hook, view, decision) {
            if budget.stop_if_spent(hook, &mut decision.reply.context) {
                break;
            }
            match self.try_message(message, found.scope()) {
                Ok(message) if !message.trim().is_empty() && self.try_fire(hook, decision) => {
                    budget.add(&mut decision.reply.context, message)
                }
                Ok(_) => {}
                Err(cause) => self.does_nothing(hook, &cause, decision),
            }
        }
    }

    pub(super) fn redact(&self, hook: &Hook, view: &View, decision: &mut Decision) {
        if decision.reply.output.is_some()
            || !self.event.supports(EffectKind::Redact)
            || self.acting_matches(hook, view, decision).is_empty()
        {
            return;
        }
        match self.redaction() {
            Ok(Some(redaction)) if self.try_fire(hook, decision) => {
                decision.reply.output = Some(redaction.output);
                decision.reply.context.push(redaction.note);
            }
            Ok(_) => {}
            Err(cause) => self.does_nothing(hook, &cause, decision),
        }
    }

    pub(super) fn plan_runs(&self, hook: &Hook, effect: &RunEffect, view: &View, decision: &mut Decision) {
        let kind = self.event.kind;
        let is_guard = self.is_guard_program(hook);
        let on_nonzero = effect.on_nonzero.unwrap_or(if kind.is_stop() { OnNonzero::Block } else { OnNonzero::Warn });
        for found in self.acting_matches(hook, view, decision) {
            match self.invocation(&effect.command, self.sources.project(), found.scope()) {
                Ok(invocation) => {
                    let invocation = Invocation { background: effect.background, ..invocation };
                    let run =
                        HookRun { hook: hook.name.clone(), origin: hook.origin, invocation, on_nonzero, is_guard };
                    if !decision.runs.contains(&run) && self.try_fire(hook, decision) {
                        decision.runs.push(run);
                    }
                }
                Err(unfilled) if is_guard => {
                    let reason = format!("Hook {} could not start its check: {}.", hook.name, unfilled.cause());
                    return self.block_by_run(&hook.name, hook.origin, reason, decision);
                }
                Err(Unfilled::Refused(cause)) => {
                    add(
                        &mut decision.reply.notices,
                        format!("{}: its program was not started, because {cause}.", hook.name),
                    );
                }
                Err(unfilled) => self.does_nothing(hook, &unfilled.cause(), decision),
            }
        }
    }

    pub(super) fn mint(&self, hook: &Hook, view: &View, decision: &mut Decision) {
        let Effect::Mint { kind, rule, place } = &hook.effect else { return };
        for found in self.acting_matches(hook, view, decision) {
            if let Err(cause) = self.mint_for_match(hook, *kind, rule, place, found.scope(), decision) {
                self.does_nothing(hook, &cause, decision);
            }
        }
    }

    fn does_nothing(&self, hook: &Hook, cause: &str, decision: &mut Decision) {
        self.trace.note(|| format!("hook {} does nothing: {cause}", hook.name));
        decision.doubt(hook, cause);
    }

    fn mint_for_match(
        &self,
        hook: &Hook,
        kind: u32,
        rule: &str,
        given: &[(String, Extraction)],
        scope: Scope,
        decision: &mut Decision,
    ) -> Result<(), String> {
        let kind = self.graph.kinds.get(kind)?;
        let action = self.action(kind, given, scope)?;
        match self.applies(kind, Scope { ticket: Some((kind, &action)), ..scope }) {
            Finding::Holds(_) => {}
            Finding::Nothing | Finding::Missed(_) => return Ok(()),
            Finding::Undecided(cause) => return Err(cause.text),
        }
        let proved =
            action.place.0.iter().filter(|(key, _)| given.is_empty() || given.iter().any(|(name, _)| name == key));
        let quote = proved.map(|(_, value)| value.as_str()).collect::<Vec<_>>().join("/");
        let evidence = Evidence {
            id: format!("{rule}:{quote}"),
            source: rule.to_owned(),
            quote,
            said_at: Some(self.sources.now()),
            detail: String::new(),
        };
        let name = kind.hook.as_ref().unwrap_or(&hook.name);
        let ticket = self.ticket_of_kind(name, kind, &action, rule, vec![evidence])?;
        if self.try_fire(hook, decision) {
            decision.changes.push(Change::Record(ticket.clone()));
            decision.tickets.push(UsedTicket { hook: name.clone(), ticket, minted: true, lifts: false });
        }
        Ok(())
    }
}
