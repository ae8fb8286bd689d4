//! Policy text to a rule graph: validate against the schema, resolve names, lower, and report every mistake at once.

mod approval;
mod building;
mod cases;
mod catalog;
mod compiler;
mod conditions;
mod diagnostic;
mod effects;
mod evidence;
mod hooks;
mod kinds;
mod lookups;
mod lower;
mod needs;
mod nodes;
mod offers;
mod overrides;
mod runs;
mod settings;
mod units;
mod units_file;
mod validate;
mod values;
mod violations;
mod wording;
mod words;

use compiler::Compiler;
use diagnostic::Report;
pub use diagnostic::{Diagnostic, Label, Severity, nearest};
pub use units::*;
pub use units_file::*;

pub struct Compiled {
    /// The given sources, in their order, and then the embedded ones.
    pub units: Vec<Unit>,
    pub diagnostics: Vec<Diagnostic>,
    /// The bytes for [`crate::graph::Graph::open`], unless there is an error.
    pub graph: Option<Vec<u8>>,
}

pub fn compile(sources: Vec<Source>, library: Library) -> Compiled {
    let mut report = Report::default();
    let units = units::gather(sources, library, &mut report);
    let (graph, report) = Compiler::new(&units, report).lower();
    let diagnostics = report.finish(&units);
    let sound = diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error);
    Compiled { graph: graph.filter(|_| sound), units, diagnostics }
}
