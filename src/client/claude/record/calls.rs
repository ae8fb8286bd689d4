//! Pairing tool calls with their results.

use std::collections::VecDeque;

use super::dialog::{REJECTED, THEN_SAID};
use super::line::{Block, Line};
use crate::history::{Outcome, PastCall};

/// More than any one message has calls. Results whose call is lost must not pile up.
const OPEN_RESULTS: usize = 256;

/// Turns one file's lines, newest first, into touches.
#[derive(Default)]
pub struct Pairing {
    /// Results whose call is further back.
    results: VecDeque<PastCall>,
}

impl Pairing {
    /// The calls that this line made, newest first. `agent` is the subagent whose file it is in.
    pub fn read(&mut self, line: &Line, agent: Option<&str>) -> Vec<PastCall> {
        for result in line.results() {
            self.results.truncate(OPEN_RESULTS);
            self.results.push_front(PastCall {
                id: result.tool_use_id.name().to_owned(),
                result_text: result.content.joined_text(),
                response: line.tool_use_result.value(),
                outcome: outcome_of(line, &result),
                finished: line.at(),
                ..PastCall::default()
            });
        }
        let touch = |call: Block| {
            let index = self.results.iter().position(|result| result.id == call.id.name());
            // Older clients wrote a subagent's lines into the root's file.
            let inline_agent = line.is_sidechain.is_true().then(|| line.agent_id.name());
            PastCall {
                id: call.id.name().to_owned(),
                tool: call.name.name().to_owned(),
                input: call.input.value(),
                cwd: line.cwd.text().unwrap_or_default().into_owned(),
                agent: agent.or(inline_agent).map(str::to_owned),
                started: line.at(),
                ..index.and_then(|index| self.results.remove(index)).unwrap_or_default()
            }
        };
        line.calls().rev().map(touch).collect()
    }
}

/// A failure frees a single-use ticket, so whatever may have taken effect is `Inconclusive`.
pub fn outcome_of(line: &Line, result: &Block) -> Outcome {
    #[derive(Default, serde::Deserialize)]
    #[serde(default)]
    struct Response {
        interrupted: bool,
    }
    let denial = line.tool_denial_kind.name();
    if line.tool_call_ended.name() == "stopped_during_run"
        || denial.contains("interrupt")
        || line.tool_use_result.object::<Response>().interrupted
    {
        return Outcome::Inconclusive;
    }
    if !result.is_error.is_true() {
        return Outcome::Succeeded;
    }
    if line.tool_call_ended.is_present() {
        return Outcome::Inconclusive;
    }
    let permission = line.permission();
    if !denial.is_empty() || permission.decision.name() == "reject" {
        return if line.is_decided_by_user() { Outcome::Rejected } else { Outcome::NeverRan };
    }
    let error = result.content.joined_text();
    let rejected = error.starts_with(REJECTED) && !permission.decision.is_present();
    if rejected && error.contains(THEN_SAID) {
        Outcome::Rejected
    } else if rejected || error.contains("[Request interrupted by user") {
        // Older clients write the same for a refusal and for Esc during the run.
        Outcome::Inconclusive
    } else {
        Outcome::Failed
    }
}
