//! The `decide` condition: gathering a hearing, and holding the judge to its citations.

use std::collections::HashSet;

use super::scope::{Reading, Scope, Wording};
use super::{Cause, Evaluator, Finding, conditions};
use crate::graph::Decide;
use crate::ticket::verdict::{JudgeRequest, Verdict};
use crate::value::text::clip;

impl Evaluator<'_> {
    pub(super) fn decided(&self, decide: &Decide, scope: Scope) -> Result<Finding, String> {
        let action = scope.action().ok_or("the judge needs an action")?;
        let literal = scope.reading(Reading { wording: Wording::ForJudge, ..scope.reading });
        let mut evidence = match self
            .trace
            .muted(|| conditions::any(decide.over.iter().map(|part| self.find(*part, literal)), true))
        {
            Finding::Holds(evidence) if !evidence.is_empty() => evidence,
            Finding::Holds(_) | Finding::Nothing => return Ok(Finding::Nothing),
            undecided @ Finding::Undecided(_) => return Ok(undecided),
        };
        let mut seen = HashSet::new();
        evidence.retain(|item| seen.insert(item.id.clone()));
        evidence.sort_by_key(|item| item.said_at);
        self.trace.note(|| format!("{} item(s) of evidence for the judge", evidence.len()));
        let hearing = JudgeRequest {
            rules: decide.rules.clone(),
            action: action.clone(),
            evidence,
            contexts: self.background(decide, scope)?,
            llm: decide.llm,
            model: decide.model.clone(),
            deadline: decide.deadline,
        };
        Ok(match self.hear(&hearing) {
            Ok(Verdict::Allow { relied_on }) => {
                Finding::on(hearing.evidence.into_iter().filter(|item| relied_on.contains(&item.id)).collect())
            }
            Ok(Verdict::Nothing { refusal }) => {
                let line = if refusal.is_empty() {
                    "the judge refused".to_owned()
                } else {
                    format!("the judge refused: {}", clip(&refusal, 400))
                };
                self.trace.note(|| line.clone());
                self.near_misses.borrow_mut().push(line);
                Finding::Nothing
            }
            Err(text) => {
                self.trace.note(|| format!("the judge gave no verdict ({text})"));
                Finding::Undecided(Cause { text, from_judge: true })
            }
        })
    }

    fn hear(&self, hearing: &JudgeRequest) -> Result<Verdict, String> {
        if let Some((_, verdict)) = self.memo.verdicts.borrow().iter().find(|(heard, _)| heard == hearing) {
            return verdict.clone();
        }
        let verdict = self.sources.judge(hearing);
        self.memo.verdicts.borrow_mut().push((hearing.clone(), verdict.clone()));
        verdict
    }

    fn background(&self, decide: &Decide, scope: Scope) -> Result<Vec<(String, String)>, String> {
        let mut contexts = Vec::new();
        for template in &decide.contexts {
            contexts.push(("context".to_owned(), self.try_message(template, scope)?));
        }
        let excerpts = [
            ("this agent's transcript", false, decide.transcript),
            ("the root session's transcript", true, decide.root_transcript),
        ];
        for (title, root, count) in excerpts.into_iter().filter(|(_, _, count)| *count > 0) {
            for message in self.sources.history().recent(root, count.into(), decide.tool_results)? {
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
