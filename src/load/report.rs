//! Everything wrong with a set of policies, in one list: files that cannot be read, and the compiler's diagnostics.

use serde::Serialize;

use super::Listing;
use crate::compile::{Compiled, Diagnostic, Severity};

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
    let unreadable = listing.unreadable.iter().map(|file| {
        Problem::about_file(
            Severity::Error,
            "unreadable",
            &file.name,
            format!("this policy cannot be read: {}", file.cause),
        )
    });
    let diagnosed = compiled.diagnostics.iter().map(|diagnostic| {
        let mut problem = Problem::about_file(diagnostic.severity, diagnostic.code, "", diagnostic.message.clone());
        if let Some((label, unit)) =
            diagnostic.labels.first().and_then(|label| Some((label, compiled.units.get(label.file)?)))
        {
            let before = unit.source.text.get(..label.span.start).unwrap_or_default();
            problem.file.clone_from(&unit.source.name);
            problem.line = Some(unit.line_at(label.span.start));
            problem.column = before.rsplit('\n').next().map(|start| start.chars().count() + 1);
        }
        Problem { help: diagnostic.help.clone(), diagnostic: Some(diagnostic), ..problem }
    });
    unreadable.chain(diagnosed).collect()
}
