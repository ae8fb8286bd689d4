//! Carrying a decision out: consulting its guard programs, writing its changes, starting the rest, and bounding stops.

use super::decision::Decision;
use super::effects::Effects;
use super::evaluator::Evaluator;
use super::programs::{Guards, report};
use super::ticket_check::check_failed;
use crate::event::{Permission, Reply};
use crate::ticket::act::Act;
use crate::ticket::{Change, Commit};
use crate::value::text::{clip, printable};

/// Each conflict means that another process got its write in, so this many take a crowd.
const MOST_ATTEMPTS: usize = 200;

/// Decides the event and makes the decision good. An error means that the graph itself cannot be read.
pub fn settle(evaluator: &Evaluator, effects: &dyn Effects) -> Result<Decision, String> {
    let mut decision = checked_and_committed(evaluator, effects)?;
    for run in decision.runs.clone().iter().filter(|run| !run.is_guard) {
        report(run, effects.run(&run.invocation), evaluator, &mut decision);
    }
    if evaluator.event.kind.is_stop() {
        bound_stops(evaluator, effects, &mut decision);
    }
    // Last, so that they take no time from the hooks in force.
    decision.observed = evaluator.observe().unwrap_or_default();
    Ok(decision)
}

fn commit(effects: &dyn Effects, changes: &[Change]) -> Result<Commit, String> {
    if changes.is_empty() { Ok(Commit::Done) } else { effects.commit(changes) }
}

fn checked_and_committed(evaluator: &Evaluator, effects: &dyn Effects) -> Result<Decision, String> {
    let mut guards = Guards::default();
    let mut attempts = 0;
    loop {
        let mut decision = evaluator.decide()?;
        guards.consult(evaluator, effects, &mut decision);
        // A ticket's end is worked out again by the next check if it is lost, but a denial is not.
        if let Err(cause) = commit(effects, &decision.upkeep)
            && decision.confirmable.is_some()
            && decision.reply.is_blocked()
        {
            decision.reply.notices.push(printable(&format!("That code will not work, because {cause}.")).into_owned());
        }
        attempts += 1;
        match commit(effects, &decision.changes) {
            Ok(Commit::Done) => return Ok(decision),
            Ok(Commit::Conflict) if attempts < MOST_ATTEMPTS => {}
            Ok(Commit::Conflict) => return Ok(unrecorded(decision, "the store kept changing")),
            Err(cause) => return Ok(unrecorded(decision, &cause)),
        }
    }
}

/// A lift or a dialog that cannot be recorded does not happen,
/// and an approval that cannot be counted against `max_fires` is none.
/// Anything else stands, and the user hears what was lost.
fn unrecorded(mut decision: Decision, cause: &str) -> Decision {
    let is_counted = decision.changes.iter().any(|change| matches!(change, Change::Count { .. }));
    if is_counted && decision.reply.permission == Some(Permission::Allow) {
        decision.reply.permission = None;
    }
    if decision.changes.iter().any(|change| matches!(change, Change::Attempt { .. })) {
        decision.runs.retain(|run| run.is_guard);
        decision.block(format!("The user cannot be asked to confirm this call, because {cause}. Tell the user."));
    }
    let tickets = std::mem::take(&mut decision.tickets);
    match tickets.iter().find(|used| used.lifts) {
        Some(used) => {
            decision.runs.retain(|run| run.is_guard);
            for act in decision.acts.values_mut().filter(|act| **act == Act::Lift) {
                *act = Act::Block;
            }
            decision.reply = Reply::block(format!("This call needs a ticket. {} Tell the user.", check_failed(cause)));
            decision.reply.notices.push(format!("{}: {}", used.hook, check_failed(cause)));
        }
        None => decision.reply.notices.push(format!("capt-hook could not record this event: {cause}")),
    }
    decision
}

/// A gate that can never pass would otherwise keep the agent going for ever.
fn bound_stops(evaluator: &Evaluator, effects: &dyn Effects, decision: &mut Decision) {
    let (event, ledger) = (evaluator.event, evaluator.sources.ledger());
    if !decision.reply.is_blocked() {
        return;
    }
    let turn = event.text("prompt_id");
    let key = evaluator.counter_key("stops", turn.unwrap_or_default());
    // Older clients name no turn, but say whether this stop follows a blocked one.
    if turn.is_none() && event.payload.get("stop_hook_active") != Some(&true.into()) {
        let _ = effects.commit(&[Change::Reset { key: key.clone() }]);
    }
    let why = match ledger.count(&key) {
        Ok(seen) if seen >= evaluator.graph.settings.stop_limit => {
            format!("it has been blocked {seen} times this turn")
        }
        counted => match counted.and_then(|seen| effects.commit(&[Change::Count { key, seen }])) {
            Ok(_) => return,
            Err(cause) => format!("blocked stops cannot be counted ({cause})"),
        },
    };
    let reasons = std::mem::take(&mut decision.reply.reasons).join("\n");
    decision.reply.permission = None;
    decision.reply.notices.push(format!(
        "{}: letting the agent stop, because {why}. Still open: {}",
        decision.fired.join(", "),
        clip(&reasons, 1000)
    ));
}
