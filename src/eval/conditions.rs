//! Judging a condition, in three-valued logic.

use serde_json::Value;

use super::scope::{Scope, Wording};
use super::{Cause, Evaluator, Finding, SourceRequest, trace};
use crate::event::{MAIN_AGENT, tool};
use crate::graph::{Edge, Node};
use crate::shell::Fit;
use crate::value::pointer::Pointer;
use crate::value::text::clip;

/// Keeps the first doubt, unless a later one is a source's failure where the first was only a judge's.
fn keep_doubt(doubt: &mut Option<Cause>, cause: Cause) {
    if doubt.as_ref().is_none_or(|kept| kept.from_judge && !cause.from_judge) {
        *doubt = Some(cause);
    }
}

/// Stops at the first that holds, unless all the evidence is wanted.
pub fn any(findings: impl Iterator<Item = Finding>, gather: bool) -> Finding {
    let (mut held, mut doubt) = (None::<Vec<_>>, None);
    for finding in findings {
        match finding {
            Finding::Holds(evidence) if gather => held.get_or_insert_default().extend(evidence),
            Finding::Holds(_) => return finding,
            Finding::Undecided(cause) => keep_doubt(&mut doubt, cause),
            Finding::Nothing => {}
        }
    }
    // What could not be read might have been a refusal, so the judge gets everything or nothing.
    doubt.map(Finding::Undecided).or(held.map(Finding::Holds)).unwrap_or(Finding::Nothing)
}

/// `until` goes by its newest evidence, wherever in a list that is. A part that holds with none holds for all time.
fn every_ending(findings: Vec<Finding>) -> Finding {
    if findings.contains(&Finding::when(true)) { Finding::when(true) } else { any(findings.into_iter(), true) }
}

impl Evaluator<'_> {
    pub(super) fn find(&self, edge: Edge, scope: Scope) -> Finding {
        let node = match self.graph.node(edge) {
            Ok(node) => node,
            Err(cause) => return Finding::failed(cause),
        };
        let work = || {
            self.judge_node(node, scope).unwrap_or_else(|cause| {
                self.trace.note(|| format!("could not tell: {cause}"));
                Finding::failed(cause)
            })
        };
        self.trace.step(Some(edge.origin), || trace::describe(node), work, Finding::mark)
    }

    fn judge_node(&self, node: &Node, scope: Scope) -> Result<Finding, String> {
        let event = &scope.view.event;
        Ok(match node {
            Node::All(parts) => self.all(parts, scope),
            Node::Any(parts) if scope.reading.wording == Wording::Ending => {
                every_ending(parts.iter().map(|part| self.find(*part, scope)).collect())
            }
            Node::Any(parts) => {
                any(parts.iter().map(|part| self.find(*part, scope)), scope.reading.wording == Wording::ForJudge)
            }
            Node::Not(inner) => match self.find(*inner, scope.reading(scope.reading.negated())) {
                Finding::Holds(evidence) => {
                    self.near_misses
                        .borrow_mut()
                        .extend(evidence.last().map(|it| format!("ruled out by \"{}\"", clip(&it.quote, 80))));
                    Finding::Nothing
                }
                Finding::Nothing => Finding::when(true),
                undecided @ Finding::Undecided(_) => undecided,
            },
            Node::Named(_, inner) => self.find(*inner, scope),
            Node::SomeItem(list, inner) => {
                let items = self.items(list, scope)?;
                any(items.iter().map(|item| self.find(*inner, Scope { item: Some(item), ..scope })), false)
            }
            Node::Tool(globs) => Finding::when(
                event.tool().into_iter().flat_map(tool::names).any(|name| globs.iter().any(|glob| glob.is_match(name))),
            ),
            Node::Agent(globs) => {
                let kind = event.text("agent_type").or(event.subagent().is_none().then_some(MAIN_AGENT));
                Finding::when(kind.is_some_and(|kind| globs.iter().any(|glob| glob.is_match(kind))))
            }
            Node::Subagent(wanted) => Finding::when(event.subagent().is_some() == *wanted),
            Node::Waiting(wanted) => Finding::when(event.is_waiting() == *wanted),
            Node::SkipPermissions(wanted) => {
                Finding::when((self.ask(SourceRequest::SkipPermissions)? == Some(true.into())) == *wanted)
            }
            Node::Field(pointer, tests) => self.field(pointer, tests, scope)?,
            Node::Runs(runs) => match scope.call.map_or(Fit::No, |call| runs.test(scope.view.line(), call)) {
                Fit::Maybe(cause) => return Err(cause),
                fit => Finding::when(fit == Fit::Yes),
            },
            Node::Reads(globs) => self.file_fits(globs, true, scope)?,
            Node::Writes(globs) => self.file_fits(globs, false, scope)?,
            Node::Content(regexes) => {
                let new = scope.file.and_then(|file| file.new.as_deref());
                Finding::when(new.is_some_and(|new| regexes.iter().any(|regex| regex.is_match(new))))
            }
            Node::Touched(touched) => self.noting(self.touched(touched, scope)?),
            Node::Said(words) => self.noting(self.said(words, scope)?),
            Node::Answered(words) => self.noting(self.answered(words, scope)?),
            Node::Ruled(ruled) => self.noting(self.ruled(ruled, scope)?),
            Node::Evidence(lookup) => self.noting(self.looked_up_evidence(lookup, scope)?),
            Node::Decide(decide) => self.noting(self.decided(decide, scope)?),
        })
    }

    fn all(&self, parts: &[Edge], scope: Scope) -> Finding {
        let (mut gathered, mut doubt) = (Vec::new(), None);
        for part in parts {
            match self.find(*part, scope) {
                Finding::Holds(evidence) => gathered.extend(evidence),
                Finding::Undecided(cause) => keep_doubt(&mut doubt, cause),
                Finding::Nothing => return Finding::Nothing,
            }
        }
        doubt.map_or(Finding::Holds(gathered), Finding::Undecided)
    }

    /// One bare value is a list of one, and a missing one is an empty list.
    pub(super) fn items(&self, list: &Pointer, scope: Scope) -> Result<Vec<Value>, String> {
        Ok(match self.read(list.as_str(), scope)?.map(|value| value.into_owned()) {
            Some(Value::Array(items)) => items,
            other => Vec::from_iter(other),
        })
    }

    fn noting(&self, finding: Finding) -> Finding {
        if let Finding::Holds(evidence) = &finding {
            evidence.iter().for_each(|it| self.trace.note(|| format!("found {}: \"{}\"", it.id, clip(&it.quote, 200))));
        }
        finding
    }
}
