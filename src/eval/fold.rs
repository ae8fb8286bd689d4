//! Folding the effects of an event's hooks into one decision: rewrites, then blocks, then the rest.

use std::borrow::Cow;

use super::approval::Coverage;
use super::blocks::{Blocks, Input};
use super::decision::Decision;
use super::evaluator::Evaluator;
use super::hooks::Selection;
use super::single_use::dialog_digest;
use super::view::View;
use crate::event::{Event, EventKind, Permission};
use crate::graph::{Effect, Hook};
use crate::ticket::Change;

impl<'a> Evaluator<'a> {
    /// May be called again after a conflict: the ledger is read afresh, and programs and the judge are not asked twice.
    /// An error means that the graph itself cannot be read.
    pub fn decide(&self) -> Result<Decision, String> {
        self.memo.spent.take();
        let view = View::of(self, Cow::Borrowed(self.event), None);
        let mut decision = self.fold(&view, Selection::InForce)?;
        match self.event.kind {
            EventKind::UserPromptSubmit => self.name_allowed_calls(&mut decision),
            EventKind::PostToolUseFailure => {
                decision.upkeep.extend(self.failed_call());
                self.redact_failure(&mut decision)?;
            }
            _ => {}
        }
        decision.trace = self.trace.take();
        Ok(decision)
    }

    /// What each `observe` hook would have done by itself. None of it is carried out.
    pub fn observe(&self) -> Result<Vec<Decision>, String> {
        if !self.graph.settings.has_observers {
            return Ok(Vec::new());
        }
        let view = View::of(self, Cow::Borrowed(self.event), None);
        let mut observed = Vec::new();
        for (id, _) in self.candidates(&view, Selection::Observers)? {
            let decision = self.fold(&view, Selection::Only(id))?;
            observed.push(Decision { trace: self.trace.take(), ..decision });
        }
        Ok(observed)
    }

    /// A failure has a response only in a client that can replace it.
    fn redact_failure(&self, decision: &mut Decision) -> Result<(), String> {
        if self.event.payload.get("tool_response").is_none() {
            return Ok(());
        }
        let view = View::of(self, Cow::Owned(Event { kind: EventKind::PostToolUse, ..self.event.clone() }), None);
        for (_, hook) in self.candidates(&view, Selection::InForce)? {
            if matches!(hook.effect, Effect::Redact) {
                self.redact(hook, &view, decision);
            }
        }
        Ok(())
    }

    /// An interrupted call may have taken effect, and so hands no ticket back.
    fn failed_call(&self) -> Option<Change> {
        if !self.graph.settings.has_single_use || self.event.payload.get("is_interrupt") == Some(&true.into()) {
            return None;
        }
        Some(Change::CallFailed { call: self.event.call_id()?.to_owned() })
    }

    fn fold(&self, original: &View, selection: Selection) -> Result<Decision, String> {
        let mut decision = Decision::default();
        let mut hooks = self.candidates(original, selection)?;
        let rewrites = self.rewrite_all(original, &hooks, selection)?;
        let rewritten = rewrites.view;

        // A block holds against both inputs, so that no rewrite gets round one or leads into one.
        let mut blocks = Blocks::default();
        self.find_blocks(original, Input::Original, &hooks, &mut blocks, &mut decision)?;
        if let Some(view) = &rewritten {
            hooks = self.candidates(view, selection)?;
            self.find_blocks(view, Input::Rewritten, &hooks, &mut blocks, &mut decision)?;
        }
        self.resolve_blocks(blocks, original, &mut decision);

        let last = rewritten.as_ref().unwrap_or(original);
        self.apply_effects(&hooks, last, &mut decision);
        if decision.reply.permission.is_none() {
            self.approve(&hooks, last, rewrites.approves, &mut decision);
        }
        let takes_new_input = match self.event.kind {
            // A dialog can be answered only with an approval or a denial, so there a rewrite needs the approval.
            EventKind::PermissionRequest => decision.reply.permission == Some(Permission::Allow),
            _ => !decision.reply.is_blocked(),
        };
        if takes_new_input {
            if let Some(view) = &rewritten {
                decision.reply.rewritten = Some(view.event.raw_input().clone());
                // The dialog that follows shows the final input, so that is the call to recognise.
                for change in &mut decision.changes {
                    if let Change::Reserve { reservation, .. } = change {
                        reservation.digest = dialog_digest(&view.event);
                    }
                }
            }
            decision.absorb(rewrites.firings);
        }
        Ok(decision)
    }

    fn apply_effects(&self, hooks: &[(u32, &Hook)], view: &View, decision: &mut Decision) {
        for (_, hook) in hooks {
            match &hook.effect {
                Effect::Warn(message) => self.warn(hook, message, view, decision),
                Effect::Redact => self.redact(hook, view, decision),
                _ if decision.reply.is_blocked() => {}
                Effect::Ask(message) if self.event.has_dialog() => self.ask_user(hook, message, view, decision),
                Effect::Run(effect) => self.plan_runs(hook, effect, view, decision),
                Effect::Mint { .. } => self.mint(hook, view, decision),
                Effect::Ask(_) | Effect::Allow | Effect::Block { .. } | Effect::Rewrite(_) => {}
            }
        }
    }

    fn approve(&self, hooks: &[(u32, &Hook)], view: &View, is_approved_by_rewrite: bool, decision: &mut Decision) {
        let mut coverage = Coverage::default();
        let mut allows = Decision::default();
        for (_, hook) in hooks.iter().filter(|(_, hook)| matches!(hook.effect, Effect::Allow)) {
            let matches = self.acting_matches(hook, view, decision);
            if !matches.is_empty() && self.try_fire(hook, &mut allows) {
                coverage.add(hook, view, &matches);
            }
        }
        if (is_approved_by_rewrite || coverage.is_whole(view)) && !self.may_be_confirming() {
            decision.reply.permission = Some(Permission::Allow);
            decision.absorb(allows);
        }
    }
}
