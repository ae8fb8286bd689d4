//! Judging a condition.

use serde_json::Value;

use super::evaluator::Evaluator;
use super::finding::Finding;
use super::scope::{Purpose, Scope};
use super::sources::SourceRequest;
use super::trace;
use crate::event::MAIN_AGENT;
use crate::graph::{Edge, Node};
use crate::value::pointer::Pointer;
use crate::value::text::clip;

/// `until` goes by its newest evidence, wherever in a list that is. A part that holds with none holds for all time.
fn every_ending(findings: Vec<Finding>) -> Finding {
    let holds_without_evidence = |finding: &Finding| matches!(finding, Finding::Holds(evidence) if evidence.is_empty());
    if findings.iter().any(holds_without_evidence) {
        Finding::when(true)
    } else {
        Finding::any_with_all_evidence(findings.into_iter())
    }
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
        let work = || scope.view.once_per_call(node, scope, work);
        self.trace.step(Some(edge.origin), || trace::describe(node), work, Finding::mark)
    }

    fn judge_node(&self, node: &Node, scope: Scope) -> Result<Finding, String> {
        let event = &scope.view.event;
        Ok(match node {
            Node::All(parts) => Finding::all(self.find_each(parts, scope)),
            Node::Any(parts) => match scope.reading.purpose {
                Purpose::Until => every_ending(self.find_each(parts, scope).collect()),
                Purpose::ForJudge => Finding::any_with_all_evidence(self.find_each(parts, scope)),
                Purpose::Condition | Purpose::Grant | Purpose::NegatedGrant => {
                    Finding::any(self.find_each(parts, scope))
                }
            },
            Node::Not(inner) => match self.find(*inner, scope.reading(scope.reading.negated())) {
                Finding::Holds(evidence) => match evidence.last() {
                    Some(newest) => Finding::missed(format!("ruled out by \"{}\"", clip(&newest.quote, 80))),
                    None => Finding::Nothing,
                },
                Finding::Nothing | Finding::Missed(_) => Finding::when(true),
                undecided @ Finding::Undecided(_) => undecided,
            },
            Node::Named(_, inner) => self.find(*inner, scope),
            Node::SomeItem(list, inner) => {
                let items = self.items(list, scope)?;
                Finding::any(items.iter().map(|item| self.find(*inner, Scope { item: Some(item), ..scope })))
            }
            Node::Tool(globs) => {
                Finding::when(event.tool_names().any(|name| globs.iter().any(|glob| glob.is_match(name))))
            }
            Node::Agent(globs) => {
                let kind = event.text("agent_type").or(event.subagent().is_none().then_some(MAIN_AGENT));
                Finding::when(kind.is_some_and(|kind| globs.iter().any(|glob| glob.is_match(kind))))
            }
            Node::Subagent(wanted) => Finding::when(event.subagent().is_some() == *wanted),
            Node::Waiting(wanted) => Finding::when(event.is_waiting() == *wanted),
            Node::SkipPermissions(wanted) => {
                Finding::when((self.fact(SourceRequest::SkipPermissions)? == Some(true.into())) == *wanted)
            }
            Node::Field(pointer, tests) => self.field(pointer, tests, scope)?,
            Node::Runs(runs) => scope.view.runs(runs, scope)?,
            Node::Reads(globs) => self.reads(globs, scope)?,
            Node::Writes(globs) => self.writes(globs, scope)?,
            Node::Content(regexes) => {
                let new = scope.file.and_then(|file| file.new.as_deref());
                Finding::when(new.is_some_and(|new| regexes.iter().any(|regex| regex.is_match(new))))
            }
            Node::Touched(touched) => self.noting(self.touched(touched, scope)?),
            Node::Said(words) => self.noting(self.said(words, scope)?),
            Node::Answered(words) => self.noting(self.answered(words, scope)?),
            Node::Ruled(ruled) => self.noting(self.ruled(ruled, scope)?),
            Node::Evidence(lookup) => self.noting(self.looked_up_evidence(lookup, scope)?),
            Node::Decide(decide) => self.noting(self.judged(decide, scope)?),
        })
    }

    pub(super) fn find_each(&self, parts: &[Edge], scope: Scope) -> impl Iterator<Item = Finding> {
        parts.iter().map(move |part| self.find(*part, scope))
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
            for it in evidence {
                self.trace.note(|| format!("found {}: \"{}\"", it.id, clip(&it.quote, 200)));
            }
        }
        finding
    }
}
