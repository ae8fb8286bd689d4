//! Which blocks stand against an event, and which of them tickets lift.

use super::decision::{Decision, UsedTicket};
use super::evaluator::Evaluator;
use super::finding::Finding;
use super::messages::{RenderBudget, add, with_doubt};
use super::scope::{Reading, Scope};
use super::single_use::OnFailure;
use super::ticket_check::{Checked, Cover, Refusal, TicketCheck};
use super::trace::Mark;
use super::view::View;
use crate::graph::{Effect, Hook};
use crate::ticket::{Action, Change};
use crate::value::template::Template;

/// Each check may read the transcript and the store.
const MOST_TICKET_CHECKS: usize = 1000;

/// A tool's input is judged as the agent gave it, and again after rewrites.
#[derive(Clone, Copy, PartialEq)]
pub enum Input {
    Original,
    Rewritten,
}

/// A block that no ticket lifted.
pub struct Standing<'h> {
    pub hook: &'h Hook,
    pub is_confirmable: bool,
    pub has_tickets: bool,
    /// For the agent.
    pub reasons: Vec<String>,
    /// For the agent, when the user's words were nearly enough.
    pub advice: Option<String>,
    /// What the ticket checks found, for the user.
    pub details: Vec<String>,
    /// The user's newest words on the action, when they refuse it.
    pub user_refusal: Option<String>,
}

pub struct Lift {
    /// The blocking hook's own name, where `used` has the name that its kind shows.
    pub hook: String,
    pub used: UsedTicket,
    pub changes: Vec<Change>,
    /// The shell calls that it covers, by their position in each input.
    calls: Vec<(Input, usize)>,
}

impl Lift {
    pub fn new(hook: &str, shown_as: &str, Cover { ticket, changes }: Cover) -> Self {
        let minted = changes.iter().any(|change| matches!(change, Change::Mint { .. } | Change::Record(_)));
        let used = UsedTicket { hook: shown_as.to_owned(), ticket, minted, lifts: true };
        Self { hook: hook.to_owned(), used, changes, calls: Vec::new() }
    }

    /// For a rewritten line that can fail after the call has taken effect, where the original could not.
    fn keep_on_failure(&mut self) {
        for change in &mut self.changes {
            if let Change::Reserve { reservation, .. } = change {
                reservation.frees_on_failure = false;
            }
        }
    }

    fn is_at(&self, check: &TicketCheck) -> bool {
        self.used.ticket.kind == check.kind.name && self.used.ticket.place == check.action.place
    }
}

#[derive(Default)]
pub struct Blocks<'h> {
    pub standing: Vec<Standing<'h>>,
    pub lifts: Vec<Lift>,
    /// The tickets that were found to have ended.
    pub upkeep: Vec<Change>,
}

/// A hook that blocks this event.
struct Blocker<'h> {
    hook: &'h Hook,
    message: &'h Template,
    kinds: &'h [u32],
    is_confirmable: bool,
}

impl Blocker<'_> {
    fn has_tickets(&self) -> bool {
        !self.kinds.is_empty()
    }
}

