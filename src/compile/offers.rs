//! Checking that a hook or a ticket declaration offers what its conditions and templates need.

use super::compiler::Compiler;
use super::diagnostic::At;
use super::needs::{Need, Needs, Offered};
use crate::event::EventKind;

impl Compiler<'_> {
    /// Checks the needs that a declaration meets, and returns those left for the hook that uses it.
    pub(super) fn meet_in_kind(&mut self, needs: Needs, offered: &Offered) -> Needs {
        let mut left = Needs::default();
        for (need, at) in needs.0 {
            let (table, code, key, keys) = match &need {
                Need::Place(Some(key)) => ("place", "unknown_place_key", key, offered.place),
                Need::Payload(Some(key)) => ("payload", "unknown_payload_key", key, offered.payload),
                Need::Place(None) | Need::Payload(None) => continue,
                Need::Judge if offered.rule.is_some() => continue,
                Need::Judge => {
                    self.misplaced(&need, &at);
                    continue;
                }
                _ => {
                    left.add(need, &at);
                    continue;
                }
            };
            if !keys.contains(&key.as_str()) && !self.report.dropped_inside(offered.at) {
                let (kind, reader) = (offered.kind, offered.rule.map(|rule| format!("rule `{rule}` reads")));
                let reader = reader.as_deref().unwrap_or("this names");
                let message = format!("{reader} {table} key `{key}`, which ticket `{kind}` does not declare");
                if keys.is_empty() {
                    let draft = self.report.error(code, message, &at, "not declared");
                    draft.also(&offered.at.key("kind"), format!("this kind has no `{table}`"));
                } else {
                    let draft = self.report.error(code, message, &at, "not one of them");
                    draft.also(&offered.at.key(table), format!("`{kind}` declares these keys"));
                    draft.suggest(key, keys.iter().copied());
                }
            }
        }
        left
    }

    /// Checks the needs of everything that a hook evaluates.
    pub(super) fn meet_in_hook(&mut self, needs: &Needs, hook: &str, at_hook: &At, on: &[EventKind], has_item: bool) {
        let events = on.iter().map(|event| event.name()).collect::<Vec<_>>().join(" or ");
        let fields = || on.iter().flat_map(|event| event.fields());
        for (need, at) in &needs.0 {
            match need {
                Need::Tool | Need::Call | Need::Remote | Need::File | Need::Read | Need::Write => {
                    if !on.is_empty() && !on.iter().any(|event| event.has_tool()) {
                        let message = format!("hook `{hook}` reads a tool call, but {events} has none");
                        let draft = self.report.warning("absent_field", message, at, "never there").on_key();
                        draft
                            .also(&at_hook.key("on"), "no tool here")
                            .help("`ran`, `edited` and `touched` read earlier calls");
                    }
                }
                Need::Field(name) if !on.is_empty() && !fields().any(|field| field == name) => {
                    let message = format!("hook `{hook}` reads `/{name}`, which {events} is not known to carry");
                    let mounts = crate::value::pointer::Mount::ALL.map(|(name, _)| name);
                    self.report
                        .warning("absent_field", message, at, "never there")
                        .suggest(name, fields().chain(mounts));
                }
                Need::Field(_) | Need::Location => {}
                Need::Item if has_item => {}
                _ => self.misplaced(need, at),
            }
        }
    }

    fn misplaced(&mut self, need: &Need, at: &At) {
        let message = match need {
            Need::Item => "`/item` exists only under `some`, or for a hook with `for_each`",
            Need::Touch | Need::Pending(_) => "`/touch` and `/pending` exist only inside `touched`",
            Need::Judge => "`decide` belongs in a ticket rule's `when`, and not inside `touched` or another `decide`",
            _ => "this reads the action's place or payload, which only a ticket declaration's rules and messages have",
        };
        self.report.error("misplaced", message, at, "not available here");
    }

    /// Refuses the judge where it would be asked for every earlier call, or by another judge.
    pub(super) fn without_judge(&mut self, needs: Needs) -> Needs {
        for (need, at) in needs.0.iter().filter(|(need, _)| *need == Need::Judge) {
            self.misplaced(need, at);
        }
        needs.map(|need| (need != Need::Judge).then_some(need))
    }
}
