//! What the compiler has to say, and where.

use std::ops::Range;

use serde::Serialize;

use super::units_file::Unit;
use crate::syntax::List;
use crate::value::pointer;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Stable, such as `unknown_key`.
    pub code: &'static str,
    pub message: String,
    /// The mistake first, then what it contradicts.
    pub labels: Vec<Label>,
    pub help: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Label {
    /// An index into the units.
    pub file: usize,
    pub span: Range<usize>,
    pub text: String,
}

/// A place in a policy, as a JSON pointer into its document.
#[derive(Debug, Clone, PartialEq)]
pub struct At {
    pub file: usize,
    pub path: String,
    /// The key is meant, not its value.
    is_key: bool,
    /// Only this much of a string value is meant.
    part: Option<String>,
}

impl At {
    pub fn new(file: usize, path: String) -> Self {
        Self { file, path, is_key: false, part: None }
    }

    pub fn root(file: usize) -> Self {
        Self::new(file, String::new())
    }

    pub fn key(&self, key: &str) -> Self {
        Self::new(self.file, format!("{}/{}", self.path, pointer::escape(key)))
    }

    pub fn on_its_key(&self) -> Self {
        Self { is_key: true, ..self.clone() }
    }

    pub fn on_part(&self, part: String) -> Self {
        Self { part: Some(part), ..self.clone() }
    }

    /// The items of the list under `key`, each with its place.
    pub fn items<'l, T>(&self, key: &str, list: &'l List<T>) -> impl Iterator<Item = (At, &'l T)> + use<'l, T> {
        let at = self.key(key);
        list.positioned()
            .map(move |(index, item)| (index.map_or_else(|| at.clone(), |index| at.key(&index.to_string())), item))
    }
}

enum Target {
    Value(At),
    /// Bytes of a string's value. The whole string stands in when escapes make the offsets differ.
    Within(At, String, Range<usize>),
    Bytes(usize, Range<usize>),
}

pub struct Draft {
    severity: Severity,
    code: &'static str,
    message: String,
    labels: Vec<(Target, String)>,
    help: Option<String>,
    /// How many were drafted before it.
    position: usize,
}

impl Draft {
    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub fn also(&mut self, at: &At, text: impl Into<String>) -> &mut Self {
        self.labels.push((Target::Value(at.clone()), text.into()));
        self
    }

    /// Underlines the key rather than its value.
    pub fn on_key(&mut self) -> &mut Self {
        self.retarget(|at| Target::Value(at.on_its_key()))
    }

    pub fn within(&mut self, value: &str, part: Range<usize>) -> &mut Self {
        self.retarget(|at| Target::Within(at, value.to_owned(), part))
    }

    pub fn on_bytes(&mut self, span: Range<usize>) -> &mut Self {
        self.retarget(|at| Target::Bytes(at.file, span))
    }

    fn retarget(&mut self, change: impl FnOnce(At) -> Target) -> &mut Self {
        if let Some((target, _)) = self.labels.first_mut()
            && let Target::Value(at) = target
        {
            *target = change(at.clone());
        }
        self
    }

    /// A pack's hooks all start with its name, which is easy to leave out.
    pub fn suggest_hook(&mut self, written: &str, hooks: &[&str]) -> &mut Self {
        match hooks.iter().find(|hook| hook.split_once('.').is_some_and(|(_, short)| short == written)) {
            Some(hook) => self.help(format!("did you mean `{hook}`?")),
            None => self.suggest(written, hooks.iter().copied()),
        }
    }

    /// Offers the nearest of the known names, or lists them when none is near.
    pub fn suggest<'k>(&mut self, written: &str, known: impl IntoIterator<Item = &'k str>) -> &mut Self {
        const MOST_LISTED: usize = 24;
        // Each suggestion measures every known name, and nobody reads this far down.
        const MOST_SUGGESTED: usize = 200;
        if self.position >= MOST_SUGGESTED {
            return self;
        }
        let known: Vec<&str> = known.into_iter().collect();
        match nearest(written, known.iter().copied()) {
            Some(name) if name.eq_ignore_ascii_case(written) => {
                self.help(format!("did you mean `{name}`? Case matters."))
            }
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None if (1..=MOST_LISTED).contains(&known.len()) => {
                self.help(format!("the choices are `{}`", known.join("`, `")))
            }
            None => self,
        }
    }
}

