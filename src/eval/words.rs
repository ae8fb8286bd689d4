//! Conditions on what the user said and answered.

use std::borrow::Cow;
use std::rc::Rc;

use super::conversation::window;
use super::scope::{Scope, Wording};
use super::{Evaluator, Finding};
use crate::consent::{self, Found, Request};
use crate::graph::{Pattern, Words};
use crate::history::{Conversation, Turn, Window};
use crate::pattern::matcher::Matcher;
use crate::ticket::{Action, Evidence};
use crate::value::json::as_text;

/// How many messages are read before the whole window is.
const GLANCE: u32 = 3;

/// The payload text that each pattern must hold, which a [`Matcher`] borrows.
pub fn held_text<'a>(pattern: &Pattern, action: Option<&'a Action>) -> Cow<'a, str> {
    pattern.holds.as_ref().and_then(|key| action?.payload.get(key)).map(as_text).unwrap_or_default()
}

pub fn bind<'p>(pattern: &'p Pattern, held: &'p str, action: Option<&'p Action>) -> Matcher<'p> {
    let named = |keys: &Vec<String>| {
        let place = action.into_iter().flat_map(|action| &action.place.0);
        let wanted = place.filter(|(key, value)| !value.is_empty() && (keys.is_empty() || keys.contains(key)));
        wanted.map(|(_, value)| value.as_str()).collect()
    };
    Matcher {
        regex: pattern.regex.as_ref(),
        names: pattern.names.as_ref().map(named),
        holds: pattern.holds.as_ref().map(|_| held),
        clause: pattern.clause.as_ref(),
    }
}

impl Evaluator<'_> {
    pub(super) fn said(&self, words: &Words, scope: Scope) -> Result<Finding, String> {
        let strict = words.approved.unwrap_or(scope.reading.wording == Wording::Strict);
        // A request is nearly always in the last few messages, and only later words can take it back.
        let is_wide = match window(words.window, Window::Turn, scope) {
            Window::Messages(count) => count > GLANCE,
            other => other == Window::Session,
        };
        if strict && is_wide && scope.reading.wording == Wording::Strict {
            let recent = self.conversation(Some(Window::Messages(GLANCE)), scope)?;
            if let found @ Finding::Holds(_) =
                self.trace.muted(|| self.consult(consent::said, &recent, words, strict, scope))?
            {
                return Ok(found);
            }
        }
        self.consult(consent::said, &*self.conversation(words.window, scope)?, words, strict, scope)
    }

    pub(super) fn answered(&self, words: &Words, scope: Scope) -> Result<Finding, String> {
        let strict = words.approved.unwrap_or(matches!(scope.reading.wording, Wording::Strict | Wording::Plain));
        let mut conversation = self.conversation(words.window, scope)?;
        let boards = self
            .memo
            .boards
            .get_or_init(|| self.tree().map_or(Ok(Vec::new()), |tree| self.sources.board_answers(tree)));
        let boards = boards.as_ref().map_err(String::clone)?;
        if !boards.is_empty() {
            // A board records no time, so it goes first, where anything said can take it back.
            Rc::make_mut(&mut conversation).turns.splice(..0, boards.iter().cloned().map(Turn::Answer));
        }
        self.consult(consent::answered, &conversation, words, strict, scope)
    }

    /// The user's words, if any, that take back a permission after it was given.
    pub(super) fn taken_back_by(&self, permission: &Evidence, scope: Scope) -> Result<Option<String>, String> {
        let (conversation, blank) = (self.conversation(None, scope)?, Action::default());
        let words = consent::taken_back(&conversation, permission, scope.action().unwrap_or(&blank));
        Ok(words.map(|words| words.quote.clone()))
    }

    fn consult(
        &self,
        read: fn(&Conversation, &Request) -> Found,
        conversation: &Conversation,
        words: &Words,
        strict: bool,
        scope: Scope,
    ) -> Result<Finding, String> {
        let spent = self.spent_turns(conversation, scope)?;
        let spent = [spent.ended, spent.used_here].concat();
        let action = scope.action();
        let held: Vec<Cow<str>> = words.patterns.iter().map(|pattern| held_text(pattern, action)).collect();
        let patterns: Vec<Matcher> =
            words.patterns.iter().zip(&held).map(|(pattern, held)| bind(pattern, held, action)).collect();
        let found = read(
            conversation,
            &Request { patterns: &patterns, strict, chat: words.chat, exclusive: words.exclusive, after: None, action },
        );
        let mut near_misses = Vec::new();
        let (used, fresh): (Vec<_>, Vec<_>) = found.evidence.into_iter().partition(|item| spent.contains(&item.id));
        if scope.reading.wording != Wording::ForJudge {
            near_misses.extend(found.skipped.iter().map(|skipped| self.near_miss(&skipped.quote, &skipped.why)));
            near_misses.extend(used.iter().map(|item| self.spent_miss(item)));
        }
        Ok(Finding::found(fresh, near_misses))
    }

    /// The lines of a message that has no marked paste.
    pub(super) fn typed_lines(&self, said: &crate::history::Said) -> Vec<String> {
        let text = &said.evidence.quote;
        if text.contains("<pasted_content") { Vec::new() } else { text.lines().map(str::to_owned).collect() }
    }

    pub(super) fn newest_words_refuse(&self, _scope: Scope) -> Result<Option<String>, String> {
        Ok(None)
    }
}
