//! Carrying a decision out: writing its changes, starting its programs and bounding blocked stops.

use super::decision::{Decision, HookRun};
use super::evaluator::Evaluator;
use super::sources::Invocation;
use super::ticket_check::check_failed;
use crate::event::{Permission, Reply};
use crate::syntax::hook::OnNonzero;
use crate::ticket::act::Act;
use crate::ticket::{Change, Commit};
use crate::value::text::{clip, printable};

/// Each conflict means that another process got its write in, so this many take a crowd.
const MOST_ATTEMPTS: usize = 200;
/// Under the size at which Claude Code swaps context for a preview.
const LONGEST_OUTPUT: usize = 8000;

pub trait Effects {
    fn commit(&self, changes: &[Change]) -> Result<Commit, String>;
    fn run(&self, invocation: &Invocation) -> Finished;
}

#[derive(Clone)]
pub enum Finished {
    /// Or it was started in the background.
    Succeeded,
    /// It succeeded, and programs that it left running were ended.
    LeftPrograms,
    Failed {
        status: i32,
        output: String,
    },
    /// It could not start, or ran past its time-out.
    Unfinished(String),
}

/// Decides the event and makes the decision good. An error means that the graph itself cannot be read.
pub fn settle(evaluator: &Evaluator, effects: &dyn Effects) -> Result<Decision, String> {
    let mut decision = committed(evaluator, effects)?;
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

/// What came of the guard programs, so that judging again after a conflict starts none twice.
#[derive(Default)]
struct Guards(Vec<(HookRun, Finished)>);

impl Guards {
    fn consult(&mut self, evaluator: &Evaluator, effects: &dyn Effects, decision: &mut Decision) {
        for run in decision.runs.clone().into_iter().filter(|run| run.is_guard) {
            let known = self.0.iter().find(|(earlier, _)| *earlier == run).map(|(_, finished)| finished.clone());
            let finished = known.unwrap_or_else(|| effects.run(&run.invocation));
            report(&run, finished.clone(), evaluator, decision);
            self.0.push((run, finished));
            if decision.reply.is_blocked() {
                return;
            }
        }
    }
}

fn report(run: &HookRun, finished: Finished, evaluator: &Evaluator, decision: &mut Decision) {
    let HookRun { hook, origin, invocation, on_nonzero, .. } = run;
    let program = invocation.program();
    let failure = match finished {
        Finished::Succeeded => return,
        Finished::LeftPrograms => {
            let notice =
                format!("{hook}: what `{program}` left running was ended. `run.background = true` lets it go on.");
            return decision.reply.notices.push(printable(&notice).into_owned());
        }
        Finished::Unfinished(cause) => {
            let failure = printable(&format!("{hook}: `{program}` did not run to its end: {cause}")).into_owned();
            decision.reply.notices.push(failure.clone());
            // A tool's guard fails closed. The agent cannot mend a check that does not start, so it may stop.
            if *on_nonzero != OnNonzero::Block || evaluator.event.kind.is_stop() {
                return;
            }
            failure
        }
        Finished::Failed { status, output } => {
            format!(
                "{hook}: `{}` exited with status {status}.\n{}",
                clip(&invocation.shown, 200),
                abridge(output.trim())
            )
        }
    };
    match on_nonzero {
        OnNonzero::Block => evaluator.block_by_run(hook, *origin, failure, decision),
        OnNonzero::Warn => decision.reply.context.push(failure),
        OnNonzero::Ignore => {}
    }
}

fn commit(effects: &dyn Effects, changes: &[Change]) -> Result<Commit, String> {
    if changes.is_empty() { Ok(Commit::Done) } else { effects.commit(changes) }
}

fn committed(evaluator: &Evaluator, effects: &dyn Effects) -> Result<Decision, String> {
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
        decision.runs.clear();
        decision.block(format!("The user cannot be asked to confirm this call, because {cause}. Tell the user."));
    }
    let tickets = std::mem::take(&mut decision.tickets);
    match tickets.iter().find(|used| used.lifts) {
        Some(used) => {
            decision.runs.clear();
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

/// Keeps both ends: a compiler's first error and a test run's summary.
fn abridge(output: &str) -> String {
    let length = output.chars().count();
    if length <= LONGEST_OUTPUT {
        return output.to_owned();
    }
    let end: String = output.chars().skip(length - LONGEST_OUTPUT / 2).collect();
    format!("{}\n[{} characters left out]\n{end}", clip(output, LONGEST_OUTPUT / 2), length - LONGEST_OUTPUT)
}
