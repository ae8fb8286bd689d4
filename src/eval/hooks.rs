//! Which hooks match an event, and for which of its calls, files and items.

use std::borrow::Cow;

use serde_json::Value;

use super::decision::Decision;
use super::evaluator::Evaluator;
use super::files::File;
use super::finding::Finding;
use super::scope::{Reading, Scope};
use super::trace::{Mark, Step};
use super::view::View;
use crate::event::{Event, EventKind};
use crate::graph::{Effect, Hook, TextSource};
use crate::pattern::regex::fold as fold_case;
use crate::shell::Access;
use crate::value::json::as_text;
use crate::value::text::clip;

/// The hooks that are judged together.
#[derive(Clone, Copy)]
pub enum Selection {
    InForce,
    Observers,
    /// By its position in the graph.
    Only(u32),
}

impl Selection {
    fn takes(self, id: u32, hook: &Hook) -> bool {
        match self {
            Self::InForce => !hook.observe,
            Self::Observers => hook.observe,
            Self::Only(only) => id == only,
        }
    }
}

/// One subject for which a hook's conditions hold, or might.
pub struct Match<'s> {
    scope: Scope<'s>,
    item: Option<Value>,
    /// Why it could not be told.
    pub doubt: Option<String>,
}

impl Match<'_> {
    /// Every hook is in doubt about a line that is past a limit, and their messages would only mislead.
    pub fn too_large_message(&self) -> Option<String> {
        if self.doubt.is_none() || !self.scope.shell_call().is_some_and(|call| call.unread) {
            return None;
        }
        let limit = self.scope.view.line().unparsed.as_deref().unwrap_or("it is past a limit");
        Some(format!("This command is too large to check: {limit}. Split it into smaller commands."))
    }

    pub fn scope(&self) -> Scope<'_> {
        Scope { item: self.item.as_ref(), ..self.scope }
    }
}

pub struct Matched {
    pub matched: bool,
    pub trace: Vec<Step>,
}

impl<'a> Evaluator<'a> {
    /// Whether this hook's conditions hold for the event, whatever its effect would be.
    pub fn hook_matches(&self, hook: &Hook) -> Matched {
        let view = View::of(self, Cow::Borrowed(self.event), None);
        let matched = !self.acting_matches(hook, &view, &mut Decision::default()).is_empty();
        Matched { matched, trace: self.trace.take() }
    }

    /// The hooks that could fire on this input, in load order.
    pub(super) fn candidates(&self, view: &View, selection: Selection) -> Result<Vec<(u32, &'a Hook)>, String> {
        let mut ids = if self.options.exhaustive { self.graph.hooks.ids().collect() } else { self.indexed(view)? };
        ids.sort_unstable();
        ids.dedup();
        let mut hooks = Vec::new();
        for id in ids {
            let hook = self.graph.hooks.get(id)?;
            let could_block = matches!(hook.effect, Effect::Block { .. } | Effect::Run(_));
            if could_block && view.event.ends_compaction() {
                continue;
            }
            if selection.takes(id, hook)
                && hook.on.contains(&view.event.kind)
                && self.options.only.is_none_or(|only| only(hook))
            {
                hooks.push((id, hook));
            }
        }
        Ok(hooks)
    }

    fn indexed(&self, view: &View) -> Result<Vec<u32>, String> {
        let (index, event): (_, &Event) = (&self.graph.index, &view.event);
        let mut ids = index.always(event.kind)?.to_vec();
        for name in event.tool_names() {
            ids.extend(index.by_tool(event.kind, name)?);
        }
        if index.has_programs(event.kind)? {
            for (program, operands) in view.call_keys() {
                ids.extend(index.by_program(event.kind, program.as_deref())?);
                if let Some(program) = program {
                    ids.extend(index.by_operand(event.kind, &program, &operands)?);
                }
            }
        }
        let on_write = index.by_write(event.kind)?;
        if !on_write.is_empty() && view.all_files().any(|file| file.access != Access::Read) {
            ids.extend(on_write);
        }
        ids.extend(index.by_text(event.kind, |source| indexed_text(view, source))?);
        Ok(ids)
    }

    fn matches<'s>(&self, hook: &Hook, view: &'s View<'s>) -> Vec<Match<'s>> {
        let opens_the_way = self.approves(hook) || matches!(hook.effect, Effect::Mint { .. });
        let subjects = view.subjects(hook.grain, Scope::of(view, Reading { opens_the_way, ..Reading::default() }));
        let judge_all = || {
            for origin in &hook.overrides {
                self.trace.note(|| format!("changed by the override at {}", self.graph.locate(*origin)));
            }
            subjects.into_iter().flat_map(|scope| self.match_subject(hook, scope)).collect::<Vec<_>>()
        };
        let mark = |matches: &Vec<Match>| {
            if matches.iter().any(|found| found.doubt.is_none()) {
                Mark::Holds
            } else if matches.is_empty() {
                Mark::Nothing
            } else {
                Mark::Undecided
            }
        };
        self.trace.step(Some(hook.origin), || format!("hook {}", hook.name), judge_all, mark)
    }

