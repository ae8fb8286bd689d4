//! The `decide` condition: gathering what the judge is shown, and holding it to its citations.

use std::collections::HashSet;

use super::evaluator::Evaluator;
use super::finding::{Cause, Finding};
use super::scope::{Purpose, Reading, Scope};
use crate::graph::Decide;
use crate::history::Member;
use crate::ticket::verdict::{JudgeRequest, Verdict};
use crate::value::text::clip;

impl Evaluator<'_> {
    pub(super) fn judged(&self, decide: &Decide, scope: Scope) -> Result<Finding, String> {
        let action = scope.action().ok_or("the judge needs an action")?;
        let literal = scope.reading(Reading { purpose: Purpose::ForJudge, ..scope.reading });
        let mut evidence =
            match self.trace.muted(|| Finding::any_with_all_evidence(self.find_each(&decide.over, literal))) {
                Finding::Holds(evidence) if !evidence.is_empty() => evidence,
                Finding::Holds(_) | Finding::Nothing => return Ok(Finding::Nothing),
                other @ (Finding::Missed(_) | Finding::Undecided(_)) => return Ok(other),
            };
        let mut seen = HashSet::new();
        evidence.retain(|item| seen.insert(item.id.clone()));
        evidence.sort_by_key(|item| item.said_at);
        self.trace.note(|| format!("{} item(s) of evidence for the judge", evidence.len()));
        let request = JudgeRequest {
            rules: decide.rules.clone(),
            action: action.clone(),
            evidence,
            contexts: self.background(decide, scope)?,
            llm: decide.llm,
            model: decide.model.clone(),
            deadline: decide.deadline,
        };
        Ok(match self.ask_judge(&request) {
            Ok(Verdict::Allow { relied_on }) => Finding::found(
                request.evidence.into_iter().filter(|item| relied_on.contains(&item.id)).collect(),
                Vec::new(),
            ),
            Ok(Verdict::Nothing { refusal }) => {
                let line = if refusal.is_empty() {
                    "the judge refused".to_owned()
                } else {
                    format!("the judge refused: {}", clip(&refusal, 400))
                };
                self.trace.note(|| line.clone());
                Finding::missed(line)
            }
            Err(text) => {
                self.trace.note(|| format!("the judge gave no verdict ({text})"));
                Finding::Undecided(Cause { text, from_judge: true })
            }
        })
    }

    fn ask_judge(&self, request: &JudgeRequest) -> Result<Verdict, String> {
        if let Some((_, verdict)) = self.memo.verdicts.borrow().iter().find(|(asked, _)| asked == request) {
            return verdict.clone();
        }
        let verdict = self.sources.judge(request);
        self.memo.verdicts.borrow_mut().push((request.clone(), verdict.clone()));
        verdict
    }

    fn background(&self, decide: &Decide, scope: Scope) -> Result<Vec<(String, String)>, String> {
        let mut contexts = Vec::new();
        for template in &decide.contexts {
            contexts.push(("context".to_owned(), self.try_message(template, scope)?));
        }
        let excerpts = [
            ("this agent's transcript", Member::Acting, decide.transcript),
            ("the root session's transcript", Member::Root, decide.root_transcript),
        ];
        for (title, member, count) in excerpts.into_iter().filter(|(_, _, count)| *count > 0) {
            for message in self.sources.history().recent(member, count.into(), decide.tool_results)? {
                // One entry for each message, so that no text can pose as the start of another.
                contexts.push((
                    format!("{title}: {}", if message.from_user { "user" } else { "agent or tool" }),
                    message.text,
                ));
            }
        }
        Ok(contexts)
    }
}
