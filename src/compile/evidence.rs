//! Lowering conditions on history, the user's words, rulings and the judge.

use super::compiler::Compiler;
use super::diagnostic::At;
use super::needs::{Need, Needs};
use super::nodes::{Cost, Lowered};
use crate::graph::{self, Node};
use crate::history::Window;
use crate::syntax::Short;
use crate::syntax::condition::{Condition, Decide, Excerpt, Lookback, Ran, Ruled, Since, Touched};
use crate::syntax::judge::model_mistake;
use crate::syntax::runs::Runs;
use crate::syntax::words::Pattern;

const DEFAULT_EXCERPT: u16 = 20;
const DEFAULT_DEADLINE_SECONDS: u64 = 20;

/// What an earlier call must fit.
#[derive(Default)]
struct EarlierCall {
    pattern: graph::Pattern,
    /// What the pattern needs.
    needs: Needs,
    condition: Option<Lowered>,
    passed: bool,
}

impl Compiler<'_> {
    pub(super) fn evidence_parts(&mut self, written: &Condition, at: &At, parts: &mut Vec<Lowered>) {
        parts.extend(self.any_of("touched", &written.touched, at, Self::touched));
        parts.extend(self.any_of("ran", &written.ran, at, Self::ran));
        parts.extend(self.edited(written, at));
        self.word_parts(written, at, parts);
        parts.extend(written.user_ruled.as_ref().map(|ruled| self.ruled(ruled, &at.key("user_ruled"))));
        if let Some(name) = &written.evidence {
            let needs = self.lookup(name, &at.key("evidence"));
            parts.push(self.leaf(Node::Evidence(name.clone()), Cost::Program, needs, &at.key("evidence")));
        }
        parts.extend(written.decide.as_ref().map(|decide| match decide {
            Short::Text(rules) => self.decide(&Decide { rules: rules.clone(), ..Decide::default() }, &at.key("decide")),
            Short::Full(decide) => self.decide(decide, &at.key("decide")),
        }));
    }

    fn ran(&mut self, written: &Short<Ran>, at: &At) -> Lowered {
        let ran = match written {
            Short::Text(command) => &Ran { call: Runs::command(command), ..Ran::default() },
            Short::Full(ran) => ran,
        };
        let condition = Some(self.runs(&ran.call, at));
        self.earlier_call(EarlierCall { condition, passed: ran.passed, ..EarlierCall::default() }, &ran.lookback, at)
    }

    fn touched(&mut self, written: &Pattern<Touched>, at: &At) -> Lowered {
        let mut needs = Needs::default();
        let (mut pattern, condition, lookback) = match written {
            Pattern::Regex(text) => {
                let pattern = self.regex_pattern(text, at);
                return self.earlier_call(EarlierCall { pattern, ..EarlierCall::default() }, &Lookback::default(), at);
            }
            Pattern::Anything(_) => (graph::Pattern::default(), None, &Lookback::default()),
            Pattern::Full(table) => {
                let parts = self.parts(&table.condition, at);
                (
                    self.pattern(&table.text, at, &mut needs),
                    (!parts.is_empty()).then(|| self.all(parts, at)),
                    &table.lookback,
                )
            }
        };
        let says_nothing = pattern.is_anything() && condition.is_none();
        if says_nothing && !self.report.dropped_inside(at) {
            pattern.names = Some(Vec::new());
            needs.add(Need::Place(None), at);
        }
        self.earlier_call(EarlierCall { pattern, needs, condition, passed: false }, lookback, at)
    }

    /// Bare globs make one list, so that a `!` among them works as it does for `writes`.
    fn edited(&mut self, written: &Condition, at: &At) -> Option<Lowered> {
        let mut bare = Vec::new();
        let mut options = Vec::new();
        for (at, edited) in at.items("edited", &written.edited) {
            match edited {
                Short::Text(glob) => bare.push((at, glob)),
                Short::Full(table) => {
                    options.push((self.files(Need::Write, at.items("path", &table.path), &at), &table.lookback))
                }
            }
        }
        let (at, anywhere) = (at.key("edited"), Lookback::default());
        if !bare.is_empty() {
            options.push((self.files(Need::Write, bare.into_iter(), &at), &anywhere));
        }
        let lower = |(writes, lookback)| {
            self.earlier_call(EarlierCall { condition: Some(writes), ..EarlierCall::default() }, lookback, &at)
        };
        let options = options.into_iter().map(lower).collect();
        written.edited.is_written().then(|| self.any(options, &at))
    }

    fn earlier_call(&mut self, call: EarlierCall, lookback: &Lookback, at: &At) -> Lowered {
        let EarlierCall { pattern, mut needs, condition, passed } = call;
        if let Some(condition) = &condition {
            // What it reads of a call, it reads of the earlier one.
            needs.merge(&self.without_judge(condition.needs.clone()).map(|need| match need {
                Need::Pending(outer) => Some(*outer),
                Need::Item | Need::Place(_) | Need::Payload(_) => Some(need),
                _ => None,
            }));
        }
        let node = Node::Touched(Box::new(graph::Touched {
            pattern,
            condition: condition.as_ref().map(|condition| (condition.edge, condition.needs.grain())),
            own: lookback.own,
            passed,
            window: lookback
                .since
                .map(|since| if matches!(since, Since::Turn) { Window::Turn } else { Window::Session }),
            since_last_edit: matches!(lookback.since, Some(Since::LastEdit)),
        }));
        self.parent(node, Cost::Transcript, needs, condition.as_slice(), at)
    }

    fn ruled(&mut self, written: &Short<Ruled>, at: &At) -> Lowered {
        let ruled = match written {
            Short::Text(key) => graph::Ruled { key: Some(key.clone()), ids: Vec::new(), tags: Vec::new() },
            Short::Full(it) => graph::Ruled { key: it.key.clone(), ids: it.ids.to_vec(), tags: it.tags.to_vec() },
        };
        if ruled.key.is_none() && ruled.ids.is_empty() && !self.report.dropped_inside(at) {
            self.report.error("missing_key", "`user_ruled` needs `key` or `ids`", at, "has neither");
        }
        let needs = ruled.key.clone().map(|key| Needs::of(Need::Place(Some(key)), &at.key("key"))).unwrap_or_default();
        self.leaf(Node::Ruled(ruled), Cost::Program, needs, at)
    }

    fn decide(&mut self, written: &Decide, at: &At) -> Lowered {
        let mut over: Vec<Lowered> = at.items("over", &written.over).map(|(at, it)| self.condition(it, &at)).collect();
        if !written.over.is_written() {
            over.extend(self.all_words(at));
        }
        let mut needs = Needs::of(Need::Judge, at);
        for part in &over {
            needs.merge(&self.without_judge(part.needs.clone()));
        }
        if let Some(mistake) = written.model.as_deref().and_then(model_mistake) {
            self.report.error("bad_value", mistake, &at.key("model"), "not a model");
        }
        let count = |excerpt: Option<Excerpt>| match excerpt {
            Some(Excerpt::Messages(count)) => count,
            Some(Excerpt::Flag(true)) => DEFAULT_EXCERPT,
            Some(Excerpt::Flag(false)) | None => 0,
        };
        let node = Node::Decide(graph::Decide {
            rules: written.rules.clone(),
            over: over.iter().map(|part| part.edge).collect(),
            llm: written.llm.unwrap_or(true),
            model: written.model.clone().unwrap_or_else(|| "small".to_owned()),
            deadline: self.wait("deadline", written.deadline.as_deref(), DEFAULT_DEADLINE_SECONDS, at),
            contexts: self.templates("contexts", &written.contexts, at, &mut needs),
            transcript: count(written.transcript),
            root_transcript: count(written.root_transcript),
            tool_results: written.tool_results,
        });
        self.parent(node, Cost::Judge, needs, &over, at)
    }
}
