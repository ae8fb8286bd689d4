//! Whether approving hooks cover the whole of a call. One uncovered shell call or redirect leaves the dialog in place.

use std::collections::BTreeSet;

use super::files::File;
use super::hooks::Match;
use super::view::View;
use crate::graph::{Approves, Edge, Graph, Hook, Node};
use crate::shell::Access;

#[derive(Default)]
pub struct Coverage {
    everything: bool,
    calls: BTreeSet<usize>,
    files: BTreeSet<FileAt>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FileAt {
    /// `None` for the tool's own files.
    call: Option<usize>,
    position: usize,
}

impl Coverage {
    pub fn add<'a>(&mut self, hook: &'a Hook, view: &'a View<'a>, matches: &[Match]) {
        let approval = Approval::new(hook, view, matches);
        for call in matches.iter().map(|found| found.scope().call).collect::<BTreeSet<_>>() {
            match call {
                // `runs = "ls"` says nothing about what another tool does with a `command` field.
                Some(_) if !view.is_shell() => continue,
                Some(call) => {
                    if approval.covers_call(call) {
                        self.calls.insert(call);
                    }
                }
                None if view.is_shell() && hook.approves == Approves::LoneCall => {
                    if approval.is_line_one_call() {
                        self.calls.insert(0);
                    }
                }
                None => self.everything |= !approval.goes_by_file() || view.files(None).is_empty(),
            }
            let covered = view.files(call).iter().enumerate().filter(|(_, file)| approval.covers_file(file));
            self.files.extend(covered.map(|(position, _)| FileAt { call, position }));
        }
    }

    pub fn is_whole(&self, view: &View) -> bool {
        if self.everything {
            return true;
        }
        if self.calls.is_empty() && self.files.is_empty() {
            return false;
        }
        let covered = |call: Option<usize>| {
            let mut files = view.files(call).iter().enumerate();
            files.all(|(position, file)| {
                // Approving a call approves its operands, but not where the shell sends its output.
                let is_operand = call.is_some() && !file.redirect;
                is_operand || self.files.contains(&FileAt { call, position })
            })
        };
        let line = view.line();
        line.unparsed.is_none()
            && covered(None)
            && line.own_calls().all(|(at, call)| call.is_plain() && self.calls.contains(&at) && covered(Some(at)))
    }
}

/// What one approving hook matched.
struct Approval<'a> {
    hook: &'a Hook,
    view: &'a View<'a>,
    files: BTreeSet<*const File>,
}

impl<'a> Approval<'a> {
    fn new(hook: &'a Hook, view: &'a View<'a>, matches: &[Match]) -> Self {
        let files = matches.iter().filter_map(|found| found.scope().file.map(std::ptr::from_ref)).collect();
        Self { hook, view, files }
    }

    fn goes_by_file(&self) -> bool {
        self.hook.grain.reads || self.hook.grain.writes
    }

    fn is_line_one_call(&self) -> bool {
        self.view.line().own_calls().count() == 1
    }

    /// For a shell call that the hook matched.
    fn covers_call(&self, call: usize) -> bool {
        let grain = self.hook.grain;
        let is_judged = |file: &&File| if file.access == Access::Read { grain.reads } else { grain.writes };
        let mut operands = self.view.files(Some(call)).iter().filter(|file| !file.redirect).filter(is_judged);
        // A regex that fits how a line starts says nothing about what follows.
        let leaves_calls_unseen = self.hook.approves == Approves::LoneCall && !self.is_line_one_call();
        // A file's glob alone does not vouch for the program that opens it.
        let leaves_program_unnamed = self.goes_by_file() && self.hook.approves != Approves::NamedCalls;
        !leaves_calls_unseen && !leaves_program_unnamed && operands.all(|file| self.covers_file(file))
    }

    fn covers_file(&self, file: &File) -> bool {
        // Any server can call a tool `read_file`, so a glob vouches for such a tool only beside its name.
        let is_trusted = || !file.declared || names_a_tool(self.view.graph, self.hook.when);
        file.is_known() && self.files.contains(&std::ptr::from_ref(file)) && is_trusted()
    }
}

/// Whether the condition holds only for tools that it names.
fn names_a_tool(graph: &Graph, edge: Edge) -> bool {
    match graph.node(edge) {
        Ok(Node::All(parts)) => parts.iter().any(|part| names_a_tool(graph, *part)),
        Ok(Node::Any(parts)) => parts.iter().all(|part| names_a_tool(graph, *part)),
        Ok(Node::Named(_, inner)) => names_a_tool(graph, *inner),
        Ok(Node::Tool(_)) => true,
        _ => false,
    }
}
