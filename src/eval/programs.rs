//! What comes of the programs of `run` hooks, and undoing a call that one of them blocks.

use super::decision::{Decision, HookRun};
use super::effects::{Effects, Finished};
use super::evaluator::Evaluator;
use super::resolve::NO_WAY;
use crate::graph::Origin;
use crate::syntax::hook::OnNonzero;
use crate::ticket::Change;
use crate::ticket::act::Act;
use crate::ticket::confirmation::AttemptAnswer;
use crate::value::text::{clip, printable};

/// Under the size at which Claude Code swaps context for a preview.
const LONGEST_OUTPUT: usize = 8000;

/// What came of the guard programs, so that judging again after a conflict starts none twice.
#[derive(Default)]
pub struct Guards(Vec<(HookRun, Finished)>);

impl Guards {
    /// Leaves in the decision the guards that were started, and then the other programs unless the call is blocked.
    pub fn consult(&mut self, evaluator: &Evaluator, effects: &dyn Effects, decision: &mut Decision) {
        let (guards, others): (Vec<_>, Vec<_>) = decision.runs.drain(..).partition(|run| run.is_guard);
        for run in guards {
            if decision.reply.is_blocked() {
                return;
            }
            report(&run, self.run_once(&run, effects), evaluator, decision);
            decision.runs.push(run);
        }
        if !decision.reply.is_blocked() {
            decision.runs.extend(others);
        }
    }

    fn run_once(&mut self, run: &HookRun, effects: &dyn Effects) -> Finished {
        if let Some((_, finished)) = self.0.iter().find(|(earlier, _)| earlier == run) {
            return finished.clone();
        }
        let finished = effects.run(&run.invocation);
        self.0.push((run.clone(), finished.clone()));
        finished
    }
}

pub fn report(run: &HookRun, finished: Finished, evaluator: &Evaluator, decision: &mut Decision) {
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

impl Evaluator<'_> {
    pub(super) fn block_by_run(&self, hook: &str, origin: Origin, reason: String, decision: &mut Decision) {
        decision.note(hook, Act::Block);
        decision.block(reason);
        if self.event.kind.fails_closed() {
            self.call_off(decision);
        }
        self.tell_of_outright_block(hook, origin, NO_WAY, decision);
    }

    /// Nothing is minted, used up or counted for a call that will not go ahead. Blocks and warnings stand.
    fn call_off(&self, decision: &mut Decision) {
        decision.acts.retain(|_, act| matches!(act, Act::Block | Act::Warn));
        let acts = &decision.acts;
        decision.fired.retain(|hook| acts.contains_key(hook));
        decision.changes.retain(|change| match change {
            Change::Count { key, .. } => acts.keys().any(|hook| self.firings_key(hook) == *key),
            _ => false,
        });
        decision.upkeep.retain(|change| match change {
            Change::Attempt { attempt, .. } => !matches!(attempt.answer, AttemptAnswer::Lifted { .. }),
            _ => true,
        });
        for notice in decision.tickets.drain(..).filter_map(|used| used.notice_for_user()) {
            decision.reply.notices.retain(|other| *other != notice);
        }
        decision.confirmable = None;
    }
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