/// The known name that `written` is most likely a slip for.
pub fn nearest<'k>(written: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let plain = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    let written = plain(written);
    let distances = known.into_iter().map(|name| (strsim::damerau_levenshtein(&written, &plain(name)), name));
    let (distance, name) = distances.min_by_key(|(distance, _)| *distance)?;
    (distance <= (written.chars().count() / 3).max(1)).then_some(name)
}

#[derive(Default)]
pub struct Report {
    drafts: Vec<Draft>,
    /// Values that were refused and dropped. What seems to be missing around one is no further mistake.
    dropped: Vec<At>,
}

impl Report {
    pub fn error(&mut self, code: &'static str, message: impl Into<String>, at: &At, label: &str) -> &mut Draft {
        let labels = vec![(Target::Value(at.clone()), label.to_owned())];
        let (message, position) = (message.into(), self.drafts.len());
        self.drafts.push_mut(Draft { severity: Severity::Error, code, message, labels, help: None, position })
    }

    pub fn warning(&mut self, code: &'static str, message: impl Into<String>, at: &At, label: &str) -> &mut Draft {
        let draft = self.error(code, message, at, label);
        draft.severity = Severity::Warning;
        draft
    }

    pub fn duplicate(&mut self, what: &str, name: &str, at: &At, first: &At) {
        let message = format!("`{name}` names two `[[{what}]]` entries");
        self.error("duplicate", message, at, "the second").also(first, "the first");
    }

    pub fn drop_value(&mut self, at: At) {
        self.dropped.push(at);
    }

    pub fn dropped_inside(&self, at: &At) -> bool {
        let inside =
            |path: &str| path.strip_prefix(&at.path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        self.dropped.iter().any(|dropped| dropped.file == at.file && inside(&dropped.path))
    }

    /// A file that did not parse may hold the name that seems unknown.
    pub fn dropped_a_file(&self) -> bool {
        self.dropped.iter().any(|dropped| dropped.path.is_empty())
    }

    /// In reading order. A warning about what is never used or reached could be an error's echo, so errors hide those.
    pub fn finish(self, units: &[Unit]) -> Vec<Diagnostic> {
        let has_errors = self.drafts.iter().any(|draft| draft.severity == Severity::Error);
        let is_echo = |draft: &Draft| has_errors && matches!(draft.code, "unused" | "unreachable" | "never_fires");
        let mut diagnostics: Vec<Diagnostic> = (self.drafts.into_iter().filter(|draft| !is_echo(draft)))
            .map(|Draft { severity, code, message, labels, help, .. }| {
                let labels = labels.into_iter().filter_map(|(target, text)| locate(target, text, units)).collect();
                Diagnostic { severity, code, message, labels, help }
            })
            .collect();
        diagnostics.sort_by_key(|diagnostic| diagnostic.labels.first().map(|label| (label.file, label.span.start)));
        diagnostics.dedup();
        diagnostics
    }
}

fn locate(target: Target, text: String, units: &[Unit]) -> Option<Label> {
    let (file, span) = match target {
        Target::Bytes(file, span) => (file, span),
        Target::Value(at) if at.is_key => (at.file, units.get(at.file)?.document.key_span(&at.path)),
        Target::Value(At { file, path, part: Some(part), .. }) => {
            let all = 0..part.len();
            return locate(Target::Within(At::new(file, path), part, all), text, units);
        }
        Target::Value(at) => (at.file, units.get(at.file)?.document.value_span(&at.path)),
        Target::Within(at, value, part) => {
            let unit = units.get(at.file)?;
            let whole = unit.document.value_span(&at.path);
            let start = unit.source.text.get(whole.clone()).and_then(|written| written.find(&value));
            (
                at.file,
                start.map_or(whole.clone(), |start| whole.start + start + part.start..whole.start + start + part.end),
            )
        }
    };
    Some(Label { file, span, text })
}
