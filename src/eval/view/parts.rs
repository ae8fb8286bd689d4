//! The parts of a tool call, each worked out once.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use serde_json::Value;

use crate::eval::disk::PathKind;
use crate::eval::evaluator::Evaluator;
use crate::eval::files::{self, File};
use crate::eval::finding::Finding;
use crate::eval::sources::Sources;
use crate::event::Event;
use crate::event::tool::ToolInput;
use crate::graph::{Graph, Node};
use crate::history::PastCall;
use crate::pattern::path::PathGlobs;
use crate::shell::{self, Line, Start};

pub struct View<'v> {
    pub event: Cow<'v, Event>,
    /// Set when this is an earlier call.
    pub past: Option<&'v PastCall>,
    pub graph: &'v Graph<'v>,
    sources: &'v dyn Sources,
    line: OnceCell<Line>,
    /// One for each call of the line.
    parts: OnceCell<Vec<CallParts>>,
    tool_files: OnceCell<Vec<File>>,
    resolved: RefCell<HashMap<String, String>>,
    /// By the address of the globs in the graph.
    behind_links: RefCell<HashMap<*const PathGlobs, Option<Rc<PathGlobs>>>>,
    pub(super) about_calls: RefCell<HashMap<CallQuestion, Finding>>,
}

/// A condition on one call, in one reading.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct CallQuestion {
    pub node: *const Node,
    pub call: usize,
    pub opens_the_way: bool,
}

#[derive(Default)]
struct CallParts {
    json: OnceCell<Option<Value>>,
    files: OnceCell<Vec<File>>,
}

impl<'v> View<'v> {
    pub fn of(evaluator: &'v Evaluator<'_>, event: Cow<'v, Event>, past: Option<&'v PastCall>) -> Self {
        Self {
            event,
            past,
            graph: evaluator.graph,
            sources: evaluator.sources,
            line: OnceCell::new(),
            parts: OnceCell::new(),
            tool_files: OnceCell::new(),
            resolved: RefCell::default(),
            behind_links: RefCell::default(),
            about_calls: RefCell::default(),
        }
    }

    pub fn cwd(&self) -> &str {
        self.event.cwd_or(self.sources.project())
    }

    pub fn is_shell(&self) -> bool {
        matches!(self.event.input(), ToolInput::Shell { .. })
    }

    pub fn line(&self) -> &Line {
        self.line.get_or_init(|| {
            let variable = |name: &str| self.sources.variable(name);
            // Today's disk does not tell whether an earlier call's `cd` failed.
            let is_folder = |path: &str| self.past.is_some() || self.sources.disk().kind(path) == PathKind::Folder;
            let start = Start { cwd: self.cwd(), home: self.sources.home(), background: false, variable: &variable };
            match self.event.input() {
                ToolInput::Shell { command, background } => {
                    shell::read_on_disk(command, &Start { background, ..start }, &self.graph.catalog, &is_folder)
                }
                ToolInput::Other(input) => shell::read_tool_input(input, &start, &self.graph.catalog, &is_folder),
                _ => Line::default(),
            }
        })
    }

    /// What to look up in the index: each call's program and its family, with their operands. `None` is a program or an
    /// operand that is not known.
    pub fn call_keys(&self) -> BTreeMap<Option<String>, BTreeSet<Option<&str>>> {
        let mut keys: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for call in &self.line().calls {
            keys.entry(call.program.clone()).or_default().extend(call.args());
            if let Some(family) = call.program.as_deref().and_then(shell::program_family) {
                keys.entry(Some(family)).or_default().extend(call.args());
            }
        }
        keys
    }

    fn parts(&self, call: usize) -> Option<&CallParts> {
        self.parts.get_or_init(|| self.line().calls.iter().map(|_| CallParts::default()).collect()).get(call)
    }

    pub fn call_json(&self, call: usize) -> Option<&Value> {
        self.parts(call)?.json.get_or_init(|| self.line().document(call)).as_ref()
    }

    /// A shell call's files, or the tool's own for `None`.
    pub fn files(&self, call: Option<usize>) -> &[File] {
        let Some(position) = call else {
            return self
                .tool_files
                .get_or_init(|| files::of_tool(&self.event, self.cwd(), &self.graph.catalog, self.sources));
        };
        match (self.line().calls.get(position), self.parts(position)) {
            (Some(call), Some(parts)) => parts.files.get_or_init(|| files::of_call(call, self.sources.disk())),
            _ => &[],
        }
    }

    pub fn all_files(&self) -> impl Iterator<Item = &File> {
        let calls = (0..self.line().calls.len()).flat_map(|call| self.files(Some(call)));
        self.files(None).iter().chain(calls)
    }

    /// For the folders that globs start from, which are the same for every file.
    pub fn resolve(&self, folder: &str) -> String {
        let mut resolved = self.resolved.borrow_mut();
        resolved.entry(folder.to_owned()).or_insert_with(|| self.sources.disk().resolve(folder)).clone()
    }

    /// The globs as they read once links are followed, if that differs.
    pub fn behind_links(&self, globs: &PathGlobs) -> Option<Rc<PathGlobs>> {
        let mut known = self.behind_links.borrow_mut();
        let moved = known.entry(globs).or_insert_with(|| match globs.behind_links(&|folder| self.resolve(folder)) {
            Cow::Owned(moved) => Some(Rc::new(moved)),
            Cow::Borrowed(_) => None,
        });
        moved.clone()
    }
}
