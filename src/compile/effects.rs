//! Lowering a hook's one effect.

use std::time::Duration;

use serde_json::Value;

use super::compiler::Compiler;
use super::diagnostic::At;
use super::needs::{Need, Needs, Offered};
use crate::event::EventKind;
use crate::graph::{Effect, Extraction, Literal, RunEffect};
use crate::syntax::Table;
use crate::syntax::hook::{Hook, Mint, OnNonzero, Replacement, Run};
use crate::value::pointer::{self, Mount};

const DEFAULT_RUN_SECONDS: u64 = 30;

type WorksOn = fn(EventKind) -> bool;

impl Compiler<'_> {
    pub(super) fn effect(&mut self, written: &Hook, on: &[EventKind], at: &At, needs: &mut Needs) -> Option<Effect> {
        let mut message =
            |key: &str, text: &Option<String>| text.as_ref().map(|text| self.template(text, &at.key(key), needs));
        let block = message("block", &written.block).map(|message| Effect::Block { message, kinds: Vec::new() });
        let (ask, warn) =
            (message("ask", &written.ask).map(Effect::Ask), message("warn", &written.warn).map(Effect::Warn));
        let effects: [(&str, Option<Effect>, WorksOn); 8] = [
            ("block", block, EventKind::can_block),
            ("ask", ask, |event| event == EventKind::PreToolUse),
            ("allow", written.allow.map(|_| Effect::Allow), EventKind::is_gate),
            (
                "rewrite",
                written.rewrite.as_ref().map(|it| self.rewrite(it, &at.key("rewrite"), needs)),
                EventKind::is_gate,
            ),
            ("warn", warn, |_| true),
            ("redact", written.redact.map(|_| Effect::Redact), |event| event == EventKind::PostToolUse),
            ("run", written.run.as_ref().map(|run| self.run(run, on, at, needs)), |_| true),
            ("mint", written.mint.as_ref().map(|mint| self.mint(mint, &at.key("mint"), needs)), EventKind::has_tool),
        ];
        let mut effects = effects.into_iter().filter_map(|(key, effect, fits)| Some((key, effect?, fits)));
        let Some((key, effect, fits)) = effects.next() else {
            if !self.report.dropped_inside(at) {
                let draft = self.report.error(
                    "one_effect",
                    format!("hook `{}` does nothing", written.name),
                    &at.key("name"),
                    "has no effect",
                );
                draft.help("give it one of `block`, `ask`, `allow`, `rewrite`, `warn`, `redact`, `run` and `mint`");
            }
            return None;
        };
        for (other, _, _) in effects {
            let message = format!("hook `{}` has both `{key}` and `{other}`", written.name);
            let draft = self.report.error("one_effect", message, &at.key(other), "a second effect").on_key();
            draft.also(&at.key(key), "the first").help("a hook has one effect; write two hooks");
        }
        for (at_event, event) in at.items("on", &written.on).filter(|(_, event)| !fits(**event)) {
            let fitting =
                EventKind::ALL.into_iter().filter(|event| fits(*event)).map(EventKind::name).collect::<Vec<_>>();
            let draft = self.report.error(
                "wrong_event",
                format!("`{key}` does not work on {event}"),
                &at_event,
                "on this event",
            );
            draft
                .also(&at.key(key), "this effect")
                .help(format!("`{key}` works on {}; `warn` works on any event", fitting.join(", ")));
        }
        Some(effect)
    }

    fn rewrite(&mut self, table: &Table<Replacement>, at: &At, needs: &mut Needs) -> Effect {
        let literal =
            |value: Value| Extraction::Read { from: Vec::new(), capture: None, default: Some(Literal::new(&value)) };
        let mut changes = Vec::new();
        for (target, replacement) in table.iter() {
            let at = at.key(target);
            let value = match replacement {
                // Most strings that start with a slash here are paths.
                Replacement::Text(text) if !names_a_value(text) => {
                    Extraction::Template(self.template(text, &at, needs))
                }
                Replacement::Text(text) => self.pointer_or_template(text, &at, needs),
                Replacement::Extracted(table) => self.extraction(table, &at, needs),
                Replacement::Flag(flag) => literal((*flag).into()),
                Replacement::Number(number) => literal(number.clone().into()),
                Replacement::Items(items) => literal(items.clone().into()),
            };
            if target == "/call/text" || target.starts_with("/tool_input/") {
                changes.extend(self.pointer(target, &at.on_its_key(), needs).map(|target| (target, value)));
            } else {
                let draft = self.report.error(
                    "bad_pointer",
                    format!("`{target}` cannot be rewritten"),
                    &at,
                    "not in the input",
                );
                draft.on_key().help("rewrite `/call/text`, or a field below `/tool_input`");
            }
        }
        Effect::Rewrite(changes)
    }

    fn run(&mut self, run: &Run, on: &[EventKind], at: &At, needs: &mut Needs) -> Effect {
        let table = match run {
            Run::Full(table) => table,
            Run::Argv(argv) => {
                let command = self.command("run", argv, None, Duration::from_secs(DEFAULT_RUN_SECONDS), at, needs);
                return Effect::Run(RunEffect { command, on_nonzero: None, background: false });
            }
        };
        let at = at.key("run");
        for (key, is_written) in [("on_nonzero", table.on_nonzero.is_some()), ("timeout", table.timeout.is_some())] {
            if table.background && is_written {
                let message = format!("a background program is not waited for, so it has no `{key}`");
                self.report.error("misplaced", message, &at.key(key), "does nothing here").on_key();
            }
        }
        if table.on_nonzero == Some(OnNonzero::Block)
            && let Some(event) = on.iter().find(|event| !event.can_block())
        {
            let draft = self.report.error(
                "wrong_event",
                format!("nothing can block {event}"),
                &at.key("on_nonzero"),
                "on this event",
            );
            draft.help("`warn` gives the program's output to the agent");
        }
        let timeout = self.wait("timeout", table.timeout.as_deref(), DEFAULT_RUN_SECONDS, &at);
        let command = self.command("argv", &table.argv, table.cwd.as_deref(), timeout, &at, needs);
        Effect::Run(RunEffect { command, on_nonzero: table.on_nonzero, background: table.background })
    }

    fn mint(&mut self, mint: &Mint, at: &At, needs: &mut Needs) -> Effect {
        let place = self.value_sources(&mint.place, &at.key("place"), needs);
        let kind = self.use_kind(&mint.kind, &at.key("kind"));
        if let Some(declared) = self.kinds.get(mint.kind.as_str()) {
            let (written, at_kind) = (declared.written, declared.at.clone());
            let keys: Vec<&str> = written.place.iter().map(|(key, _)| key).collect();
            let mut given = Needs::default();
            for (key, _) in &place {
                given.add(Need::Place(Some(key.clone())), &at.key("place").key(key).on_its_key());
            }
            self.meet_in_kind(
                given,
                &Offered { kind: &mint.kind, at: &at_kind, place: &keys, payload: &[], rule: None },
            );
            // The declaration's own values are read for whatever the hook leaves out.
            let inherited = written.place.iter().filter(|(key, _)| !place.iter().any(|(given, _)| given == key));
            let mut read = kind.as_ref().map(|kind| kind.only_if_needs.clone()).unwrap_or_default();
            for (table, entries) in
                [("place", inherited.collect::<Vec<_>>()), ("payload", written.payload.iter().collect())]
            {
                for (key, source) in entries {
                    self.value_source(source, &at_kind.key(table).key(key), &mut read);
                }
            }
            needs.merge(
                &read.map(|need| (!matches!(need, Need::Place(_) | Need::Payload(_) | Need::Judge)).then_some(need)),
            );
        }
        Effect::Mint { kind: kind.map_or(0, |kind| kind.id), rule: mint.rule.clone(), place }
    }
}

fn names_a_value(text: &str) -> bool {
    let (head, _) = pointer::split(text);
    text.starts_with('/') && (Mount::named(head).is_some() || EventKind::PreToolUse.fields().any(|field| field == head))
}
