//! Lowering `[[tickets]]`.

use std::time::Duration;

use super::compiler::{Compiler, LoweredKind, State};
use super::diagnostic::At;
use super::needs::{Need, Needs, Offered};
use crate::graph::{Kind, Recheck, Rule};
use crate::history::Window;
use crate::syntax::tickets::{OnError, Tickets};
use crate::syntax::window::WindowSize;
use crate::ticket::{Reach, confirmation};

const DEFAULT_TTL: Duration = Duration::from_secs(7 * 86_400);
const DEFAULT_WINDOW: u32 = 60;

impl Compiler<'_> {
    pub(super) fn lower_kinds(&mut self) {
        let declared: Vec<_> = self.kinds.iter().map(|(name, it)| (*name, it.written, it.at.clone())).collect();
        for (id, (name, written, at)) in (0..).zip(declared) {
            let (kind, lowered) = self.kind(id, written, &at);
            self.lowered_kinds.push(kind);
            if let Some(declared) = self.kinds.get_mut(name) {
                declared.state = State::Done(lowered);
            }
        }
    }

    pub(super) fn use_kind(&mut self, name: &str, at: &At) -> Option<LoweredKind> {
        if let Some(declared) = self.kinds.get_mut(name)
            && let State::Done(lowered) = &declared.state
        {
            declared.used = true;
            return Some(lowered.clone());
        }
        if !self.report.dropped_a_file() && !self.report.dropped_inside(at) {
            let draft =
                self.report.error("unknown_kind", format!("there is no ticket kind `{name}`"), at, "not declared");
            draft.suggest(name, self.kinds.keys().copied());
        }
        None
    }

    fn kind(&mut self, id: u32, written: &Tickets, at: &At) -> (Kind, LoweredKind) {
        let place_keys: Vec<&str> = written.place.iter().map(|(key, _)| key).collect();
        let payload_keys: Vec<&str> = written.payload.iter().map(|(key, _)| key).collect();
        let offered = Offered { kind: &written.kind, at, place: &place_keys, payload: &payload_keys, rule: None };

        // The place is read first, so it cannot read the action; the payload may read the place.
        let mut needs = Needs::default();
        let place = self.value_sources(&written.place, &at.key("place"), &mut needs);
        let mut of_payload = Needs::default();
        let payload = self.value_sources(&written.payload, &at.key("payload"), &mut of_payload);
        needs.merge(&of_payload.clone().map(|need| matches!(need, Need::Payload(_)).then_some(need)));

        let mut inside = of_payload;
        let mut condition = |compiler: &mut Self, key: &str, list, at: &At| {
            let lowered = compiler.all_of(key, list, at);
            inside.merge(&lowered.needs);
            lowered
        };
        let only_if = written.only_if.is_written().then(|| condition(self, "only_if", &written.only_if, at));
        let recheck =
            written.recheck.as_ref().map(|it| (condition(self, "when", &it.when, &at.key("recheck")), &it.message));
        let recheck = recheck.map(|(when, message)| Recheck {
            when: when.edge,
            message: self.template(message, &at.key("recheck").key("message"), &mut inside),
        });
        let until = written.until.as_ref().map(|until| self.condition(until, &at.key("until")));
        if let Some(until) = &until {
            inside.merge(&until.needs);
        }
        let [summary, deny] = [("summary", &written.summary), ("deny", &written.deny)]
            .map(|(key, text)| text.as_ref().map(|text| self.template(text, &at.key(key), &mut inside)));
        needs.merge(&self.meet_in_kind(inside, &offered));

        let kind = Kind {
            name: written.kind.clone(),
            origin: self.origin(at),
            reach: written.reach.unwrap_or(Reach::Once),
            verbs: written.verbs.to_vec(),
            rules: self.rules(written, &offered, &mut needs),
            ttl: match written.ttl.as_deref() {
                None => Some(DEFAULT_TTL),
                Some("never") => None,
                Some(text) => self.duration(text, &at.key("ttl")),
            },
            window: match written.window {
                None => Window::Messages(DEFAULT_WINDOW),
                Some(WindowSize::Messages(count)) => Window::Messages(count),
                Some(WindowSize::Named(span)) => span.into(),
            },
            machine: written.machine.to_vec(),
            hook: written.hook.clone(),
            lifts_unchecked: written.on_error == Some(OnError::Unchecked),
            single_use: written.single_use,
            until: until.map(|until| until.edge),
            place,
            payload,
            summary,
            deny,
            only_if: only_if.as_ref().map(|only_if| only_if.edge),
            recheck,
        };
        if kind.name == confirmation::KIND {
            self.report.error(
                "bad_value",
                "this kind's tickets come from `allow CODE` alone",
                &at.key("kind"),
                "reserved",
            );
        }
        if kind.ttl.is_some_and(|ttl| ttl.is_zero()) {
            self.report.error("bad_duration", "a ticket with no lifetime covers nothing", &at.key("ttl"), "zero");
        }
        (kind, LoweredKind { id, needs, only_if_needs: only_if.map(|only_if| only_if.needs).unwrap_or_default() })
    }

    fn rules(&mut self, written: &Tickets, offered: &Offered, needs: &mut Needs) -> Vec<Rule> {
        let mut rules: Vec<(Rule, At)> = Vec::new();
        for (at, rule) in offered.at.items("rule", &written.rule) {
            let when = self.all_of("when", &rule.when, &at);
            let parts = self.nodes.conjuncts(when.edge);
            let comes_first = |earlier: &Rule| {
                self.nodes.conjuncts(earlier.when).iter().all(|it| parts.iter().any(|part| part.node == it.node))
            };
            if let Some((_, first)) =
                rules.iter().find(|(earlier, _)| earlier.name == rule.name && !rule.name.is_empty())
            {
                self.report.duplicate("tickets.rule", &rule.name, &at.key("name"), &first.key("name"));
            } else if let Some((earlier, first)) = rules.iter().find(|(earlier, _)| comes_first(earlier)) {
                let message =
                    format!("rule `{}` is never reached: `{}` holds whenever it would", rule.name, earlier.name);
                self.report
                    .warning("unreachable", message, &at.key("name"), "never mints")
                    .also(&first.key("name"), "tried first");
            } else if self.nodes.is_contradiction(when.edge) {
                self.report.warning(
                    "unreachable",
                    format!("rule `{}` can never hold", rule.name),
                    &at.key("when"),
                    "contradicts itself",
                );
            }
            let asks_judge = when.needs.has(&Need::Judge);
            needs.merge(&self.meet_in_kind(when.needs, &Offered { rule: Some(&rule.name), ..*offered }));
            let origin = self.origin(&at);
            rules.push((
                Rule { name: rule.name.clone(), origin, when: when.edge, asks_judge, source: rule.source.clone() },
                at,
            ));
        }
        rules.into_iter().map(|(rule, _)| rule).collect()
    }
}
