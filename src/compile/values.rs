//! Pointers, templates, regexes, globs and durations, each checked where it is written.

use std::time::Duration;

use super::compiler::Compiler;
use super::diagnostic::At;
use super::needs::{Need, Needs};
use crate::graph::{Extraction, Literal};
use crate::pattern::glob::Glob;
use crate::pattern::regex::{Mode, Regex};
use crate::syntax::tickets::{self, ValueSource};
use crate::syntax::{List, Short, Table};
use crate::value::duration;
use crate::value::pointer::{self, Mount, Pointer};
use crate::value::template::Template;

/// Leaves room under the watchdog to say what timed out.
const LONGEST_WAIT: Duration = Duration::from_secs(45);

impl Compiler<'_> {
    pub(super) fn pointer(&mut self, text: &str, at: &At, needs: &mut Needs) -> Option<Pointer> {
        match Pointer::parse(text) {
            Ok(pointer) => {
                self.add_needs_of(text, at, needs);
                Some(pointer)
            }
            Err(reason) => {
                let draft = self.report.error("bad_pointer", format!("`{text}` is not a JSON pointer"), at, &reason);
                if !text.starts_with('/') {
                    let guess =
                        if text == "command" { "tool_input/command".to_owned() } else { text.replace('.', "/") };
                    draft.help(format!("did you mean `/{guess}`?"));
                }
                None
            }
        }
    }

    fn add_needs_of(&mut self, text: &str, at: &At, needs: &mut Needs) {
        let (head, rest) = pointer::split(text);
        let second = Some(pointer::unescape(pointer::split(rest).0)).filter(|_| !rest.is_empty());
        let Some(mount) = Mount::named(head) else { return needs.add(Need::Field(pointer::unescape(head)), at) };
        if let Some((field, known)) = second.as_deref().zip(crate::graph::mounts::fields(mount))
            && !known.contains(&field)
        {
            let draft = self.report.error("unknown_field", format!("`/{head}` has no `{field}`"), at, "never there");
            draft.suggest(field, known.iter().copied());
        }
        match mount {
            Mount::Call => needs.add(Need::Call, at),
            Mount::File => needs.add(Need::File, at),
            Mount::Git => needs.add(Need::Location, at),
            Mount::Item => needs.add(Need::Item, at),
            Mount::Touch => needs.add(Need::Touch, at),
            Mount::Place => needs.add(Need::Place(second), at),
            Mount::Payload => needs.add(Need::Payload(second), at),
            Mount::Session | Mount::Tasks | Mount::Env | Mount::Now | Mount::Raw => {}
            Mount::Lookup => {
                let name = second.unwrap_or_default();
                needs.merge(&self.lookup(&name, at));
                self.check_lookup_field(&name, pointer::split(pointer::split(rest).1).0, at);
            }
            Mount::Pending if Mount::named(pointer::split(rest).0) == Some(Mount::Pending) => {
                self.report.error("bad_pointer", "`/pending` cannot be repeated", at, "nested");
            }
            Mount::Pending => {
                let mut outer = Needs::default();
                self.add_needs_of(rest, at, &mut outer);
                needs.merge(&outer.map(|need| Some(Need::Pending(Box::new(need)))));
            }
        }
    }

    pub(super) fn template(&mut self, text: &str, at: &At, needs: &mut Needs) -> Template {
        let template = Template::parse(text).unwrap_or_else(|reason| {
            self.report.error("bad_pointer", "this template holds a bad pointer", at, &reason);
            Template::default()
        });
        for pointer in template.pointers() {
            self.add_needs_of(pointer.as_str(), &at.on_part(format!("{{{pointer}}}")), needs);
        }
        template
    }

    pub(super) fn templates(&mut self, key: &str, texts: &List<String>, at: &At, needs: &mut Needs) -> Vec<Template> {
        at.items(key, texts).map(|(at, text)| self.template(text, &at, needs)).collect()
    }

    pub(super) fn regex(&mut self, text: &str, mode: Mode, at: &At) -> Option<Regex> {
        let refuse = |error: crate::pattern::regex::InvalidRegex| {
            let draft = self.report.error("bad_regex", "this regex is not valid", at, &error.reason);
            if let Some(span) = error.span {
                draft.within(text, span);
            }
        };
        Regex::new(text, mode).map_err(refuse).ok()
    }

    pub(super) fn regexes(&mut self, key: &str, texts: &List<String>, mode: Mode, at: &At) -> Vec<Regex> {
        at.items(key, texts).filter_map(|(at, text)| self.regex(text, mode, &at)).collect()
    }

    pub(super) fn glob(&mut self, text: &str, at: &At) -> Option<Glob> {
        let glob = Glob::new(text);
        if let Err(reason) = &glob {
            self.report.error("bad_glob", "this glob is not valid", at, reason);
        }
        glob.ok()
    }

    pub(super) fn duration(&mut self, text: &str, at: &At) -> Option<Duration> {
        let refuse = |reason: String| {
            self.report
                .error("bad_duration", reason, at, "not a duration")
                .help(r#"write it like "90s", "2m" or "7d""#);
        };
        duration::parse(text).map_err(refuse).ok()
    }

    /// A time-out under `key`, which must end before the hook's own time does.
    pub(super) fn wait(&mut self, key: &str, text: Option<&str>, default_seconds: u64, at: &At) -> Duration {
        let at = at.key(key);
        let wait = text.and_then(|text| self.duration(text, &at)).unwrap_or(Duration::from_secs(default_seconds));
        if wait.is_zero() || wait > LONGEST_WAIT {
            let message = format!("`{key}` must be above zero and at most {}s", LONGEST_WAIT.as_secs());
            self.report
                .error("bad_duration", message, &at, "out of range")
                .help("the whole hook must answer within 50s");
        }
        wait
    }

    pub(super) fn value_sources(
        &mut self,
        table: &Table<ValueSource>,
        at: &At,
        needs: &mut Needs,
    ) -> Vec<(String, Extraction)> {
        table.iter().map(|(key, source)| (key.to_owned(), self.value_source(source, &at.key(key), needs))).collect()
    }

    pub(super) fn value_source(&mut self, source: &ValueSource, at: &At, needs: &mut Needs) -> Extraction {
        match source {
            Short::Text(text) => self.pointer_or_template(text, at, needs),
            Short::Full(table) => self.extraction(table, at, needs),
        }
    }

    pub(super) fn pointer_or_template(&mut self, text: &str, at: &At, needs: &mut Needs) -> Extraction {
        if !text.starts_with('/') {
            return Extraction::Template(self.template(text, at, needs));
        }
        Extraction::Read { from: self.pointer(text, at, needs).into_iter().collect(), capture: None, default: None }
    }

    pub(super) fn extraction(&mut self, table: &tickets::Extraction, at: &At, needs: &mut Needs) -> Extraction {
        if table.from.iter().next().is_none() && table.default.is_none() && !self.report.dropped_inside(at) {
            self.report.error("missing_key", "this value needs `from` or `default`", at, "has neither");
        }
        Extraction::Read {
            from: at.items("from", &table.from).filter_map(|(at, text)| self.pointer(text, &at, needs)).collect(),
            capture: table.capture.as_ref().and_then(|text| self.regex(text, Mode::Exact, &at.key("capture"))),
            default: table.default.as_ref().map(Literal::new),
        }
    }
}
