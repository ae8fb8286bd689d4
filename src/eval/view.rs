//! One tool call, or any other event, cut into its shell calls and files on first use.

use std::borrow::Cow;
use std::cell::OnceCell;

use serde_json::Value;

use super::files::{self, File};
use super::scope::Scope;
use super::{Evaluator, Sources};
use crate::event::Event;
use crate::event::tool::ToolInput;
use crate::graph::Grain;
use crate::history::PastCall;
use crate::shell::{self, Access, Line, Programs, Start};

pub struct View<'v> {
    pub event: Cow<'v, Event>,
    /// Set when this is an earlier call.
    pub touch: Option<&'v PastCall>,
    sources: &'v dyn Sources,
    programs: &'v dyn Programs,
    line: OnceCell<Line>,
    /// One for each call of the line.
    parts: OnceCell<Vec<CallParts>>,
    tool_files: OnceCell<Vec<File>>,
}

#[derive(Default)]
struct CallParts {
    json: OnceCell<Value>,
    files: OnceCell<Vec<File>>,
}

impl<'v> View<'v> {
    pub fn of(evaluator: &'v Evaluator<'_>, event: Cow<'v, Event>, touch: Option<&'v PastCall>) -> Self {
        let (sources, programs) = (evaluator.sources, &evaluator.graph.catalog);
        Self {
            event,
            touch,
            sources,
            programs,
            line: OnceCell::new(),
            parts: OnceCell::new(),
            tool_files: OnceCell::new(),
        }
    }

    pub fn cwd(&self) -> &str {
        self.event.cwd().filter(|cwd| cwd.starts_with('/')).unwrap_or(self.sources.project())
    }

    pub fn is_shell(&self) -> bool {
        matches!(self.event.input(), ToolInput::Shell { .. })
    }

    pub fn line(&self) -> &Line {
        self.line.get_or_init(|| {
            let variable = |name: &str| self.sources.variable(name);
            let start = Start { cwd: self.cwd(), home: self.sources.home(), background: false, variable: &variable };
            match self.event.input() {
                ToolInput::Shell { command, background } => {
                    shell::read(command, &Start { background, ..start }, self.programs)
                }
                ToolInput::Other(input) => shell::read_tool_input(input, &start, self.programs),
                _ => Line::default(),
            }
        })
    }

    fn parts(&self, call: usize) -> Option<(&shell::Call, &CallParts)> {
        let calls = &self.line().calls;
        calls.get(call).zip(self.parts.get_or_init(|| calls.iter().map(|_| CallParts::default()).collect()).get(call))
    }

    pub fn call_json(&self, call: usize) -> Option<&Value> {
        self.parts(call).map(|(call, parts)| parts.json.get_or_init(|| call.to_json()))
    }

    /// A shell call's files, or a file tool's for `None`.
    pub fn files(&self, call: Option<usize>) -> &[File] {
        match call.and_then(|call| self.parts(call)) {
            Some((call, parts)) => parts.files.get_or_init(|| files::of_call(call, self.sources.disk())),
            None => self.tool_files.get_or_init(|| files::of_tool(&self.event.input(), self.cwd(), self.sources)),
        }
    }

    pub fn all_files(&self) -> impl Iterator<Item = &File> {
        std::iter::once(None).chain((0..self.line().calls.len()).map(Some)).flat_map(|call| self.files(call))
    }

    /// Each call, and each file of that call, as finely as the grain asks. There is always at least one.
    pub fn subjects<'s>(&'s self, grain: Grain, base: Scope<'s>) -> Vec<Scope<'s>> {
        let base = Scope { view: self, call: None, file: None, ..base };
        if !grain.calls {
            return vec![base];
        }
        let calls: Vec<Option<usize>> = match self.line().calls.len() {
            0 => vec![None],
            count => (0..count).map(Some).collect(),
        };
        let by_file = grain.reads || grain.writes;
        let wanted = |file: &&File| if file.access == Access::Read { grain.reads } else { grain.writes };
        let mut subjects = Vec::new();
        for call in calls {
            let before = subjects.len();
            if by_file {
                subjects.extend(self.files(call).iter().filter(wanted).map(|file| Scope {
                    call,
                    file: Some(file),
                    ..base
                }));
            }
            if subjects.len() == before {
                // A file tool's one file still says where `/git` is.
                let file = if call.is_none() { self.files(None).first() } else { None };
                subjects.push(Scope { call, file, ..base });
            }
        }
        subjects
    }
}
