//! Lowering conditions on the user's words.

use super::Compiler;
use super::diagnostic::At;
use super::needs::{Need, Needs};
use super::nodes::{Cost, Lowered};
use crate::consent::Lifetime;
use crate::graph::{self, Node};
use crate::history::Window;
use crate::pattern::regex::Mode;
use crate::syntax::List;
use crate::syntax::condition::Condition;
use crate::syntax::words::{Names, Pattern, Since, TextTests, Words};

/// How many messages a request with `since = "task"` can outlast.
const TASK_MESSAGES: u32 = 12;

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Said,
    Answered,
    Agreed,
}

impl Compiler<'_> {
    pub(super) fn word_parts(&mut self, written: &Condition, at: &At, parts: &mut Vec<Lowered>) {
        parts.extend(self.words("user_said", Source::Said, &written.user_said, at));
        parts.extend(self.words("user_answered", Source::Answered, &written.user_answered, at));
        parts.extend(self.words("user_agreed", Source::Agreed, &written.user_agreed, at));
    }

    /// Everything that the user said and answered.
    pub(super) fn all_words(&mut self, at: &At) -> [Lowered; 2] {
        let nodes = [Node::Said(graph::Words::default()), Node::Answered(graph::Words::default())];
        nodes.map(|node| self.leaf(node, Cost::Transcript, Needs::default(), at))
    }

    pub(super) fn pattern(&mut self, tests: &TextTests, at: &At, needs: &mut Needs) -> graph::Pattern {
        let names = tests.names.as_ref().map(|names| {
            needs.add(Need::Place(None), &at.key("names"));
            let Names::Keys(keys) = names else { return Vec::new() };
            for (at, key) in at.items("names", keys) {
                needs.add(Need::Place(Some(key.clone())), &at);
            }
            keys.to_vec()
        });
        if let Some(key) = &tests.holds {
            needs.add(Need::Payload(Some(key.clone())), &at.key("holds"));
        }
        if let Some(Err(reason)) = tests.clause.as_ref().map(|clause| clause.validate()) {
            self.report.error("bad_clause", reason, &at.key("clause"), "not a usable clause");
        }
        let regex = tests.matches.as_ref().and_then(|text| self.regex(text, Mode::CaseBlind, &at.key("matches")));
        graph::Pattern { regex, names, holds: tests.holds.clone(), clause: tests.clause.clone() }
    }

    pub(super) fn regex_pattern(&mut self, text: &str, at: &At) -> graph::Pattern {
        graph::Pattern { regex: self.regex(text, Mode::CaseBlind, at), ..graph::Pattern::default() }
    }

    fn words(&mut self, key: &str, source: Source, list: &List<Pattern<Words>>, at: &At) -> Option<Lowered> {
        let mut options = Vec::new();
        for (item, written) in at.items(key, list) {
            let mut needs = Needs::default();
            let words = self.one_pattern(written, source, &item, &mut needs);
            let nodes = match source {
                Source::Said => vec![Node::Said(words)],
                Source::Answered => vec![Node::Answered(words)],
                Source::Agreed => vec![Node::Said(words.clone()), Node::Answered(graph::Words { chat: true, ..words })],
            };
            options
                .extend(nodes.into_iter().map(|node| self.leaf(node, Cost::Transcript, needs.clone(), &at.key(key))));
        }
        list.is_written().then(|| self.any(options, &at.key(key)))
    }

    fn one_pattern(&mut self, written: &Pattern<Words>, source: Source, at: &At, needs: &mut Needs) -> graph::Words {
        let plain = graph::Words { needs_verb: source == Source::Agreed, ..graph::Words::default() };
        let table = match written {
            Pattern::Regex(text) => return graph::Words { pattern: self.regex_pattern(text, at), ..plain },
            Pattern::Anything(_) => return plain,
            Pattern::Full(table) => table,
        };
        if table.chat && source != Source::Answered {
            let label = "does nothing here";
            self.report.error("misplaced", "`chat` belongs to `user_answered`", &at.key("chat"), label).on_key();
        }
        if table.standing && table.since == Some(Since::Task) {
            let message = "a `standing` permission outlasts its task";
            self.report.error("misplaced", message, &at.key("since"), "contradicts `standing`");
        }
        graph::Words {
            pattern: self.pattern(&table.text, at, needs),
            approved: table.approved,
            chat: table.chat,
            exclusive: table.exclusive,
            window: table.since.map(|since| match since {
                Since::Turn => Window::Turn,
                Since::Task => Window::Messages(TASK_MESSAGES),
                Since::Session => Window::Session,
            }),
            lifetime: match table.since {
                _ if table.standing => Lifetime::Standing,
                Some(Since::Task) => Lifetime::Task,
                _ => Lifetime::UntilDoubted,
            },
            ..plain
        }
    }
}
