//! Rewrites, which chain once in load order.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;

use serde_json::{Map, Value};

use super::approval::Coverage;
use super::decision::Decision;
use super::evaluator::Evaluator;
use super::hooks::{Match, Selection};
use super::render::Unfilled;
use super::scope::Scope;
use super::script::{TextKind, in_shell_text, shell_words};
use super::view::View;
use crate::event::EventKind;
use crate::graph::{Effect, Extraction, Hook};
use crate::value::json::as_text;
use crate::value::pointer::{self, Pointer};

const CALL: &str = "/call/text";
const COMMAND: &str = "/tool_input/command";
/// Values that are shell text already.
const SHELL_TEXT: [&str; 3] = [CALL, COMMAND, "/call/line"];

#[derive(Default)]
pub struct Rewrites<'v> {
    /// The input after every rewrite, if any changed it.
    pub view: Option<View<'v>>,
    /// On `PermissionRequest`, one of them covered the whole call, which approves it.
    pub approves: bool,
    /// Counted only if the new input is used.
    pub firings: Decision,
}

impl<'a> Evaluator<'a> {
    pub(super) fn rewrite_all(
        &self,
        first: &View,
        hooks: &[(u32, &'a Hook)],
        selection: Selection,
    ) -> Result<Rewrites<'_>, String> {
        let mut done = Rewrites::default();
        let mut waiting: VecDeque<(u32, &Hook)> = hooks.iter().copied().collect();
        while let Some((id, hook)) = waiting.pop_front() {
            let Effect::Rewrite(changes) = &hook.effect else { continue };
            let view = done.view.as_ref().unwrap_or(first);
            let matches = self.acting_matches(hook, view, &mut done.firings);
            let payload = match self.rewritten(view, changes, &matches) {
                Ok(payload) if payload != view.event.payload && self.try_fire(hook, &mut done.firings) => payload,
                Ok(_) => continue,
                Err(unfilled) => {
                    self.trace.note(|| format!("hook {} rewrites nothing: {}", hook.name, unfilled.cause()));
                    continue;
                }
            };
            let mut coverage = Coverage::default();
            coverage.add(hook, view, &matches);
            done.approves |= self.event.kind == EventKind::PermissionRequest && coverage.is_whole(view);
            let event = self.event.with_payload(payload);
            self.trace.note(|| format!("rewritten to {}", event.raw_input()));
            // The new input may select other hooks, of which only the later ones still have their turn.
            waiting = self.candidates(done.view.insert(View::of(self, Cow::Owned(event), None)), selection)?.into();
            waiting.retain(|(other, _)| *other > id);
        }
        Ok(done)
    }

    fn rewritten(&self, view: &View, changes: &[(Pointer, Extraction)], matches: &[Match]) -> Result<Value, Unfilled> {
        let mut payload = view.event.payload.clone();
        let mut edits: Vec<(Range<usize>, String)> = Vec::new();
        for (found, (target, source)) in
            matches.iter().flat_map(|found| changes.iter().map(move |change| (found, change)))
        {
            let scope = found.scope();
            match target.as_str() {
                CALL => {
                    if let Some(span) = scope.shell_call().and_then(|call| call.span.clone()) {
                        edits.push((span, self.shell_text(source, scope)?));
                    }
                }
                COMMAND => set(&mut payload, COMMAND, self.shell_text(source, scope)?.into()),
                field => set(&mut payload, field, self.extract(source, scope)?),
            }
        }
        if let Some(line) = view.event.payload.pointer(COMMAND).and_then(Value::as_str).filter(|_| !edits.is_empty()) {
            set(&mut payload, COMMAND, splice(line, edits).into());
        }
        Ok(payload)
    }

    fn shell_text(&self, source: &Extraction, scope: Scope) -> Result<String, Unfilled> {
        let is_shell = |pointer: &Pointer| SHELL_TEXT.contains(&pointer.as_str());
        let value_at = |pointer: &Pointer| match scope
            .shell_call()
            .and_then(|call| call.span.clone())
            .filter(|_| pointer.as_str() == CALL)
        {
            Some(span) => {
                Ok(scope.view.event.payload.pointer(COMMAND).and_then(|line| line.as_str()?.get(span)).into())
            }
            None => self.present(pointer, scope),
        };
        match source {
            Extraction::Template(template) => template.render(|pointer, before| {
                let value = value_at(pointer)?;
                let kind = if is_shell(pointer) { TextKind::Code } else { TextKind::Data };
                in_shell_text(&value, before, kind).map_err(Unfilled::Refused)
            }),
            Extraction::Read { from, .. } if from.iter().all(is_shell) => {
                Ok(as_text(&self.extract(source, scope)?).into_owned())
            }
            Extraction::Read { .. } => Ok(shell_words(&self.extract(source, scope)?)),
        }
    }
}

/// Where spans overlap, as a wrapper's does with the call inside it, the outer one wins.
fn splice(line: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
    let mut spliced = String::new();
    let mut done = 0;
    for (span, text) in edits {
        if let Some(before) = line.get(done..span.start).filter(|_| line.is_char_boundary(span.end)) {
            spliced.extend([before, &text]);
            done = span.end;
        }
    }
    spliced + line.get(done..).unwrap_or_default()
}

/// Makes the tables on the way, and leaves alone a path that runs into anything else.
fn set(document: &mut Value, path: &str, value: Value) {
    if let Some(slot) = document.pointer_mut(path) {
        *slot = value;
    } else if let Some((parent, key)) = path.rsplit_once('/') {
        if document.pointer(parent).is_none() {
            set(document, parent, Map::new().into());
        }
        if let Some(Value::Object(table)) = document.pointer_mut(parent) {
            table.insert(pointer::unescape(key), value);
        }
    }
}
