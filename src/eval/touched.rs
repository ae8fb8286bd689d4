//! Conditions on earlier calls.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::conversation::window;
use super::evaluator::Evaluator;
use super::finding::Finding;
use super::scope::{Purpose, Scope};
use super::view::View;
use super::words::{bind, held_text};
use crate::event::{Event, EventKind};
use crate::graph::Touched;
use crate::history::{Outcome, PastCall, Whose, Window};
use crate::shell::Access;

/// How many earlier calls the judge is shown for one condition.
const MOST_PAST_CALLS: usize = 20;

impl Evaluator<'_> {
    pub(super) fn touched(&self, touched: &Touched, scope: Scope) -> Result<Finding, String> {
        let held = held_text(&touched.pattern, scope.action());
        let matcher = bind(&touched.pattern, &held, scope.action());
        let wanted = if scope.reading.purpose == Purpose::ForJudge { MOST_PAST_CALLS } else { 1 };
        // Left in doubt, an `until` would fail every check for the rest of the session. This way new words still count.
        let doubt_ends_the_ticket = scope.reading.purpose == Purpose::Until && !scope.reading.opens_the_way;
        let (mut evidence, mut near_misses, mut doubt) = (Vec::new(), Vec::new(), None);
        let mut visit = |past: &PastCall| {
            let has_succeeded = past.outcome == Outcome::Succeeded;
            if !(has_succeeded || (touched.since_last_edit && past.may_have_written())) {
                return ControlFlow::Continue(());
            }
            let view = View::of(self, Cow::Owned(self.event_of(past)), Some(past));
            let is_candidate = has_succeeded && (touched.pattern.is_anything() || matcher.is_match(&past.text()));
            let finding = if is_candidate { self.judge_past_call(touched, &view, scope) } else { Finding::Nothing };
            match finding {
                // Calls come newest first, so once one is spent the rest are too.
                Finding::Holds(_) if scope.reading.is_spent(past.evidence().said_at) => {
                    near_misses.push(self.spent_miss(&past.evidence()));
                    return ControlFlow::Break(());
                }
                Finding::Holds(_) => evidence.push(past.evidence()),
                Finding::Undecided(_) if doubt_ends_the_ticket => evidence.push(past.evidence()),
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
        let whose = if touched.own { Whose::ThisAgent } else { Whose::Everyone };
        self.history().touches(window(touched.window, Window::Session, scope), whose, &mut visit)?;
        // An old call that might have fitted proves nothing, and must not end a ticket check or disarm a stop gate.
        Ok(match doubt.filter(|_| evidence.is_empty() && !scope.reading.opens_the_way) {
            Some(cause) => Finding::Undecided(cause),
            None => Finding::found(evidence, near_misses),
        })
    }

    fn judge_past_call(&self, touched: &Touched, view: &View, scope: Scope) -> Finding {
        let Some((edge, grain)) = touched.condition else { return Finding::when(true) };
        let mut subjects = view.subjects(grain, Scope { pending: Some(&scope), ..scope });
        if touched.passed {
            subjects.retain(|subject| subject.shell_call().is_some_and(|call| call.passes_with_line));
        }
        self.trace.muted(|| Finding::any(subjects.into_iter().map(|subject| self.find(edge, subject))))
    }

    /// An earlier call as its `PostToolUse` event would have shown it.
    pub(super) fn event_of(&self, past: &PastCall) -> Event {
        Event::new(EventKind::PostToolUse, past.payload(EventKind::PostToolUse, self.event.session()))
    }
}
