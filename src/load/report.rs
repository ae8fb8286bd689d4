//! Everything wrong with a set of policies, in one list: files that cannot be read, and the compiler's diagnostics.

use serde::Serialize;

use super::listing::{Listing, Unreadable};
use crate::compile::{Compiled, Diagnostic, Severity, Unit};

/// One entry of `check --format json`.
#[derive(Debug, Serialize)]
pub struct Problem<'c> {
    pub severity: Severity,
    pub code: &'static str,
    pub message: String,
    pub file: String,
    /// From 1, as is `column`, which counts characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    #[serde(skip)]
    pub diagnostic: Option<&'c Diagnostic>,
}

impl Problem<'_> {
    pub fn about_file(severity: Severity, code: &'static str, file: &str, message: String) -> Self {
        Self { severity, code, message, file: file.to_owned(), line: None, column: None, help: None, diagnostic: None }
    }

    fn placed(self, unit: &Unit, offset: usize) -> Self {
        let before = unit.source.text.get(..offset).unwrap_or_default();
        let column = before.chars().rev().take_while(|character| *character != '\n').count() + 1;
        Self { file: unit.source.name.clone(), line: Some(unit.line_at(offset)), column: Some(column), ..self }
    }

    pub fn one_line(&self) -> String {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        // These diagnostics give their reason in the label, which a single line does not otherwise show.
        let explained = self.diagnostic.filter(|_| matches!(self.code, "bad_regex" | "bad_glob"));
        let reason = explained.and_then(|diagnostic| Some(&diagnostic.labels.first()?.text));
        let help = self.help.as_ref().or(reason).map(|help| format!(" ({help})")).unwrap_or_default();
        crate::value::text::printable(&format!("{}{line}: {}{help}", self.file, self.message)).into_owned()
    }
}

pub fn problems<'c>(listing: &Listing, compiled: &'c Compiled) -> Vec<Problem<'c>> {
    let unreadable = listing.unreadable.iter().map(|file| unreadable(file, compiled));
    let diagnosed = compiled.diagnostics.iter().map(|diagnostic| diagnosed(diagnostic, compiled));
    let mut problems: Vec<Problem> = unreadable.chain(diagnosed).collect();
    // Nothing else is worth mending until this capt-hook is new enough.
    problems.sort_by_key(|problem| problem.code != "too_old");
    problems
}

fn unreadable<'c>(file: &Unreadable, compiled: &Compiled) -> Problem<'c> {
    let Unreadable { name, cause, named_by } = file;
    let Some(entry) = named_by else {
        return Problem::about_file(
            Severity::Error,
            "unreadable",
            name,
            format!("this policy cannot be read: {cause}"),
        );
    };
    let message = format!("`use` names {name}, which cannot be read: {cause}");
    let problem = Problem {
        help: Some("a path starts at this file's folder, or at `~/`".to_owned()),
        ..Problem::about_file(Severity::Error, "unreadable", &entry.file, message)
    };
    match compiled.units.iter().find(|unit| unit.source.name == entry.file) {
        Some(unit) => problem.placed(unit, entry.span.start),
        None => problem,
    }
}

fn diagnosed<'c>(diagnostic: &'c Diagnostic, compiled: &Compiled) -> Problem<'c> {
    let problem = Problem {
        help: diagnostic.help.clone(),
        diagnostic: Some(diagnostic),
        ..Problem::about_file(diagnostic.severity, diagnostic.code, "", diagnostic.message.clone())
    };
    match diagnostic.labels.first().and_then(|label| Some((compiled.units.get(label.file)?, label.span.start))) {
        Some((unit, offset)) => problem.placed(unit, offset),
        None => problem,
    }
}
