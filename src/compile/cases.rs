//! Checking `[[test]]` cases, which are not part of the graph.

use super::compiler::Compiler;
use super::diagnostic::{At, nearest};
use super::violations::SCHEMA;
use crate::event::EventKind;
use crate::syntax::Short;
use crate::syntax::case::{Case, SeededTicket};
use crate::value::pointer::Pointer;

impl Compiler<'_> {
    pub(super) fn check_cases(&mut self) {
        for (file, unit) in self.units.iter().enumerate().filter(|(_, unit)| !unit.embedded) {
            for (at, case) in At::root(file).items("test", &unit.policy.test) {
                let steps: Vec<(At, &Case)> =
                    std::iter::once((at.clone(), case)).chain(at.items("then", &case.then)).collect();
                for (at, step) in &steps {
                    self.check_step(step, at);
                }
                for (at, _) in steps.iter().skip(1).filter(|(_, step)| step.then.is_written()) {
                    self.report
                        .error("misplaced", "a step cannot have steps of its own", &at.key("then"), "too deep")
                        .on_key();
                }
                let needs_tool = case.on.is_none_or(EventKind::has_tool);
                let missing = if steps.iter().all(|(_, step)| step.expect.is_none()) {
                    "`expect`"
                } else if needs_tool
                    && case.tool.is_none()
                    && case.command.is_none()
                    && !case.payload.contains_key("tool_name")
                {
                    "`tool` or `command`"
                } else {
                    continue;
                };
                if !self.report.dropped_inside(&at) {
                    self.report.error("missing_key", format!("this test needs {missing}"), &at, "incomplete").on_key();
                }
            }
        }
    }

    /// A ticket with a misspelt kind or key covers nothing, so a test that expects a block would pass for that reason.
    fn check_seeded_ticket(&mut self, ticket: &SeededTicket, at: &At) {
        let kind = ticket.kind.as_str();
        let Some(declared) = self.kinds.get(kind).map(|declared| declared.written) else {
            if !self.report.dropped_a_file() && !self.report.dropped_inside(at) {
                let message = format!("there is no ticket kind `{kind}`");
                let draft = self.report.warning("unknown_kind", message, &at.key("kind"), "covers nothing");
                draft.suggest(kind, self.kinds.keys().copied());
            }
            return;
        };
        let keys = || declared.place.iter().map(|(key, _)| key);
        for (key, _) in ticket.place.iter().filter(|(key, _)| !keys().any(|known| known == *key)) {
            let message = format!("ticket `{kind}` does not declare place key `{key}`");
            let draft = self.report.warning("unknown_place_key", message, &at.key("place").key(key), "covers nothing");
            draft.on_key().suggest(key, keys());
        }
    }

    fn check_step(&mut self, step: &Case, at: &At) {
        let known = || EventKind::ALL.into_iter().flat_map(EventKind::fields);
        for field in step.payload.keys().filter(|field| !known().any(|known| known == *field)) {
            let own = SCHEMA.pointer("/definitions/Test/properties").and_then(|keys| keys.as_object());
            let keys = own.into_iter().flat_map(|keys| keys.keys().map(String::as_str));
            let at = at.key(field);
            match nearest(field, keys.chain(known())) {
                Some(meant) => {
                    self.report
                        .error("unknown_key", format!("unknown key `{field}`"), &at, "not a key here")
                        .on_key()
                        .suggest(field, [meant]);
                    self.report.drop_value(at);
                }
                None => {
                    let message = format!("`{field}` is no key of a test, so it is sent as a field of the event");
                    self.report
                        .warning("absent_field", message, &at, "not one that Claude Code is known to send")
                        .on_key();
                }
            }
        }
        if let Some(text) = &step.wait {
            self.duration(text, &at.key("wait"));
        }
        for (key, stubs) in [("mounts", &step.mounts), ("afresh", &step.afresh)] {
            for (text, reason) in stubs.keys().filter_map(|text| Some((text, Pointer::parse(text).err()?))) {
                self.report
                    .error("bad_pointer", format!("`{text}` is not a JSON pointer"), &at.key(key).key(text), &reason)
                    .on_key();
            }
        }
        let mut times = vec![(at.key("now"), &step.now)];
        for (at, ticket) in at.items("tickets", &step.tickets) {
            self.check_seeded_ticket(ticket, &at);
            times.extend([
                (at.key("created"), &ticket.created),
                (at.key("expires"), &ticket.expires),
                (at.key("revoked"), &ticket.revoked),
            ]);
        }
        for (at, ruling) in at.items("rulings", &step.rulings) {
            if let Short::Full(ruling) = ruling {
                times.push((at.key("updated_at"), &ruling.updated_at));
            }
        }
        for (at, text) in times {
            if text.as_ref().is_some_and(|text| chrono::DateTime::parse_from_rfc3339(text).is_err()) {
                self.report
                    .error("bad_value", "this is not a time", &at, "not RFC 3339")
                    .help("write it like 2026-01-01T09:00:00Z");
            }
        }
    }
}
