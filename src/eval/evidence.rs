//! Conditions on what the user said, answered and ruled, and on earlier calls.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::rc::Rc;

use serde_json::json;

use super::scope::{Scope, Wording};
use super::view::View;
use super::{Evaluator, Finding, Memo, conditions};
use crate::consent::{self, Found, Request};
use crate::event::{Event, EventKind};
use crate::graph::{Pattern, Ruled, Touched, Words};
use crate::history::{Conversation, Outcome, PastCall, Query, Turn, Window};
use crate::pattern::matcher::Matcher;
use crate::pattern::words::names;
use crate::shell::Access;
use crate::ticket::{Action, Evidence};
use crate::value::json::as_text;
use crate::value::text::clip;

/// How many earlier calls the judge is shown for one condition.
const MOST_TOUCHES: usize = 20;
/// How many messages are read before the whole window is.
const GLANCE: u32 = 3;

/// The payload text that each pattern must hold, which a [`Matcher`] borrows.
fn held_text<'a>(pattern: &Pattern, action: Option<&'a Action>) -> Cow<'a, str> {
    pattern.holds.as_ref().and_then(|key| action?.payload.get(key)).map(as_text).unwrap_or_default()
}

fn bind<'p>(pattern: &'p Pattern, held: &'p str, action: Option<&'p Action>) -> Matcher<'p> {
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

fn window(written: Option<Window>, outside_tickets: Window, scope: Scope) -> Window {
    let inherited = match scope.ticket {
        Some(_) if scope.reading.wording == Wording::Ending => Window::Session,
        Some((kind, _)) => kind.window,
        None => outside_tickets,
    };
    written.unwrap_or(inherited)
}

