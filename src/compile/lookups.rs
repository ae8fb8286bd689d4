//! Lowering `[[lookup]]`, and the command lines that lookups share with `run` hooks.

use super::compiler::{Compiler, LoweredLookup, State};
use super::diagnostic::At;
use super::needs::Needs;
use super::nodes::DEEPEST;
use crate::graph::{self, Command, LookupSource};
use crate::syntax::List;
use crate::syntax::lookup::{Lookup, LookupFailure};

const DEFAULT_TIMEOUT_SECONDS: u64 = 5;
/// The evaluator fills a lookup's arguments at each use, so a chain of them recurses and can multiply.
const MOST_READ: usize = 256;

impl Compiler<'_> {
    /// Lowers the lookup on its first use, and returns what its arguments need.
    pub(super) fn lookup(&mut self, name: &str, used_at: &At) -> Needs {
        let Some(declared) = self.lookups.get_mut(name) else {
            if !self.report.dropped_a_file() {
                let draft =
                    self.report.error("unknown_name", format!("there is no lookup `{name}`"), used_at, "not declared");
                draft.suggest(name, self.lookups.keys().copied());
            }
            return Needs::default();
        };
        let (written, at) = (declared.written, declared.at.clone());
        declared.used = true;
        match &declared.state {
            State::Done(LoweredLookup { needs, reads }) => {
                self.lookups_read += reads;
                return needs.clone();
            }
            State::Waiting if self.depth > DEEPEST => return self.too_complex(used_at).needs,
            State::Waiting => declared.state = State::Lowering,
            State::Lowering => {
                let draft =
                    self.report.error("cycle", format!("lookup `{name}` depends on itself"), used_at, "used here");
                draft.also(&at.key("name"), "while this is being fetched");
                return Needs::default();
            }
        }
        let mut needs = Needs::default();
        let read_before = std::mem::replace(&mut self.lookups_read, 1);
        self.depth += 1;
        if let Some(source) = self.lookup_source(written, &at, &mut needs) {
            let failure_is_absence = written.on_error == Some(LookupFailure::Absent);
            self.lowered_lookups.insert(name.to_owned(), graph::Lookup { source, failure_is_absence });
        }
        self.depth -= 1;
        let mut read = self.lookups_read;
        if read > MOST_READ {
            let message =
                format!("with its arguments written out, lookup `{name}` reads more than {MOST_READ} lookups");
            self.report.error("too_complex", message, &at.key("name"), "too complex");
            read = 1;
        }
        self.lookups_read = read_before + read;
        if let Some(declared) = self.lookups.get_mut(name) {
            declared.state = State::Done(LoweredLookup { needs: needs.clone(), reads: read });
        }
        needs
    }

    fn lookup_source(&mut self, written: &Lookup, at: &At, needs: &mut Needs) -> Option<LookupSource> {
        let timeout = self.wait("timeout", written.timeout.as_deref(), DEFAULT_TIMEOUT_SECONDS, at);
        let run = written
            .run
            .is_written()
            .then(|| self.command("run", &written.run, written.cwd.as_deref(), timeout, at, needs));
        let mut template =
            |key: &str, text: &Option<String>| text.as_ref().map(|text| self.template(text, &at.key(key), needs));
        let sources = [
            run.map(LookupSource::Program),
            template("file", &written.file).map(LookupSource::File),
            template("http", &written.http).map(|url| LookupSource::Http(url, timeout)),
            template("process", &written.process).map(LookupSource::Process),
            template("orca_terminal", &written.orca_terminal).map(LookupSource::OrcaTerminal),
        ];
        let mut sources = sources.into_iter().flatten();
        let first = sources.next();
        if sources.next().is_some() || first.is_none() && !self.report.dropped_inside(at) {
            let message = format!("lookup `{}` needs exactly one source", written.name);
            let draft = self.report.error("one_source", message, &at.key("name"), "this lookup");
            draft.help("give it one of `run`, `file`, `http`, `process` and `orca_terminal`");
        }
        first
    }

    pub(super) fn check_lookup_field(&mut self, name: &str, field: &str, at: &At) {
        let Some(known) = self.lowered_lookups.get(name).map(|lookup| lookup.source.fields()) else { return };
        if !known.contains(&field) {
            let message = format!("lookup `{name}` has no field `{field}`");
            self.report.error("unknown_field", message, at, "never there").suggest(field, known.iter().copied());
        }
    }

    pub(super) fn command(
        &mut self,
        key: &str,
        argv: &List<String>,
        cwd: Option<&str>,
        timeout: std::time::Duration,
        at: &At,
        needs: &mut Needs,
    ) -> Command {
        match argv.to_vec().as_slice() {
            [] if !self.report.dropped_inside(at) => {
                self.report.error("bad_value", "there is no program to run", &at.key(key), "empty");
            }
            [line] if line.contains(' ') && !line.split(' ').next().is_some_and(|first| first.contains('/')) => {
                let words = line.split_whitespace().map(|word| format!("{word:?}")).collect::<Vec<_>>().join(", ");
                let draft =
                    self.report.error("bad_value", "no shell splits this into words", &at.key(key), "one program name");
                draft.help(format!("write it as [{words}]"));
            }
            _ => {}
        }
        let cwd = cwd.map(|cwd| self.template(cwd, &at.key("cwd"), needs));
        Command { argv: self.templates(key, argv, at, needs), cwd, timeout }
    }
}
