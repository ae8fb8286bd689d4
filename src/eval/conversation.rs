//! Reading the conversation, once for each window.

use std::rc::Rc;

use super::evaluator::{ConversationKey, Evaluator, HistoryRead};
use super::finding::NearMiss;
use super::scope::{Purpose, Scope};
use crate::history::{Conversation, History, Query, Window};
use crate::value::text::clip;

pub fn window(written: Option<Window>, outside_tickets: Window, scope: Scope) -> Window {
    let inherited = match scope.ticket {
        Some(_) if scope.reading.purpose == Purpose::Until && !scope.reading.within_window => Window::Session,
        Some((kind, _)) => kind.window,
        None => outside_tickets,
    };
    written.unwrap_or(inherited)
}

impl Evaluator<'_> {
    /// Unlike `sources.history()`, this lets a check that fails wait for a lagging transcript and look again.
    pub(super) fn history(&self) -> &dyn History {
        self.note_history_is_wanted();
        self.sources.history()
    }

    /// Only a history that is wanted is waited for and read again.
    fn note_history_is_wanted(&self) {
        if self.memo.history.get() == HistoryRead::NotAtAll {
            self.memo.history.set(HistoryRead::AsItStood);
        }
    }

    pub(super) fn conversation(&self, written: Option<Window>, scope: Scope) -> Result<Rc<Conversation>, String> {
        let mut key =
            ConversationKey { window: window(written, Window::Turn, scope), machine: Vec::new(), mentions: Vec::new() };
        if let Some((kind, action)) = scope.ticket {
            key.machine.clone_from(&kind.machine);
            // Looking for mentions costs a lane a pass over the root's whole file, so it waits until a check is failing.
            if self.memo.history.get() == HistoryRead::Thoroughly && self.is_lane() {
                key.mentions = action.place.values().filter(|value| !value.is_empty()).map(str::to_owned).collect();
            }
        }
        if let Some((_, known)) = self.memo.conversations.borrow().iter().find(|(known, _)| *known == key) {
            return Ok(known.clone());
        }
        let headless_is_user = !self.graph.settings.distrust_headless_prompt;
        let query = Query { window: key.window, machine: &key.machine, mentions: &key.mentions, headless_is_user };
        let conversation = Rc::new(self.history().conversation(&query)?);
        self.memo.conversations.borrow_mut().push((key, conversation.clone()));
        Ok(conversation)
    }

    /// Waits for a lagging transcript and widens a lane's reading, once. True when that may have shown more.
    pub(super) fn reread_history(&self) -> bool {
        if self.memo.history.get() != HistoryRead::AsItStood {
            return false;
        }
        self.memo.history.set(HistoryRead::Thoroughly);
        let grew = self.sources.history().catch_up();
        if grew {
            self.memo.conversations.take();
        }
        grew || self.is_lane()
    }

    /// For a reading that must see the newest lines at its first try.
    pub(super) fn wait_for_history(&self) {
        self.note_history_is_wanted();
        self.reread_history();
    }

    pub(super) fn near_miss(&self, quote: &str, why: &str) -> NearMiss {
        let detail = format!("skipped \"{}\": {why}", clip(quote.trim(), 100));
        self.trace.note(|| detail.clone());
        NearMiss { detail, advice: None }
    }
}