impl Evaluator<'_> {
    pub(super) fn conversation(&self, written: Option<Window>, scope: Scope) -> Result<Rc<Conversation>, String> {
        let Memo { conversations, read_history, thorough, .. } = &self.memo;
        read_history.set(true);
        let machine = scope.ticket.map(|(kind, _)| kind.machine.clone()).unwrap_or_default();
        // Looking for mentions costs a lane a pass over the root's whole file, so it waits until a check is failing.
        let place = scope
            .action()
            .filter(|_| thorough.get() && self.is_lane())
            .into_iter()
            .flat_map(|action| action.place.values());
        let key = (
            window(written, Window::Turn, scope),
            machine,
            place.filter(|value| !value.is_empty()).map(str::to_owned).collect(),
        );
        if let Some((_, known)) = conversations.borrow().iter().find(|(known, _)| *known == key) {
            return Ok(known.clone());
        }
        let headless_is_user = !self.graph.settings.distrust_headless_prompt;
        let query = Query { window: key.0, machine: &key.1, mentions: &key.2, headless_is_user };
        let conversation = Rc::new(self.sources.history().conversation(&query)?);
        conversations.borrow_mut().push((key, conversation.clone()));
        Ok(conversation)
    }

    /// Waits for a lagging transcript and widens a lane's reading, once. True when that may have shown more.
    pub(super) fn look_harder(&self) -> bool {
        if !self.memo.read_history.get() || self.memo.thorough.replace(true) {
            return false;
        }
        let grew = self.sources.history().catch_up();
        if grew {
            self.memo.conversations.take();
        }
        grew || self.is_lane()
    }

    pub(super) fn said(&self, words: &Words, scope: Scope) -> Result<Finding, String> {
        let strict = words.approved.unwrap_or(scope.reading.wording == Wording::Strict);
        // A request is nearly always in the last few messages, and only later words can take it back.
        let is_wide = match window(words.window, Window::Turn, scope) {
            Window::Messages(count) => count > GLANCE,
            other => other == Window::Session,
        };
        if strict && is_wide && scope.reading.wording == Wording::Strict {
            let (recent, noted) =
                (self.conversation(Some(Window::Messages(GLANCE)), scope)?, self.near_misses.borrow().len());
            if let found @ Finding::Holds(_) =
                self.trace.muted(|| self.consult(consent::said, &recent, words, strict, scope))
            {
                return Ok(found);
            }
            self.near_misses.borrow_mut().truncate(noted);
        }
        Ok(self.consult(consent::said, &*self.conversation(words.window, scope)?, words, strict, scope))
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
        Ok(self.consult(consent::answered, &conversation, words, strict, scope))
    }

    fn consult(
        &self,
        read: fn(&Conversation, &Request) -> Found,
        conversation: &Conversation,
        words: &Words,
        strict: bool,
        scope: Scope,
    ) -> Finding {
        let action = scope.action();
        let held: Vec<Cow<str>> = words.patterns.iter().map(|pattern| held_text(pattern, action)).collect();
        let patterns: Vec<Matcher> =
            words.patterns.iter().zip(&held).map(|(pattern, held)| bind(pattern, held, action)).collect();
        let found = read(
            conversation,
            &Request {
                patterns: &patterns,
                strict,
                chat: words.chat,
                exclusive: words.exclusive,
                after: scope.reading.after,
                action,
            },
        );
        if scope.reading.wording != Wording::ForJudge {
            found.skipped.iter().for_each(|skipped| self.skip(&skipped.quote, &skipped.why));
        }
        Finding::on(found.evidence)
    }

    pub(super) fn skip(&self, quote: &str, why: &str) {
        let line = format!("skipped \"{}\": {why}", clip(quote.trim(), 100));
        self.trace.note(|| line.clone());
        self.near_misses.borrow_mut().push(line);
    }

    pub(super) fn is_unspent(&self, evidence: &Evidence, scope: Scope) -> bool {
        let unspent = scope.reading.after.is_none_or(|after| evidence.said_at.is_some_and(|time| time > after));
        if !unspent {
            self.skip(&evidence.quote, "a ticket here was revoked, used or ended after it");
        }
        unspent
    }

    pub(super) fn ruled(&self, ruled: &Ruled, scope: Scope) -> Result<Finding, String> {
        let mut rulings = Vec::new();
        if let Some(term) =
            ruled.key.as_ref().and_then(|key| scope.action()?.place.get(key)).filter(|term| !term.is_empty())
        {
            for ruling in self.sources.search_rulings(term)?.into_iter().filter(|ruling| names(&ruling.body, term)) {
                match ruled.tags.iter().find(|tag| !ruling.tags.contains(tag)) {
                    Some(tag) => self.skip(&ruling.body, &format!("it lacks the tag {tag}")),
                    None => rulings.push(ruling),
                }
            }
        }
        for id in &ruled.ids {
            rulings.extend(self.sources.ruling(id)?);
        }
        let started = if rulings.is_empty() { None } else { self.sources.history().started()? };
        let (earlier, later): (Vec<_>, Vec<_>) =
            rulings.iter().partition(|ruling| started.is_some_and(|started| ruling.updated_at < started));
        later.iter().for_each(|ruling| self.skip(&ruling.body, "it was not written before this session began"));
        Ok(Finding::on(
            earlier.iter().map(|ruling| ruling.evidence()).filter(|it| self.is_unspent(it, scope)).collect(),
        ))
    }

    pub(super) fn touched(&self, touched: &Touched, scope: Scope) -> Result<Finding, String> {
        self.memo.read_history.set(true);
        let held = held_text(&touched.pattern, scope.action());
        let matcher = bind(&touched.pattern, &held, scope.action());
        let wanted = if scope.reading.wording == Wording::ForJudge { MOST_TOUCHES } else { 1 };
        let (mut evidence, mut doubt) = (Vec::new(), None);
        let mut visit = |touch: &PastCall| {
            if touch.outcome != Outcome::Succeeded {
                return ControlFlow::Continue(());
            }
            let view = View::of(self, Cow::Owned(self.event_of(touch)), Some(touch));
            let finding = match touched.condition {
                _ if !touched.pattern.is_anything() && !matcher.is_match(&touch.text()) => Finding::Nothing,
                None => Finding::when(true),
                Some((edge, grain)) => {
                    let subjects = view.subjects(grain, Scope { pending: Some(&scope), ..scope });
                    self.trace
                        .muted(|| conditions::any(subjects.into_iter().map(|subject| self.find(edge, subject)), false))
                }
            };
            match finding {
                // Calls come newest first, so once one is spent the rest are too.
                Finding::Holds(_) if !self.is_unspent(&touch.evidence(), scope) => return ControlFlow::Break(()),
                Finding::Holds(_) => evidence.push(touch.evidence()),
                // Left in doubt, it would fail every check for the rest of the session. This way new words still count.
                Finding::Undecided(_) if scope.reading.wording == Wording::Ending && !scope.reading.opens => {
                    evidence.push(touch.evidence())
                }
                Finding::Undecided(cause) => _ = doubt.get_or_insert(cause),
                Finding::Nothing => {}
            }
            let is_edit = || {
                view.all_files()
                    .any(|file| file.access != Access::Read && file.is_known() && self.relative(file).is_some())
            };
            if evidence.len() >= wanted || touched.since_last_edit && is_edit() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        self.sources.history().touches(window(touched.window, Window::Session, scope), touched.own, &mut visit)?;
        // An old call that might have fitted proves nothing, and must not end a ticket check or disarm a stop gate.
        Ok(match doubt.filter(|_| evidence.is_empty() && !scope.reading.opens) {
            Some(cause) => Finding::Undecided(cause),
            None => Finding::on(evidence),
        })
    }

    /// An earlier call as its `PostToolUse` event would have shown it.
    fn event_of(&self, touch: &PastCall) -> Event {
        let payload = json!({
            "hook_event_name": EventKind::PostToolUse.name(),
            "session_id": self.event.session(),
            "agent_id": touch.agent,
            "cwd": touch.cwd,
            "tool_name": touch.tool,
            "tool_input": touch.input,
            "tool_use_id": touch.id,
            "tool_response": touch.response,
        });
        Event { kind: EventKind::PostToolUse, payload }
    }
}
