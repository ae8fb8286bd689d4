//! What the agent and the user are told of the blocks that stand and of those that were lifted.

use super::blocks::{Blocks, Lift, Standing};
use super::confirm::{Confirmation, Dialog, call_digest, subject_line};
use super::decision::Decision;
use super::evaluator::Evaluator;
use super::messages::add;
use super::scope::{Reading, Scope};
use super::view::View;
use crate::event::Permission;
use crate::graph::Origin;
use crate::ticket::act::Act;
use crate::value::text::printable;

const ASK_IN_WORDS: &str = "ask the agent for it in plain words";
pub const NO_WAY: &str = "do it yourself, or change the policy";

impl Evaluator<'_> {
    pub(super) fn resolve_blocks(&self, blocks: Blocks, view: &View, decision: &mut Decision) {
        let Blocks { standing, mut lifts, mut upkeep } = blocks;
        decision.upkeep.append(&mut upkeep);
        if let Some(outright) = standing.iter().find(|block| !block.is_confirmable) {
            let way = if outright.has_tickets { ASK_IN_WORDS } else { NO_WAY };
            self.tell_of_outright_block(&outright.hook.name, outright.hook.origin, way, decision);
            deny(&standing, decision);
        } else if !standing.is_empty() {
            lifts.extend(self.resolve_confirmable(&standing, Scope::of(view, Reading::default()), decision));
        }
        // While the user is being asked, the call has not gone ahead, though its tickets are already held for it.
        if decision.reply.permission.is_none() && !lifts.is_empty() {
            decision.upkeep.extend(self.lift_record(Scope::of(view, Reading::default())));
        }
        if !decision.reply.is_blocked() {
            for lift in lifts {
                announce(lift, decision);
            }
        }
    }

    pub(super) fn tell_of_outright_block(&self, hook: &str, origin: Origin, way: &str, decision: &mut Decision) {
        if self.event.kind.is_gate() {
            let (place, call) = (self.graph.locate(origin), subject_line(self.event));
            let notice = format!("capt-hook: {hook} ({place}) blocked {call}. No code lifts it: {way}.");
            decision.guide_user(printable(&notice).into_owned());
        }
    }

    /// Denies the call or asks the user, or gives the lift when they have typed its code.
    fn resolve_confirmable(&self, standing: &[Standing], scope: Scope, decision: &mut Decision) -> Option<Lift> {
        let digest = call_digest(self.event);
        decision.confirmable = Some(digest.clone());
        let (hooks, call, code) = (hook_names(standing), subject_line(self.event), digest.code());
        let user_refusal = standing.iter().find_map(|block| block.user_refusal.as_deref());
        let first_hook = &standing.first()?.hook.name;
        let (confirmation, failure) = match self.confirm(&digest, first_hook, user_refusal, scope) {
            Ok(confirmation) => (confirmation, None),
            Err(cause) => (Confirmation::Deny(Dialog::Shut), Some(cause)),
        };
        match confirmation {
            Confirmation::Allowed(cover) => {
                for block in standing {
                    decision.note(&block.hook.name, Act::Lift);
                }
                return Some(Lift::new(first_hook, first_hook, *cover));
            }
            Confirmation::Ask(record) => {
                // It must be on record, or our own `allow` hooks would not know to leave the dialog alone.
                decision.changes.push(*record);
                decision.reply.permission = Some(Permission::Ask);
                decision.reply.reasons.push(format!(
                    "capt-hook: the agent asks again to run {call}, which {hooks} blocked. None of your words were seen to ask for it. Yes runs it once."
                ));
                for block in standing {
                    decision.note(&block.hook.name, Act::Ask);
                    if let Some(reason) = block.reasons.first() {
                        add(&mut decision.reply.reasons, format!("The agent was told: {reason}"));
                    }
                }
            }
            Confirmation::Deny(dialog) => {
                decision.upkeep.extend(self.denial_record().ok());
                decision
                    .guide_user(format!("capt-hook: {hooks} blocked {call}. To let it run once, reply: allow {code}"));
                deny(standing, decision);
                decision.guide_agent(match dialog {
                    Dialog::Offered => "If the user asked for this, repeat exactly this call and they will be asked to confirm.".to_owned(),
                    Dialog::Shut => format!("Do not work around this block. If the user wants this call, they can reply with the line `allow {code}`; then repeat exactly this call."),
                });
                if let Some(cause) = failure {
                    add(
                        &mut decision.reply.notices,
                        printable(&format!("A confirmation could not be checked ({cause}).")).into_owned(),
                    );
                }
            }
        }
        None
    }
}

fn hook_names(standing: &[Standing]) -> String {
    let mut names = Vec::new();
    for block in standing {
        add(&mut names, printable(&block.hook.name).into_owned());
    }
    match names.as_slice() {
        [first, _, _, ..] => format!("{first} and {} more hooks", names.len() - 1),
        _ => names.join(" and "),
    }
}

fn deny(standing: &[Standing], decision: &mut Decision) {
    decision.reply.permission = Some(Permission::Block);
    for block in standing {
        decision.note(&block.hook.name, Act::Block);
        for reason in &block.reasons {
            add(&mut decision.reply.reasons, reason.clone());
        }
        if let Some(advice) = &block.advice {
            decision.guide_agent(advice.clone());
        }
        for detail in &block.details {
            add(&mut decision.reply.notices, printable(detail).into_owned());
        }
    }
}

fn announce(lift: Lift, decision: &mut Decision) {
    decision.reply.context.push(lift.used.note_for_agent());
    decision.reply.notices.extend(lift.used.notice_for_user());
    // The log names a hook as its kind shows it, and the summary by its own name.
    add(&mut decision.fired, lift.used.hook.clone());
    decision.acts.entry(lift.hook).or_insert(Act::Lift);
    decision.changes.extend(lift.changes);
    decision.tickets.push(lift.used);
}
