//! Lowering `[[hook]]`, and `disable`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::diagnostic::At;
use super::needs::{Need, Needs, Offered};
use super::nodes::Lowered;
use super::{Compiler, Names, declare, in_load_order};
use crate::event::EventKind;
use crate::graph::{self, Effect, Extraction, IndexBuilder, Literal, Node};
use crate::syntax::Table;
use crate::syntax::hook::{Hook, Mint, Replacement, Run};
use crate::value::pointer::{self, Mount};

const DEFAULT_RUN_SECONDS: u64 = 30;

type WorksOn = fn(EventKind) -> bool;

impl Compiler<'_> {
    pub(super) fn lower_hooks(&mut self) -> (Vec<graph::Hook>, IndexBuilder) {
        let names: Names<Hook, ()> =
            declare(self.units, "hook", "name", |it| &it.hook, |it| &it.name, &mut self.report);
        let disabled = self.disabled(&names);
        let mut hooks = Vec::new();
        let mut index = IndexBuilder::default();
        for (file, unit) in in_load_order(self.units) {
            for (at, written) in At::root(file).items("hook", &unit.policy.hook) {
                let Some(hook) = self.hook(written, &at).filter(|hook| !disabled.contains(&hook.name)) else {
                    continue;
                };
                let triggers = self.nodes.triggers(hook.when);
                let id = u32::try_from(hooks.len()).unwrap_or(u32::MAX);
                hook.on.iter().for_each(|event| index.add(id, *event, triggers.as_deref()));
                hooks.push(hook);
            }
        }
        (hooks, index)
    }

    fn disabled(&mut self, names: &Names<Hook, ()>) -> BTreeSet<String> {
        let mut disabled = BTreeSet::new();
        for (file, unit) in self.units.iter().enumerate() {
            for (at, name) in At::root(file).items("disable", &unit.policy.disable) {
                if !names.contains_key(name.as_str()) && !self.report.dropped_a_file() {
                    let draft = self.report.error(
                        "unknown_name",
                        format!("there is no hook `{name}` to disable"),
                        &at,
                        "not loaded",
                    );
                    // A pack's hooks all start with its name, which is easy to leave out.
                    match names.keys().find(|known| known.split_once('.').is_some_and(|(_, short)| short == name)) {
                        Some(known) => draft.help(format!("did you mean `{known}`?")),
                        None => draft.suggest(name, names.keys().copied()),
                    };
                }
                disabled.insert(name.clone());
            }
        }
        disabled
    }

    fn hook(&mut self, written: &Hook, at: &At) -> Option<graph::Hook> {
        let on: Vec<EventKind> = written.on.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
        let mut parts: Vec<Lowered> =
            at.items("only_if", &written.only_if).flat_map(|(at, it)| self.parts(it, &at)).collect();
        for (at, skip) in at.items("skip_if", &written.skip_if) {
            let skip = self.condition(skip, &at);
            parts.push(self.wrap(Node::Not, skip, &at));
        }
        let (of_item, of_call) = parts.into_iter().partition(|part| part.needs.has(&Need::Item));
        let (when, of_item) = (self.all(of_call, at), self.all(of_item, at));
        let mut needs = when.needs.clone();
        needs.merge(&of_item.needs);
        let list = written.for_each.as_ref().and_then(|text| self.pointer(text, &at.key("for_each"), &mut needs));
        let effect = self.effect(written, &on, at, &mut needs);
        self.meet_in_hook(&needs, &written.name, at, &on, written.for_each.is_some());
        if on.is_empty() || self.nodes.is_contradiction(when.edge) {
            let why = if on.is_empty() { "it names no event" } else { "its conditions contradict each other" };
            self.report.warning(
                "never_fires",
                format!("hook `{}` can never fire: {why}", written.name),
                &at.key("name"),
                "never fires",
            );
        }
        Some(graph::Hook {
            name: written.name.clone(),
            origin: self.origin(at),
            grain: needs.grain(),
            when: when.edge,
            for_each: list.map(|list| (list, of_item.edge)),
            max_fires: written.max_fires,
            effect: effect?,
            approves: self.nodes.approves(&when),
            on,
        })
    }

    fn effect(&mut self, written: &Hook, on: &[EventKind], at: &At, needs: &mut Needs) -> Option<Effect> {
        let kinds = self.lifting_kinds(written, on, at, needs);
        let mut message =
            |key: &str, text: &Option<String>| text.as_ref().map(|text| self.template(text, &at.key(key), needs));
        let block = message("block", &written.block).map(|message| Effect::Block { message, kinds });
        let (ask, warn) =
            (message("ask", &written.ask).map(Effect::Ask), message("warn", &written.warn).map(Effect::Warn));
        let effects: [(&str, Option<Effect>, WorksOn); 8] = [
            ("block", block, |event| event.is_gate() || event.is_stop()),
            ("ask", ask, |event| event == EventKind::PreToolUse),
            ("allow", written.allow.map(|_| Effect::Allow), EventKind::is_gate),
            (
                "rewrite",
                written.rewrite.as_ref().map(|it| self.rewrite(it, &at.key("rewrite"), needs)),
                EventKind::is_gate,
            ),
            ("warn", warn, |_| true),
            ("redact", written.redact.map(|_| Effect::Redact), |event| event == EventKind::PostToolUse),
            ("run", written.run.as_ref().map(|run| self.run(run, at, needs)), |_| true),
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
                draft.help("give it one of `block`, `ask`, `allow`, `rewrite`, `warn`, `run` and `mint`");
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

    fn lifting_kinds(&mut self, written: &Hook, on: &[EventKind], at: &At, needs: &mut Needs) -> Vec<u32> {
        if !written.tickets.is_written() {
            return Vec::new();
        }
        let conflict = if written.block.is_none() && !self.report.dropped_inside(at) {
            Some(("a ticket lifts a block, and this hook has no `block`", "name", "this hook"))
        } else if on.iter().any(|event| !event.is_gate()) {
            Some(("tickets work only on PreToolUse and PermissionRequest", "on", "another event is named here"))
        } else {
            written
                .max_fires
                .map(|_| ("with `max_fires`, the block would end without any ticket", "max_fires", "remove this"))
        };
        if let Some((message, other, label)) = conflict {
            self.report
                .error("misplaced_tickets", message, &at.key("tickets"), "cannot apply")
                .also(&at.key(other), label);
        }
        let kinds = at.items("tickets", &written.tickets).filter_map(|(at, name)| self.use_kind(name, &at));
        kinds.inspect(|kind| needs.merge(&kind.needs)).map(|kind| kind.id).collect()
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

    fn run(&mut self, run: &Run, at: &At, needs: &mut Needs) -> Effect {
        let (key, at, argv, cwd, timeout) = match run {
            Run::Argv(argv) => ("run", at.clone(), argv, None, None),
            Run::Full(table) => ("argv", at.key("run"), &table.argv, table.cwd.as_deref(), table.timeout.as_deref()),
        };
        let timeout = self.wait("timeout", timeout, DEFAULT_RUN_SECONDS, &at);
        Effect::Run(self.command(key, argv, cwd, timeout, &at, needs))
    }

    fn mint(&mut self, mint: &Mint, at: &At, needs: &mut Needs) -> Effect {
        let place = self.value_sources(&mint.place, &at.key("place"), needs);
        let kind = self.use_kind(&mint.kind, &at.key("kind"));
        if let Some(declared) = self.kinds.get(mint.kind.as_str()) {
            let (written, at_kind) = (declared.written, declared.at.clone());
            let keys: Vec<&str> = written.place.iter().map(|(key, _)| key).collect();
            let mut given = Needs::default();
            place
                .iter()
                .for_each(|(key, _)| given.add(Need::Place(Some(key.clone())), &at.key("place").key(key).on_its_key()));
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
                entries
                    .into_iter()
                    .for_each(|(key, source)| _ = self.value_source(source, &at_kind.key(table).key(key), &mut read));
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
