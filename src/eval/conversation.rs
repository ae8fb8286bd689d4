//! Reading the conversation once for each window.

use std::rc::Rc;

use super::scope::{Scope, Wording};
use super::{Evaluator, Memo};
use crate::history::{Conversation, Query, Window};

pub fn window(written: Option<Window>, outside_tickets: Window, scope: Scope) -> Window {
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
}
