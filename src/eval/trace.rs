//! The reasons behind a decision, as a tree laid out flat.

use std::cell::{Cell, RefCell};

use serde::Serialize;

use crate::graph::{Node, Origin};

#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    pub depth: usize,
    pub origin: Option<Origin>,
    pub text: String,
    /// `None` for a note, such as a value that was read.
    pub mark: Option<Mark>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Holds,
    Nothing,
    Undecided,
}

pub struct Trace {
    enabled: Cell<bool>,
    steps: RefCell<Vec<Step>>,
    depth: Cell<usize>,
}

impl Trace {
    pub fn new(enabled: bool) -> Self {
        Self { enabled: Cell::new(enabled), steps: RefCell::default(), depth: Cell::new(0) }
    }

    pub fn take(&self) -> Vec<Step> {
        self.steps.take()
    }

    pub fn note(&self, text: impl FnOnce() -> String) {
        if self.enabled.get() {
            self.steps.borrow_mut().push(Step { depth: self.depth.get(), origin: None, text: text(), mark: None });
        }
    }

    /// Records `work` as one step, with whatever it records as that step's children.
    pub fn step<T>(
        &self,
        origin: Option<Origin>,
        text: impl FnOnce() -> String,
        work: impl FnOnce() -> T,
        mark: impl FnOnce(&T) -> Mark,
    ) -> T {
        if !self.enabled.get() {
            return work();
        }
        let (index, depth) = (self.steps.borrow().len(), self.depth.get());
        self.steps.borrow_mut().push(Step { depth, origin, text: text(), mark: None });
        self.depth.set(depth + 1);
        let result = work();
        self.depth.set(depth);
        if let Some(step) = self.steps.borrow_mut().get_mut(index) {
            step.mark = Some(mark(&result));
        }
        result
    }

    /// For work that is repeated over a whole history.
    pub fn muted<T>(&self, work: impl FnOnce() -> T) -> T {
        let was = self.enabled.replace(false);
        let result = work();
        self.enabled.set(was);
        result
    }
}

/// The key that the author wrote.
pub fn describe(node: &Node) -> String {
    let globs =
        |globs: &[crate::pattern::glob::Glob]| globs.iter().map(|glob| glob.as_str()).collect::<Vec<_>>().join(", ");
    match node {
        Node::All(_) => "all".into(),
        Node::Any(_) => "any".into(),
        Node::Not(_) => "not".into(),
        Node::Named(name, _) => format!("is {name}"),
        Node::SomeItem(list, _) => format!("some of {list}"),
        Node::Tool(names) => format!("tool {}", globs(names)),
        Node::Agent(names) => format!("agent {}", globs(names)),
        Node::Subagent(wanted) => format!("subagent = {wanted}"),
        Node::SkipPermissions(wanted) => format!("skip_permissions = {wanted}"),
        Node::Waiting(wanted) => format!("waiting = {wanted}"),
        Node::Field(pointer, _) => format!("field {pointer}"),
        Node::Runs(_) => "runs".into(),
        Node::Reads(_) => "reads".into(),
        Node::Writes(_) => "writes".into(),
        Node::Content(_) => "content".into(),
        Node::Touched(_) => "an earlier call".into(),
        Node::Said(_) => "user_said".into(),
        Node::Answered(_) => "user_answered".into(),
        Node::Ruled(_) => "user_ruled".into(),
        Node::Evidence(lookup) => format!("evidence from {lookup}"),
        Node::Decide(_) => "decide".into(),
    }
}
