//! Lowering `[[hook]]`, and `disable`.

use std::collections::BTreeSet;

use super::compiler::{Compiler, Names, declare, in_load_order};
use super::diagnostic::At;
use super::needs::{Need, Needs};
use super::nodes::Lowered;
use super::overrides::{Applied, Draft, Overrides};
use crate::event::EventKind;
use crate::graph::{self, Edge, Effect, IndexBuilder, Node};
use crate::syntax::List;
use crate::syntax::condition::Condition;
use crate::syntax::hook::Hook;

impl<'u> Compiler<'u> {
    pub(super) fn lower_hooks(&mut self) -> (Vec<graph::Hook>, IndexBuilder) {
        let names: Names<Hook, ()> =
            declare(self.units, "hook", "name", |it| &it.hook, |it| &it.name, &mut self.report);
        let disabled = self.disabled(&names);
        let overrides: Overrides = self.overrides(&names.keys().copied().collect::<Vec<_>>());
        let mut hooks = Vec::new();
        let mut index = IndexBuilder::default();
        for (file, unit) in in_load_order(self.units) {
            for (at, written) in At::root(file).items("hook", &unit.policy.hook) {
                let Some(hook) = self.hook(written, &at, &overrides.of(&written.name)) else { continue };
                if disabled.contains(&hook.name) {
                    continue;
                }
                let triggers = self.nodes.triggers(hook.when);
                let id = u32::try_from(hooks.len()).unwrap_or(u32::MAX);
                for event in &hook.on {
                    index.add(id, *event, triggers.as_deref());
                }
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
                    draft.suggest_hook(name, &names.keys().copied().collect::<Vec<_>>());
                }
                disabled.insert(name.clone());
            }
        }
        disabled
    }

    fn hook(&mut self, written: &'u Hook, at: &At, overrides: &[Applied<'u>]) -> Option<graph::Hook> {
        let on: Vec<EventKind> = written.on.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
        let mut needs = Needs::default();
        let mut draft = Draft {
            written,
            parts: self.filters(&written.only_if, &written.skip_if, at),
            effect: self.effect(written, &on, at, &mut needs),
            tickets: at.items("tickets", &written.tickets).collect(),
            confirm: written.confirm,
            observe: written.observe,
            overrides: Vec::new(),
        };
        self.check_ways_through(written, &on, at);
        for applied in overrides {
            self.apply_override(applied, &mut draft);
        }

        let (of_item, of_call) = draft.parts.into_iter().partition(|part| part.needs.has(&Need::Item));
        let (when, of_item) = (self.all(of_call, at), self.all(of_item, at));
        needs.merge(&when.needs);
        needs.merge(&of_item.needs);
        let list = written.for_each.as_ref().and_then(|text| self.pointer(text, &at.key("for_each"), &mut needs));
        let lifting = self.lifting_kinds(&draft.tickets, &mut needs);
        if let Some(Effect::Block { kinds, .. }) = &mut draft.effect {
            if draft.confirm != Some(true) {
                self.check_answerable(&written.name, &lifting, at);
            }
            *kinds = lifting;
        }
        self.meet_in_hook(&needs, &written.name, at, &on, written.for_each.is_some());
        self.check_can_fire(written, &on, when.edge, at);
        Some(graph::Hook {
            name: written.name.clone(),
            origin: self.origin(at),
            grain: needs.grain(),
            when: when.edge,
            for_each: list.map(|list| (list, of_item.edge)),
            max_fires: written.max_fires,
            effect: draft.effect?,
            approves: self.nodes.approves(&when),
            confirm: draft.confirm,
            observe: draft.observe,
            overrides: draft.overrides,
            on,
        })
    }

    /// `only_if` and `skip_if` as parts that must all hold.
    pub(super) fn filters(&mut self, only_if: &List<Condition>, skip_if: &List<Condition>, at: &At) -> Vec<Lowered> {
        let mut parts = Vec::new();
        for (at, condition) in at.items("only_if", only_if) {
            parts.extend(self.parts(condition, &at));
        }
        for (at, condition) in at.items("skip_if", skip_if) {
            let skip = self.condition(condition, &at);
            parts.push(self.wrap(Node::Not, skip, &at));
        }
        parts
    }

    fn lifting_kinds(&mut self, names: &[(At, &String)], needs: &mut Needs) -> Vec<u32> {
        let mut ids = Vec::new();
        for (at, name) in names {
            if let Some(kind) = self.use_kind(name, at)
                && !ids.contains(&kind.id)
            {
                needs.merge(&kind.needs);
                ids.push(kind.id);
            }
        }
        ids
    }

    /// `tickets` and `confirm` lift a block of a tool call, and nothing else.
    fn check_ways_through(&mut self, written: &Hook, on: &[EventKind], at: &At) {
        let lacks_block = written.block.is_none() && !self.report.dropped_inside(at);
        let has_other_event = on.iter().any(|event| !event.is_gate());
        let mut refuse = |code, key: &str, message: &str, other: &str, label: &str| {
            self.report.error(code, message, &at.key(key), "cannot apply").also(&at.key(other), label);
        };
        if written.tickets.is_written() {
            let mut refuse = |message, other, label| refuse("misplaced_tickets", "tickets", message, other, label);
            if lacks_block {
                refuse("a ticket lifts a block, and this hook has no `block`", "name", "this hook");
            } else if has_other_event {
                refuse("tickets work only on PreToolUse and PermissionRequest", "on", "another event is named here");
            } else if written.max_fires.is_some() {
                refuse("with `max_fires`, the block would end without any ticket", "max_fires", "remove this");
            }
        }
        if written.confirm == Some(true) {
            let mut refuse = |message, other, label| refuse("misplaced_confirm", "confirm", message, other, label);
            if lacks_block {
                refuse("`confirm` lifts a block, and this hook has no `block`", "name", "this hook");
            } else if has_other_event {
                refuse("`confirm` works only on PreToolUse and PermissionRequest", "on", "another event is named here");
            } else if written.max_fires.is_some() {
                refuse("with `max_fires`, the block would end without the user's word", "max_fires", "remove this");
            }
        }
    }

    /// The agent meets a block by asking, so rules that read only requests refuse the "yes" that follows.
    fn check_answerable(&mut self, hook: &str, kinds: &[u32], at: &At) {
        let reads = |is_wanted: fn(&Node) -> bool| {
            let mut rules =
                kinds.iter().filter_map(|id| self.lowered_kinds.get(*id as usize)).flat_map(|kind| &kind.rules);
            rules.any(|rule| self.nodes.relies_on(rule.when, is_wanted))
        };
        let reads_requests = reads(|node| matches!(node, Node::Said(_)));
        let reads_answers = reads(|node| matches!(node, Node::Answered(_) | Node::Decide(_)));
        if reads_requests && !reads_answers {
            let message = format!("no answer can lift hook `{hook}`: its rules read only what the user asks for");
            let draft = self.report.warning("unanswerable", message, &at.key("tickets"), "a \"yes\" is refused");
            draft.help("write `user_agreed` in place of `user_said`, or add `confirm = true`");
        }
    }

    fn check_can_fire(&mut self, written: &Hook, on: &[EventKind], when: Edge, at: &At) {
        if on.is_empty() || self.nodes.is_contradiction(when) {
            let why = if on.is_empty() { "it names no event" } else { "its conditions contradict each other" };
            let message = format!("hook `{}` can never fire: {why}", written.name);
            self.report.warning("never_fires", message, &at.key("name"), "never fires");
        }
        let limit = self.stop_limit();
        let blocks_stops = written.block.is_some() && on.iter().any(|event| event.is_stop());
        if blocks_stops && written.max_fires.is_some_and(|most| most > limit) {
            let message = format!("a stop is blocked at most {limit} times in one turn, whatever `max_fires` says");
            let draft = self.report.warning("stop_limit", message, &at.key("max_fires"), "more than the limit");
            draft.help("raise `settings.stop_limit`");
        }
    }
}