/// Why none of a hook's kinds lifts one match.
#[derive(Default)]
struct Unlifted {
    /// The first kind's own sentence for the agent.
    message: Option<String>,
    advice: Option<String>,
    detail: String,
    user_refusal: Option<String>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn find_blocks(
        &self,
        view: &View,
        input: Input,
        hooks: &[(u32, &'a Hook)],
        blocks: &mut Blocks<'a>,
        decision: &mut Decision,
    ) -> Result<(), String> {
        let mut blockers: Vec<Blocker> = hooks.iter().filter_map(|(_, hook)| self.blocker(hook)).collect();
        // Those with no tickets go first: once one stands outright, a judge or a way through another would be wasted.
        blockers.sort_by_key(Blocker::has_tickets);
        for blocker in &blockers {
            let is_blocked_outright = blocks.standing.iter().any(|block| !block.is_confirmable && !block.has_tickets);
            let offers_a_way_through = blocker.is_confirmable && blocker.has_tickets();
            if is_blocked_outright && (offers_a_way_through || self.could_ask_judge(blocker.kinds)?) {
                continue;
            }
            if let Some(standing) = self.judge_blocker(blocker, view, input, blocks, decision)? {
                blocks.standing.push(standing);
            }
        }
        Ok(())
    }

    /// Where there is no dialog, an `ask` falls to a block that a code lifts.
    fn blocker(&self, hook: &'a Hook) -> Option<Blocker<'a>> {
        match &hook.effect {
            Effect::Block { message, kinds } => {
                Some(Blocker { hook, message, kinds, is_confirmable: hook.confirm == Some(true) })
            }
            Effect::Ask(message) if !self.event.has_dialog() => {
                Some(Blocker { hook, message, kinds: &[], is_confirmable: hook.confirm != Some(false) })
            }
            _ => None,
        }
    }

    fn judge_blocker(
        &self,
        blocker: &Blocker<'a>,
        view: &View,
        input: Input,
        blocks: &mut Blocks,
        decision: &mut Decision,
    ) -> Result<Option<Standing<'a>>, String> {
        let Blocker { hook, is_confirmable, .. } = *blocker;
        let matches = self.acting_matches(hook, view, decision);
        let has_tickets = blocker.has_tickets();
        let too_many = (has_tickets && matches.len() > MOST_TICKET_CHECKS)
            .then(|| format!("the call needs more than {MOST_TICKET_CHECKS} ticket checks"));
        let mut standing = Standing {
            hook,
            is_confirmable,
            has_tickets,
            reasons: Vec::new(),
            advice: None,
            details: Vec::new(),
            user_refusal: None,
        };
        let mut budget = RenderBudget::new(&standing.reasons);
        let mut has_unlifted_match = false;
        for found in &matches {
            // Only denials use it up, so the call is blocked whatever the rest would say.
            if budget.stop_if_spent(hook, &mut standing.reasons) {
                break;
            }
            let doubt = too_many.as_deref().or(found.doubt.as_deref());
            let unlifted = if doubt.is_none() && has_tickets {
                match self.try_to_lift(blocker, found.scope(), input, blocks)? {
                    Some(unlifted) => unlifted,
                    None => continue,
                }
            } else {
                Unlifted::default()
            };
            has_unlifted_match = true;
            let mut message = unlifted.message.unwrap_or_else(|| self.message(blocker.message, found.scope()));
            if message.trim().is_empty() {
                message = format!("Blocked by hook {}.", hook.name);
            }
            budget.add(&mut standing.reasons, found.too_large_message().unwrap_or_else(|| with_doubt(message, doubt)));
            standing.advice = standing.advice.or(unlifted.advice);
            add(&mut standing.details, unlifted.detail);
            standing.user_refusal = standing.user_refusal.or(unlifted.user_refusal);
        }
        // Nobody answers an `ask` that has fallen to a block, so it must not run out of firings.
        let stands = has_unlifted_match && (matches!(hook.effect, Effect::Ask(_)) || self.try_fire(hook, decision));
        Ok(stands.then_some(standing))
    }

    /// `None` when a ticket lifts the match.
    fn try_to_lift(
        &self,
        blocker: &Blocker,
        scope: Scope,
        input: Input,
        blocks: &mut Blocks,
    ) -> Result<Option<Unlifted>, String> {
        let scope = scope.reading(Reading { opens_the_way: true, ..Reading::default() });
        let mut unlifted = Unlifted::default();
        let mut shown_as = None;
        let mut details = Vec::new();
        for id in blocker.kinds {
            let kind = self.graph.kinds.get(*id)?;
            let hook = kind.hook.as_deref().unwrap_or(&blocker.hook.name);
            let (action, blank) = (self.action(kind, &[], scope), Action::default());
            let scope = Scope { ticket: Some((kind, action.as_ref().unwrap_or(&blank))), ..scope };
            let try_kind = || match (self.applies(kind, scope), &action) {
                (Finding::Nothing | Finding::Missed(_), _) => KindResult::DoesNotApply,
                (_, Err(cause)) => KindResult::Refused(Refusal::failed(cause)),
                (Finding::Undecided(cause), _) => KindResult::Refused(Refusal::failed(&cause.text)),
                (Finding::Holds(_), Ok(action)) => blocks.check_or_reuse(
                    blocker.hook,
                    &TicketCheck { evaluator: self, hook, kind, action, scope },
                    input,
                ),
            };
            let refusal = match self.trace.step(
                Some(kind.origin),
                || format!("ticket {}", kind.name),
                try_kind,
                KindResult::mark,
            ) {
                KindResult::DoesNotApply => continue,
                KindResult::Lifted => return Ok(None),
                KindResult::Refused(refusal) => refusal,
            };
            if shown_as.is_none() {
                shown_as = Some(hook);
                unlifted.message = kind.deny.as_ref().map(|deny| self.message(deny, scope));
            }
            unlifted.advice = unlifted.advice.or(refusal.advice);
            if blocker.is_confirmable && self.can_open_dialog() && unlifted.user_refusal.is_none() {
                // If the words cannot be read, the dialog leaves the last word to the user all the same.
                unlifted.user_refusal = self.newest_words_refuse(scope).unwrap_or_default();
            }
            if refusal.is_final {
                details = refusal.details;
                break;
            }
            details.extend(refusal.details);
        }
        if details.is_empty() {
            details.push("no kind of ticket applies to this call".to_owned());
        }
        unlifted.detail = format!("{}: {}", shown_as.unwrap_or(&blocker.hook.name), details.join("; "));
        Ok(Some(unlifted))
    }
}

enum KindResult {
    DoesNotApply,
    Lifted,
    Refused(Refusal),
}

impl KindResult {
    fn mark(&self) -> Mark {
        if matches!(self, Self::Lifted) { Mark::Holds } else { Mark::Nothing }
    }
}

impl Blocks<'_> {
    /// Runs the check, unless an earlier lift of this event already settles it.
    fn check_or_reuse(&mut self, hook: &Hook, check: &TicketCheck, input: Input) -> KindResult {
        let TicketCheck { evaluator, action, scope, .. } = *check;
        let fingerprint = action.fingerprint();
        evaluator.trace.note(|| format!("action: {} (fingerprint {fingerprint})", action.summary));
        if let Some(why) = self.exceeds_single_use(check, input) {
            return KindResult::Refused(Refusal::because(format!("one permission covers one call, and {why}")));
        }
        let this_call = scope.call.map(|call| (input, call));
        let covers = |lift: &Lift| lift.used.ticket.fingerprint.as_ref().is_none_or(|covered| *covered == fingerprint);
        if let Some(earlier) = self.lifts.iter_mut().find(|lift| lift.is_at(check) && covers(lift)) {
            earlier.calls.extend(this_call);
            if OnFailure::of(scope) == OnFailure::Keep {
                earlier.keep_on_failure();
            }
            return check.run_recheck().map_or(KindResult::Lifted, KindResult::Refused);
        }
        match check.run(&mut self.upkeep) {
            Checked::Refused(refusal) => KindResult::Refused(refusal),
            Checked::Covered(cover) => {
                let lift = Lift { calls: Vec::from_iter(this_call), ..Lift::new(&hook.name, check.hook, *cover) };
                let UsedTicket { ticket, minted, .. } = &lift.used;
                let how = if *minted { "minted by" } else { "found for" };
                evaluator.trace.note(|| format!("ticket {} {how} rule {}", ticket.id, ticket.rule));
                self.lifts.push(lift);
                KindResult::Lifted
            }
        }
    }

    /// Only one of the two inputs will run, so a ticket may cover one call in each. Any tool but a shell is one call.
    fn exceeds_single_use(&self, check: &TicketCheck, input: Input) -> Option<&'static str> {
        if !check.kind.single_use {
            return None;
        }
        if check.scope.shell_call()?.in_loop {
            return Some("this one is in a loop");
        }
        let mut covered = self.lifts.iter().filter(|lift| lift.is_at(check)).flat_map(|lift| &lift.calls);
        let covers_another = covered.any(|(of_input, call)| *of_input == input && Some(*call) != check.scope.call);
        covers_another.then_some("this line makes two")
    }
}
