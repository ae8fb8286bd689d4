//! Drawing a policy's problem, for a terminal or for GitHub Actions.

use std::fmt::{self, Display};
use std::io::{IsTerminal, Write};

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, NamedSource, SourceCode};

use crate::compile::{Label, Severity, Unit};
use crate::load::report::Problem;
use crate::value::text::printable;

const WIDTH: usize = 120;

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Drawn {
    message: String,
    severity: miette::Severity,
    code: Option<String>,
    help: Option<String>,
    source_text: Option<NamedSource<String>>,
    labels: Vec<LabeledSpan>,
    /// Labels in other files.
    elsewhere: Vec<Drawn>,
}

impl miette::Diagnostic for Drawn {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        self.code.as_ref().map(|code| Box::new(code) as _)
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(self.severity)
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        self.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.source_text.as_ref().map(|text| text as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        Some(Box::new(self.elsewhere.iter().map(|other| other as _)))
    }
}

impl Drawn {
    fn new(message: &str, severity: miette::Severity, labels: &[&Label], units: &[Unit]) -> Self {
        let source = labels.first().and_then(|label| units.get(label.file)).map(|unit| &unit.source);
        // Byte for byte, so that the spans still fit.
        let defused = |text: &str| {
            let shown = |it: char| {
                if it.is_control() && !matches!(it, '\n' | '\t') { "?".repeat(it.len_utf8()) } else { it.into() }
            };
            text.chars().map(shown).collect::<String>()
        };
        let spans = labels.iter().enumerate().map(|(position, label)| {
            let text = Some(printable(&label.text).into_owned()).filter(|text| !text.is_empty());
            let make = if position == 0 { LabeledSpan::new_primary_with_span } else { LabeledSpan::new_with_span };
            make(text, label.span.clone())
        });
        Self {
            message: printable(message).into_owned(),
            severity,
            code: None,
            help: None,
            source_text: source.map(|source| NamedSource::new(printable(&source.name), defused(&source.text))),
            labels: spans.collect(),
            elsewhere: Vec::new(),
        }
    }
}

fn draw(problem: &Problem, units: &[Unit], theme: GraphicalTheme) -> Result<String, fmt::Error> {
    let severity =
        if problem.severity == Severity::Error { miette::Severity::Error } else { miette::Severity::Warning };
    let labels = problem.diagnostic.map(|diagnostic| diagnostic.labels.as_slice()).unwrap_or_default();
    let (here, elsewhere): (Vec<_>, Vec<_>) =
        labels.iter().partition(|label| labels.first().is_some_and(|first| first.file == label.file));
    let message = match problem.line {
        _ if !here.is_empty() => problem.message.clone(),
        Some(line) => format!("{}:{line}: {}", problem.file, problem.message),
        None => format!("{}: {}", problem.file, problem.message),
    };
    let drawn = Drawn {
        code: Some(format!("capt_hook::{}", problem.code)),
        help: problem.help.as_ref().map(|help| printable(help).into_owned()),
        elsewhere: elsewhere
            .iter()
            .map(|label| Drawn::new("see also", miette::Severity::Advice, &[label], units))
            .collect(),
        ..Drawn::new(&message, severity, &here, units)
    };
    let mut text = String::new();
    GraphicalReportHandler::new_themed(theme).with_width(WIDTH).with_links(false).render_report(&mut text, &drawn)?;
    Ok(text)
}

pub fn print(problem: &Problem, units: &[Unit]) {
    let coloured = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
    let theme = if coloured { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let _ = writeln!(std::io::stderr(), "{}", draw(problem, units, theme).unwrap_or_else(|_| problem.one_line()));
}

/// A workflow command, which GitHub shows beside the line in a pull request.
pub fn annotation(problem: &Problem) -> String {
    let level = match problem.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    };
    let mut properties = format!("file={}", escape(&problem.file).replace(':', "%3A").replace(',', "%2C"));
    if let Some(line) = problem.line {
        properties += &format!(",line={line}");
    }
    if let Some(column) = problem.column {
        properties += &format!(",col={column}");
    }
    let label = problem.diagnostic.and_then(|diagnostic| diagnostic.labels.first()).map(|label| &label.text);
    let parts = [Some(&problem.message), label, problem.help.as_ref()].into_iter().flatten();
    let message: Vec<_> = parts.filter(|part| !part.is_empty()).map(|part| escape(part)).collect();
    format!("::{level} {properties},title={}::{}", problem.code, message.join("%0A"))
}

/// With no line end left in it, a policy's text cannot start a command of its own.
fn escape(text: &str) -> String {
    printable(text).replace('%', "%25")
}
