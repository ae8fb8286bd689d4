//! Conditions on the user's rulings and on earlier calls.

use std::borrow::Cow;
use std::ops::ControlFlow;

use serde_json::json;

use super::conversation::window;
use super::evaluator::Evaluator;
use super::finding::Finding;
use super::scope::{Scope, Wording};
use super::view::View;
use super::words::{bind, held_text};
use crate::event::{Event, EventKind};
use crate::graph::{Ruled, Touched};
use crate::history::{Outcome, PastCall, Window};
use crate::pattern::words::names;
use crate::shell::Access;

/// How many earlier calls the judge is shown for one condition.
const MOST_TOUCHES: usize = 20;
impl Evaluator<'_> {
    pub(super) fn ruled(&self, ruled: &Ruled, scope: Scope) -> Result<Finding, String> {
        let (mut rulings, mut near_misses) = (Vec::new(), Vec::new());
        if let Some(term) =
            ruled.key.as_ref().and_then(|key| scope.action()?.place.get(key)).filter(|term| !term.is_empty())
        {
            for ruling in self.sources.search_rulings(term)?.into_iter().filter(|ruling| names(&ruling.body, term)) {
                match ruled.tags.iter().find(|tag| !ruling.tags.contains(tag)) {
                    Some(tag) => near_misses.push(self.near_miss(&ruling.body, &format!("it lacks the tag {tag}"))),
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
        for ruling in later {
            near_misses.push(self.near_miss(&ruling.body, "it was not written before this session began"));
        }
        Ok(self.unspent(earlier.iter().map(|ruling| ruling.evidence()).collect(), near_misses, scope))
    }

    pub(super) fn touched(&self, touched: &Touched, scope: Scope) -> Result<Finding, String> {
        let held = held_text(&touched.pattern, scope.action());
        let matcher = bind(&touched.pattern, &held, scope.action());
        let wanted = if scope.reading.wording == Wording::ForJudge { MOST_TOUCHES } else { 1 };
        let (mut evidence, mut near_misses, mut doubt) = (Vec::new(), Vec::new(), None);
        let mut visit = |touch: &PastCall| {
            if touch.outcome != Outcome::Succeeded {
                return ControlFlow::Continue(());
            }
            let view = View::of(self, Cow::Owned(self.event_of(touch)), Some(touch));
            let finding = match touched.condition {
                _ if !touched.pattern.is_anything() && !matcher.is_match(&touch.text()) => Finding::Nothing,
                None => Finding::when(true),
                Some((edge, grain)) => {
                    let mut subjects = view.subjects(grain, Scope { pending: Some(&scope), ..scope });
                    if touched.passed {
                        subjects.retain(|subject| subject.shell_call().is_some_and(|call| call.passes_with_line));
                    }
                    self.trace.muted(|| Finding::any(subjects.into_iter().map(|subject| self.find(edge, subject))))
                }
            };
            match finding {
                // Calls come newest first, so once one is spent the rest are too.
                Finding::Holds(_) if scope.reading.is_spent(touch.evidence().said_at) => {
                    near_misses.push(self.spent_miss(&touch.evidence()));
                    return ControlFlow::Break(());
                }
                Finding::Holds(_) => evidence.push(touch.evidence()),
                // Left in doubt, it would fail every check for the rest of the session. This way new words still count.
                Finding::Undecided(_) if scope.reading.wording == Wording::Ending && !scope.reading.opens => {
                    evidence.push(touch.evidence())
                }
                Finding::Undecided(cause) if doubt.is_none() => doubt = Some(cause),
                Finding::Undecided(_) | Finding::Nothing | Finding::Missed(_) => {}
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
        self.history().touches(window(touched.window, Window::Session, scope), touched.own, &mut visit)?;
        // An old call that might have fitted proves nothing, and must not end a ticket check or disarm a stop gate.
        Ok(match doubt.filter(|_| evidence.is_empty() && !scope.reading.opens) {
            Some(cause) => Finding::Undecided(cause),
            None => Finding::found(evidence, near_misses),
        })
    }

    /// An earlier call as its `PostToolUse` event would have shown it.
    pub(super) fn event_of(&self, touch: &PastCall) -> Event {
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
        Event::new(EventKind::PostToolUse, payload)
    }
}
