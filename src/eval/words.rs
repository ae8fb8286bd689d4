//! Conditions on what the user said and answered.

use std::borrow::Cow;
use std::rc::Rc;

use super::conversation::window;
use super::evaluator::Evaluator;
use super::finding::{Finding, NearMiss};
use super::scope::{Purpose, Scope};
use crate::consent::{self, Found, Lexicon, Lifetime, Skipped, Sought, Vocabulary};
use crate::event::tool::ToolInput;
use crate::graph::{Pattern, Words};
use crate::history::{Conversation, Said, Turn, Window};
use crate::pattern::matcher::Matcher;
use crate::pattern::words::pastes::{Segment, segments};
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
        needs_verb: false,
    }
}

impl Evaluator<'_> {
    pub(super) fn said(&self, words: &Words, scope: Scope) -> Result<Finding, String> {
        let strict = words.approved.unwrap_or(scope.reading.purpose == Purpose::Grant);
        // A request is nearly always in the last few messages, and only later words can take it back.
        let is_wide = match window(words.window, Window::Turn, scope) {
            Window::Messages(count) => count > GLANCE,
            other => other == Window::Session,
        };
        if strict && is_wide && scope.reading.purpose == Purpose::Grant {
            let recent = self.conversation(Some(Window::Messages(GLANCE)), scope)?;
            let found = self.consult(consent::said, &recent, words, strict, scope)?;
            if !found.evidence.is_empty() {
                return Ok(Finding::Holds(found.evidence));
            }
        }
        let conversation = self.conversation(words.window, scope)?;
        Ok(self.finding(self.consult(consent::said, &conversation, words, strict, scope)?, scope))
    }

    pub(super) fn answered(&self, words: &Words, scope: Scope) -> Result<Finding, String> {
        let strict = words.approved.unwrap_or(matches!(scope.reading.purpose, Purpose::Grant | Purpose::Condition));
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
        Ok(self.finding(self.consult(consent::answered, &conversation, words, strict, scope)?, scope))
    }

    /// The user's words, if any, that take back a permission after it was given. With no `window`, the kind's is read.
    pub(super) fn taken_back_by(
        &self,
        permission: &Evidence,
        window: Option<Window>,
        scope: Scope,
    ) -> Result<Option<String>, String> {
        let (conversation, lexicon) = (self.conversation(window, scope)?, self.lexicon()?);
        let words = consent::taken_back(&conversation, permission, vocabulary(&lexicon, scope));
        Ok(words.map(|words| words.quote.clone()))
    }

    /// The user's newest words on the scope's action, when they plainly refuse it.
    pub(super) fn newest_words_refuse(&self, scope: Scope) -> Result<Option<String>, String> {
        let (conversation, lexicon) = (self.conversation(None, scope)?, self.lexicon()?);
        Ok(consent::refusal(&conversation, vocabulary(&lexicon, scope)).map(str::to_owned))
    }

    /// The lines of a message that are outside marked pastes.
    pub(super) fn typed_lines(&self, said: &Said) -> Vec<String> {
        let mut lines = Vec::new();
        for segment in segments(&said.evidence.quote) {
            if let Segment::Typed(text) = segment {
                lines.extend(text.lines().map(str::to_owned));
            }
        }
        lines
    }

    fn lexicon(&self) -> Result<Lexicon<'_>, String> {
        Lexicon::open(self.graph.wording).map_err(|error| format!("the compiled wording is damaged ({error})"))
    }

    fn consult(
        &self,
        read: fn(&Conversation, &Sought) -> Found,
        conversation: &Conversation,
        words: &Words,
        strict: bool,
        scope: Scope,
    ) -> Result<Found, String> {
        let lexicon = self.lexicon()?;
        let spent = self.spent_ids(conversation, words.lifetime, scope)?;
        let search = |action: Option<&Action>| {
            let held = held_text(&words.pattern, action);
            let sought = Sought {
                vocabulary: Vocabulary { action, ..vocabulary(&lexicon, scope) },
                pattern: &Matcher { needs_verb: words.needs_verb, ..bind(&words.pattern, &held, action) },
                strict,
                chat: words.chat,
                exclusive: words.exclusive,
                lifetime: words.lifetime,
                spent: &spent,
            };
            read(conversation, &sought)
        };
        let found = search(scope.action());
        let Some(action) = scope.action().filter(|_| found.evidence.is_empty() && words.needs_verb) else {
            return Ok(found);
        };
        let shorter = [(scope.view.cwd(), ""), (self.sources.home(), "~/")];
        let respelled = shorter.into_iter().filter_map(|(folder, start)| with_paths_from(action, folder, start));
        Ok(respelled.map(|action| search(Some(&action))).find(|found| !found.evidence.is_empty()).unwrap_or(found))
    }

    fn spent_ids(&self, conversation: &Conversation, lifetime: Lifetime, scope: Scope) -> Result<Vec<String>, String> {
        let spent = self.spent_turns(conversation, scope)?;
        Ok(match lifetime {
            Lifetime::Standing => spent.ended,
            Lifetime::UntilDoubted => [spent.ended, spent.used].concat(),
            // Words that name no target are met by a use at any, once one has gone through.
            Lifetime::Task => [spent.ended, spent.used, self.used_elsewhere(conversation, scope)?].concat(),
        })
    }

    fn finding(&self, found: Found, scope: Scope) -> Finding {
        if scope.reading.purpose == Purpose::ForJudge {
            return Finding::found(found.evidence, Vec::new());
        }
        let near_misses = found.skipped.iter().map(|skipped| NearMiss {
            advice: scope.action().filter(|_| skipped.is_near_miss).map(|action| advice(skipped, action)),
            ..self.near_miss(&skipped.quote, &skipped.why)
        });
        Finding::found(found.evidence, near_misses.collect())
    }
}

fn advice(skipped: &Skipped, action: &Action) -> String {
    format!(
        "The user said {:?}, but {}. To settle it, end your message with one yes-or-no question that offers exactly this: {}.",
        skipped.quote,
        skipped.why,
        action.summary.trim()
    )
}

fn vocabulary<'a>(lexicon: &'a Lexicon, scope: Scope<'a>) -> Vocabulary<'a> {
    let event = &scope.view.event;
    Vocabulary {
        lexicon,
        action: scope.action(),
        verbs: scope.ticket.map_or(&[], |(kind, _)| &kind.verbs),
        call: match event.input() {
            ToolInput::Shell { command, .. } => command,
            _ => event.tool().unwrap_or_default(),
        },
    }
}

/// The action with each path under `folder` spelled as people type it, if it has any such path.
fn with_paths_from(action: &Action, folder: &str, start: &str) -> Option<Action> {
    let mut respelled = action.clone();
    for (_, value) in &mut respelled.place.0 {
        if let Some(rest) = value.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/')) {
            *value = format!("{start}{rest}");
        }
    }
    (folder.len() > 1 && respelled.place != action.place).then_some(respelled)
}
