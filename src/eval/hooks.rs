//! Judging an event's hooks and folding their effects: rewrites, then blocks, then the rest.

use std::borrow::Cow;

use serde_json::Value;

use super::approval::Coverage;
use super::messages::{RenderBudget, add, with_doubt};
use super::render::Unfilled;
use super::scope::{Reading, Scope};
use super::tickets::Checks;
use super::view::View;
use super::{Decision, Evaluator, Finding, Mark, UsedTicket};
use crate::event::{Event, EventKind, Permission, tool};
use crate::graph::{Effect, Extraction, Hook};
use crate::pattern::regex::fold;
use crate::ticket::{Change, Evidence};
use crate::value::json::as_text;
use crate::value::text::{clip, printable};

/// Each check may read the transcript and the store.
const MOST_TICKET_CHECKS: usize = 1000;

/// One subject for which a hook's conditions hold, or might.
pub struct Match<'s> {
    scope: Scope<'s>,
    item: Option<Value>,
    /// Why it could not be told.
    pub doubt: Option<String>,
}

impl Match<'_> {
    pub fn scope(&self) -> Scope<'_> {
        Scope { item: self.item.as_ref(), ..self.scope }
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn judge_hooks(&self) -> Result<Decision, String> {
        let mut decision = Decision::default();
        let kind = self.event.kind;
        if kind == EventKind::PostToolUseFailure
            && self.graph.settings.has_single_use
            && self.event.payload.get("is_interrupt") != Some(&true.into())
        {
            decision.upkeep.extend(self.event.call_id().map(|call| Change::CallFailed { call: call.to_owned() }));
        }
        let first = View::of(self, Cow::Borrowed(self.event), None);
        let first_hooks = self.candidates(&first)?;
        let mut rewrites = Decision::default();
        let rewritten = self.rewrite_all(&first, &first_hooks, &mut rewrites)?;
        let last_hooks = rewritten.as_ref().map(|view| self.candidates(view)).transpose()?;
        let (last, last_hooks) = (rewritten.as_ref().unwrap_or(&first), last_hooks.as_ref().unwrap_or(&first_hooks));

        let mut checks = Checks::default();
        self.blocks(&first, &first_hooks, &mut checks, &mut decision)?;
        if rewritten.is_some() {
            checks.rewritten = true;
            self.blocks(last, last_hooks, &mut checks, &mut decision)?;
            checks.reserve_for(&last.event);
        }
        decision.upkeep.append(&mut checks.upkeep);
        let blocked = decision.reply.is_blocked();
        if !blocked {
            self.announce_lifts(checks, &mut decision);
        }
        let mut coverage = Coverage::default();
        let mut allows = Decision::default();
        for (_, hook) in last_hooks {
            match &hook.effect {
                Effect::Warn(_) | Effect::Redact => self.speak(hook, last, &mut decision),
                _ if blocked => {}
                Effect::Ask(_) | Effect::Run(_) | Effect::Mint { .. } => self.speak(hook, last, &mut decision),
                Effect::Allow => {
                    let matches = self.sure_matches(hook, last, &mut decision);
                    if !matches.is_empty() && self.fire(hook, &mut allows) {
                        coverage.add(hook, last, &matches);
                    }
                }
                Effect::Block { .. } | Effect::Rewrite(_) => {}
            }
        }
        if decision.reply.permission.is_none() && (coverage.is_whole(last) || rewrites.reply.permission.is_some()) {
            decision.reply.permission = Some(Permission::Allow);
            decision.absorb(allows);
        }
        // A dialog can be answered only with an approval or a denial, so there a rewrite needs the approval.
        if !blocked && (kind == EventKind::PreToolUse || decision.reply.permission.is_some()) {
            decision.reply.rewritten = rewritten.as_ref().map(|view| view.event.raw_input().clone());
            decision.absorb(rewrites);
        }
        Ok(decision)
    }

    /// The hooks that could fire on this input, in load order.
    pub(super) fn candidates(&self, view: &View) -> Result<Vec<(u32, &'a Hook)>, String> {
        let mut ids = if self.options.exhaustive { self.graph.hooks.ids().collect() } else { self.indexed(view)? };
        ids.sort_unstable();
        ids.dedup();
        let mut hooks = Vec::new();
        for id in ids {
            let hook = self.graph.hooks.get(id)?;
            let could_block = matches!(hook.effect, Effect::Block { .. } | Effect::Run(_));
            if could_block && view.event.ends_compaction() {
                continue;
            }
            if hook.on.contains(&view.event.kind) && self.options.only.is_none_or(|only| only(hook)) {
                hooks.push((id, hook));
            }
        }
        Ok(hooks)
    }

    fn indexed(&self, view: &View) -> Result<Vec<u32>, String> {
        let (index, event): (_, &Event) = (&self.graph.index, &view.event);
        let mut ids = index.always(event.kind)?.to_vec();
        for name in event.tool().into_iter().flat_map(tool::names) {
            ids.extend(index.by_tool(event.kind, name)?);
        }
        if index.has_programs(event.kind)? {
            let programs = view.line().calls.iter().map(|call| call.program.as_deref());
            for program in programs.collect::<std::collections::BTreeSet<_>>() {
                ids.extend(index.by_program(event.kind, program)?);
            }
        }
        ids.extend(index.by_text(
            event.kind,
            |pointer| match pointer.map(|pointer| event.payload.pointer(pointer)) {
                Some(Some(Value::Array(_))) => None,
                Some(value) => Some(value.map(|value| fold(&as_text(value))).unwrap_or_default()),
                None => {
                    let paths = view
                        .all_files()
                        .map(|file| file.is_named_by_path().then(|| [&*file.spelled, &file.resolved].join("\n")));
                    paths.collect::<Option<Vec<_>>>().map(|paths| fold(&paths.join("\n")))
                }
            },
        )?);
        Ok(ids)
    }

    pub(super) fn matches<'s>(&self, hook: &Hook, view: &'s View<'s>) -> Vec<Match<'s>> {
        let opens = self.approves(hook) || matches!(hook.effect, Effect::Mint { .. });
        let subjects = view.subjects(hook.grain, Scope::of(view, Reading { opens, ..Reading::default() }));
        let judge_all = || subjects.into_iter().flat_map(|scope| self.match_subject(hook, scope)).collect::<Vec<_>>();
        let mark = |matches: &Vec<Match>| match matches.iter().map(|found| found.doubt.is_none()).max() {
            Some(true) => Mark::Holds,
            Some(false) => Mark::Undecided,
            None => Mark::Nothing,
        };
        self.trace.step(Some(hook.origin), || format!("hook {}", hook.name), judge_all, mark)
    }

    fn match_subject<'s>(&self, hook: &Hook, scope: Scope<'s>) -> Vec<Match<'s>> {
        scope.shell_call().into_iter().for_each(|call| self.trace.note(|| format!("call: {}", clip(&call.text, 200))));
        scope.file.into_iter().for_each(|file| self.trace.note(|| format!("file: {}", file.spelled)));
        let doubt_of = |finding: Finding| match finding {
            Finding::Holds(_) => Some(None),
            Finding::Undecided(cause) => Some(Some(cause.text)),
            Finding::Nothing => None,
        };
        let Some(doubt) = doubt_of(self.find(hook.when, scope)) else { return Vec::new() };
        let Some((list, of_item)) = &hook.for_each else { return vec![Match { scope, item: None, doubt }] };
        let items = match self.items(list, scope) {
            Err(cause) => return vec![Match { scope, item: None, doubt: Some(cause) }],
            // A guard whose list is missing or empty has not shown that there is nothing to guard.
            Ok(items) if items.is_empty() && matches!(hook.effect, Effect::Block { .. } | Effect::Ask(_)) => {
                vec![Value::Null]
            }
            Ok(items) => items,
        };
        let count = items.len();
        let judge_item = |item: Value| {
            self.trace.note(|| format!("item: {}", clip(&item.to_string(), 200)));
            let own = doubt_of(self.find(*of_item, Scope { item: Some(&item), ..scope }))?;
            Some(Match { scope, item: Some(item), doubt: doubt.clone().or(own) })
        };
        let matches: Vec<Match> = items.into_iter().filter_map(judge_item).collect();
        // An approval is for the whole call, so it needs every item.
        let partial = matches.len() < count || matches.iter().any(|found| found.doubt.is_some());
        if self.approves(hook) && partial { Vec::new() } else { matches }
    }

    fn approves(&self, hook: &Hook) -> bool {
        match hook.effect {
            Effect::Allow => true,
            Effect::Rewrite(_) => self.event.kind == EventKind::PermissionRequest,
            _ => false,
        }
    }

    /// "Could not tell" never allows, rewrites, warns, runs or mints.
    pub(super) fn sure_matches<'s>(&self, hook: &Hook, view: &'s View<'s>, decision: &mut Decision) -> Vec<Match<'s>> {
        let (sure, unsure): (Vec<_>, Vec<_>) =
            self.matches(hook, view).into_iter().partition(|found| found.doubt.is_none());
        unsure.into_iter().filter_map(|found| found.doubt).for_each(|cause| decision.doubt(hook, &cause));
        sure
    }

    /// Counts one firing, unless the hook has had all of its own.
    pub(super) fn fire(&self, hook: &Hook, decision: &mut Decision) -> bool {
        if decision.fired.contains(&hook.name) {
            return true;
        }
        if let Some(most) = hook.max_fires {
            let key =
                format!("fires/{}/{}/{}", self.event.session().unwrap_or_default(), self.event.agent(), hook.name);
            match self.sources.ledger().count(&key) {
                Ok(seen) if seen >= most => {
                    self.trace.note(|| format!("hook {} has already fired {seen} time(s)", hook.name));
                    return false;
                }
                Ok(seen) => decision.changes.push(Change::Count { key, seen }),
                Err(_) if self.event.kind.is_gate() && matches!(hook.effect, Effect::Block { .. } | Effect::Ask(_)) => {
                }
                Err(cause) => {
                    decision.doubt(hook, &cause);
                    return false;
                }
            }
        }
        decision.fired.push(hook.name.clone());
        true
    }

    fn blocks(
        &self,
        view: &View,
        hooks: &[(u32, &Hook)],
        checks: &mut Checks,
        decision: &mut Decision,
    ) -> Result<(), String> {
        // Plain blocks go first: once one holds, asking the judge about another would be wasted.
        let blocking = hooks.iter().filter_map(|(_, hook)| match &hook.effect {
            Effect::Block { message, kinds } => Some((*hook, message, kinds)),
            _ => None,
        });
        let (plain, ticketed): (Vec<_>, Vec<_>) = blocking.partition(|(_, _, kinds)| kinds.is_empty());
        for (hook, message, kinds) in plain.into_iter().chain(ticketed) {
            if checks.past_lifting && self.could_ask_judge(kinds)? {
                continue;
            }
            let matches = if view.event.kind.is_gate() {
                self.matches(hook, view)
            } else {
                self.sure_matches(hook, view, decision)
            };
            let too_many = (!kinds.is_empty() && matches.len() > MOST_TICKET_CHECKS)
                .then(|| format!("the call needs more than {MOST_TICKET_CHECKS} ticket checks"));
            let mut budget = RenderBudget::new(&decision.reply.reasons);
            for found in &matches {
                // Only denials use it up, so the call is blocked whatever the rest would say.
                if budget.is_spent(hook, &mut decision.reply.reasons) {
                    break;
                }
                let doubt = too_many.as_deref().or(found.doubt.as_deref());
                let mut message = self.message(message, found.scope());
                if doubt.is_none() && !kinds.is_empty() {
                    let Some(denial) = self.check_tickets(&hook.name, kinds, found.scope(), checks)? else { continue };
                    message = denial.message.unwrap_or(message);
                    add(&mut decision.reply.notices, printable(&denial.detail).into_owned());
                }
                if self.fire(hook, decision) {
                    decision.reply.permission = Some(Permission::Block);
                    checks.past_lifting |= kinds.is_empty();
                    let message =
                        if message.trim().is_empty() { format!("Blocked by hook {}.", hook.name) } else { message };
                    budget.add(&mut decision.reply.reasons, with_doubt(message, doubt));
                }
            }
        }
        Ok(())
    }

    fn announce_lifts(&self, checks: Checks, decision: &mut Decision) {
        for lift in checks.lifts {
            let UsedTicket { hook, ticket, minted, .. } = &lift.used;
            decision.reply.context.push(format!("{hook}: allowed by ticket `{}` ({}).", ticket.id, ticket.rule));
            if let Some(relied_on) = ticket.evidence.last().filter(|_| *minted) {
                let notice =
                    format!("{hook}: minted ticket `{}` on \"{}\"", ticket.id, clip(relied_on.quote.trim(), 160));
                decision.reply.notices.push(printable(&notice).into_owned());
            }
            add(&mut decision.fired, hook.clone());
            decision.changes.extend(lift.changes);
            decision.tickets.push(lift.used);
        }
    }

    /// Applies an `ask`, `warn`, `run` or `mint` hook.
    fn speak(&self, hook: &Hook, view: &View, decision: &mut Decision) {
        let matches = if matches!(hook.effect, Effect::Ask(_)) {
            self.matches(hook, view)
        } else {
            self.sure_matches(hook, view, decision)
        };
        fn texts<'d>(hook: &Hook, decision: &'d mut Decision) -> &'d mut Vec<String> {
            if matches!(hook.effect, Effect::Ask(_)) {
                &mut decision.reply.reasons
            } else {
                &mut decision.reply.context
            }
        }
        let mut budget = RenderBudget::new(texts(hook, decision));
        for found in &matches {
            if budget.is_spent(hook, texts(hook, decision)) {
                break;
            }
            if let Err(cause) = self.apply(hook, found, &mut budget, decision) {
                self.trace.note(|| format!("hook {} does nothing: {cause}", hook.name));
                decision.doubt(hook, &cause);
            }
        }
    }

    fn apply(
        &self,
        hook: &Hook,
        found: &Match,
        budget: &mut RenderBudget,
        decision: &mut Decision,
    ) -> Result<(), String> {
        let scope = found.scope();
        match &hook.effect {
            Effect::Ask(message) if self.fire(hook, decision) => {
                decision.reply.permission = Some(Permission::Ask);
                budget
                    .add(&mut decision.reply.reasons, with_doubt(self.message(message, scope), found.doubt.as_deref()));
            }
            Effect::Warn(message) => {
                let message = self.try_message(message, scope)?;
                if !message.trim().is_empty() && self.fire(hook, decision) {
                    budget.add(&mut decision.reply.context, message);
                }
            }
            Effect::Redact if decision.reply.output.is_none() => {
                if let Some(redaction) = self.redaction()?
                    && self.fire(hook, decision)
                {
                    decision.reply.output = Some(redaction.output);
                    decision.reply.context.push(redaction.note);
                }
            }
            Effect::Run(command) => {
                let run = (
                    hook.name.clone(),
                    self.invocation(command, self.sources.project(), scope).map_err(Unfilled::cause)?,
                );
                if !decision.runs.contains(&run) && self.fire(hook, decision) {
                    decision.runs.push(run);
                }
            }
            Effect::Mint { kind, rule, place } => self.record(hook, *kind, rule, place, scope, decision)?,
            _ => {}
        }
        Ok(())
    }

    fn record(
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
            Finding::Nothing => return Ok(()),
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
        let ticket = self.new_ticket(name, kind, &action, rule, vec![evidence])?;
        if self.fire(hook, decision) {
            decision.changes.push(Change::Record(ticket.clone()));
            decision.tickets.push(UsedTicket { hook: name.clone(), ticket, minted: true, lifts: false });
        }
        Ok(())
    }
}

impl Decision {
    fn doubt(&mut self, hook: &Hook, cause: &str) {
        add(&mut self.doubts, format!("{}: {cause}", hook.name));
    }

    /// Takes on firings that were held back until their effect was sure to be delivered.
    fn absorb(&mut self, other: Decision) {
        self.fired.extend(other.fired);
        self.changes.extend(other.changes);
        self.doubts.extend(other.doubts);
    }
}
