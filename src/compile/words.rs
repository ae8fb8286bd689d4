//! Lowering conditions on the user's words.

use super::Compiler;
use super::diagnostic::At;
use super::needs::{Need, Needs};
use super::nodes::{Cost, Lowered};
use crate::graph::{self, Node};
use crate::history::Window;
use crate::pattern::regex::Mode;
use crate::syntax::List;
use crate::syntax::condition::Condition;
use crate::syntax::words::{Names, Pattern, TextTests, Words};

impl Compiler<'_> {
    pub(super) fn word_parts(&mut self, written: &Condition, at: &At, parts: &mut Vec<Lowered>) {
        parts.extend(self.words("user_said", Node::Said, &written.user_said, at));
        parts.extend(self.words("user_answered", Node::Answered, &written.user_answered, at));
    }

    /// Everything that the user said and answered.
    pub(super) fn all_words(&mut self, at: &At) -> [Lowered; 2] {
        let everything = || graph::Words {
            patterns: vec![graph::Pattern::default()],
            approved: None,
            chat: false,
            exclusive: false,
            window: None,
        };
        let nodes = [Node::Said(everything()), Node::Answered(everything())];
        nodes.map(|node| self.leaf(node, Cost::Transcript, Needs::default(), at))
    }

    pub(super) fn pattern(&mut self, tests: &TextTests, at: &At, needs: &mut Needs) -> graph::Pattern {
        let names = tests.names.as_ref().map(|names| {
            needs.add(Need::Place(None), &at.key("names"));
            let Names::Keys(keys) = names else { return Vec::new() };
            at.items("names", keys).for_each(|(at, key)| needs.add(Need::Place(Some(key.clone())), &at));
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

    /// Patterns that read the conversation in the same way share one pass over it.
    fn words(
        &mut self,
        key: &str,
        node: fn(graph::Words) -> Node,
        list: &List<Pattern<Words>>,
        at: &At,
    ) -> Option<Lowered> {
        let mut needs = Needs::default();
        let mut groups: Vec<graph::Words> = Vec::new();
        for (at, written) in at.items(key, list) {
            let (pattern, approved, chat, window) = match written {
                Pattern::Regex(text) => (self.regex_pattern(text, &at), None, false, None),
                Pattern::Anything(_) => (graph::Pattern::default(), None, false, None),
                Pattern::Full(it) => {
                    (self.pattern(&it.text, &at, &mut needs), it.approved, it.chat, it.since.map(Window::from))
                }
            };
            let exclusive = matches!(written, Pattern::Full(it) if it.exclusive);
            if chat && key == "user_said" {
                self.report
                    .error("misplaced", "`chat` belongs to `user_answered`", &at.key("chat"), "does nothing here")
                    .on_key();
            }
            match groups.iter_mut().find(|group| {
                (group.approved, group.chat, group.exclusive, group.window) == (approved, chat, exclusive, window)
            }) {
                Some(group) => group.patterns.push(pattern),
                None => groups.push(graph::Words { patterns: vec![pattern], approved, chat, exclusive, window }),
            }
        }
        let at = at.key(key);
        let options =
            groups.into_iter().map(|group| self.leaf(node(group), Cost::Transcript, needs.clone(), &at)).collect();
        list.is_written().then(|| self.any(options, &at))
    }
}
