//! Judging a tool call one shell call, and one file, at a time.

use super::parts::{CallQuestion, View};
use crate::eval::files::File;
use crate::eval::finding::Finding;
use crate::eval::scope::Scope;
use crate::graph::{Bound, FieldTest, Grain, Node};
use crate::shell::{Access, Runs};
use crate::value::pointer::Mount;

/// With fewer files, asking again is cheap and keeps each file's trace whole.
const MANY_FILES: usize = 16;

impl View<'_> {
    /// Each call, and each file of that call, as finely as the grain asks. There is always at least one.
    pub fn subjects<'s>(&'s self, grain: Grain, base: Scope<'s>) -> Vec<Scope<'s>> {
        let base = Scope { view: self, call: None, file: None, ..base };
        if !grain.calls {
            return vec![base];
        }
        let seen = self.line().calls.iter().enumerate().filter(|(_, call)| grain.remote || !call.is_remote());
        let mut calls: Vec<Option<usize>> = seen.map(|(position, _)| Some(position)).collect();
        let by_file = grain.reads || grain.writes;
        if calls.is_empty() || by_file && !self.files(None).is_empty() {
            calls.insert(0, None);
        }
        let wanted = |file: &&File| if file.access == Access::Read { grain.reads } else { grain.writes };
        let mut subjects = Vec::new();
        for call in calls {
            let before = subjects.len();
            if by_file {
                let files = self.files(call).iter().filter(wanted);
                subjects.extend(files.map(|file| Scope { call, file: Some(file), ..base }));
            }
            if subjects.len() == before {
                // A file tool's one file still says where `/git` is.
                let file = if call.is_none() { self.files(None).first() } else { None };
                subjects.push(Scope { call, file, ..base });
            }
        }
        subjects
    }

    /// An inert call is nothing to guard, but whatever approves or excuses its command still covers it.
    pub(in crate::eval) fn runs(&self, runs: &Runs, scope: Scope) -> Result<Finding, String> {
        let Some(call) = scope.call else { return Ok(Finding::Nothing) };
        let answer = if scope.reading.opens_the_way && self.past.is_none() {
            runs.describes(self.line(), call)
        } else {
            runs.acts(self.line(), call)
        };
        answer.map(Finding::when).map_err(|doubt| doubt.to_string())
    }

    /// Judges a condition on the call once for all the call's files, which keeps the time linear in its operands.
    pub(in crate::eval) fn once_per_call(&self, node: &Node, scope: Scope, judge: impl FnOnce() -> Finding) -> Finding {
        let is_repeated = scope.file.is_some() && self.files(scope.call).len() > MANY_FILES;
        let Some(call) = scope.call.filter(|_| is_repeated && ignores_the_file(node)) else { return judge() };
        let question = CallQuestion { node, call, opens_the_way: scope.reading.opens_the_way };
        if let Some(known) = self.about_calls.borrow().get(&question) {
            return known.clone();
        }
        let finding = judge();
        self.about_calls.borrow_mut().insert(question, finding.clone());
        finding
    }
}

fn ignores_the_file(node: &Node) -> bool {
    let reads_another_value = |test: &FieldTest| {
        test.same_as.is_some() || [&test.above, &test.below].iter().any(|bound| matches!(bound, Some(Bound::At(_))))
    };
    match node {
        Node::Runs(_) => true,
        Node::Field(pointer, tests) => {
            matches!(pointer.mount(), None | Some(Mount::Call)) && !tests.iter().any(reads_another_value)
        }
        _ => false,
    }
}