    fn match_subject<'s>(&self, hook: &Hook, scope: Scope<'s>) -> Vec<Match<'s>> {
        if let Some(call) = scope.shell_call() {
            self.trace.note(|| format!("call: {}", clip(&call.text, 200)));
        }
        if let Some(file) = scope.file {
            self.trace.note(|| format!("file: {}", file.spelled));
        }
        let doubt = match self.find(hook.when, scope) {
            Finding::Holds(_) => None,
            Finding::Undecided(cause) => Some(cause.text),
            Finding::Nothing | Finding::Missed(_) => return Vec::new(),
        };
        let Some((list, of_item)) = &hook.for_each else { return vec![Match { scope, item: None, doubt }] };
        let items = match self.items(list, scope) {
            Err(cause) => return vec![Match { scope, item: None, doubt: Some(cause) }],
            // A guard whose list is missing or empty has not shown that there is nothing to guard.
            Ok(items) if items.is_empty() && hook.effect.guards() => {
                vec![Value::Null]
            }
            Ok(items) => items,
        };
        let count = items.len();
        let judge_item = |item: Value| {
            self.trace.note(|| format!("item: {}", clip(&item.to_string(), 200)));
            let own = match self.find(*of_item, Scope { item: Some(&item), ..scope }) {
                Finding::Holds(_) => None,
                Finding::Undecided(cause) => Some(cause.text),
                Finding::Nothing | Finding::Missed(_) => return None,
            };
            Some(Match { scope, item: Some(item), doubt: doubt.clone().or(own) })
        };
        let matches: Vec<Match> = items.into_iter().filter_map(judge_item).collect();
        // An approval is for the whole call, so it needs every item.
        let partial = matches.len() < count || matches.iter().any(|found| found.doubt.is_some());
        if self.approves(hook) && partial { Vec::new() } else { matches }
    }

    fn approves(&self, hook: &Hook) -> bool {
        match hook.effect {
            Effect::Allow => true,
            Effect::Rewrite(_) => self.event.kind == EventKind::PermissionRequest,
            _ => false,
        }
    }

    /// Whether the hook acts when it cannot be told if its conditions hold.
    fn acts_in_doubt(&self, hook: &Hook) -> bool {
        match hook.effect {
            // A doubt must not keep the agent working.
            Effect::Block { .. } | Effect::Ask(_) => !self.event.kind.is_stop(),
            Effect::Run(_) => self.is_guard_program(hook),
            // Masking loses nothing.
            Effect::Redact => true,
            Effect::Allow | Effect::Rewrite(_) | Effect::Warn(_) | Effect::Mint { .. } => false,
        }
    }

    /// Whether it is a `run` hook whose program decides if the call goes ahead.
    pub(super) fn is_guard_program(&self, hook: &Hook) -> bool {
        matches!(hook.effect, Effect::Run(_)) && hook.effect.guards() && self.event.kind.fails_closed()
    }

    /// The matches that the hook acts on. A doubt that keeps it from acting is noted in the decision.
    pub(super) fn acting_matches<'s>(
        &self,
        hook: &Hook,
        view: &'s View<'s>,
        decision: &mut Decision,
    ) -> Vec<Match<'s>> {
        if self.acts_in_doubt(hook) {
            return self.matches(hook, view);
        }
        let (sure, unsure): (Vec<_>, Vec<_>) =
            self.matches(hook, view).into_iter().partition(|found| found.doubt.is_none());
        for cause in unsure.into_iter().filter_map(|found| found.doubt) {
            decision.doubt(hook, &cause);
        }
        sure
    }
}

/// `None` selects every hook that looks there.
fn indexed_text(view: &View, source: TextSource) -> Option<String> {
    match source {
        TextSource::Field(pointer) => match view.event.payload.pointer(pointer) {
            Some(Value::Array(_)) => None,
            Some(value) => Some(fold_case(&as_text(value))),
            None => Some(String::new()),
        },
        TextSource::Paths => {
            let names = |file: &File| file.is_named_by_path().then(|| [&*file.spelled, &file.resolved].join("\n"));
            let paths: Vec<String> = view.all_files().map(names).collect::<Option<_>>()?;
            Some(fold_case(&paths.join("\n")))
        }
    }
}
