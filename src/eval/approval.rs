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
    pub fn add(&mut self, hook: &Hook, view: &View, matches: &[Match]) {
        let by_file = hook.grain.reads || hook.grain.writes;
        let is_judged = |file: &File| if file.access == Access::Read { hook.grain.reads } else { hook.grain.writes };
        let matched: BTreeSet<*const File> =
            matches.iter().filter_map(|found| found.scope().file.map(std::ptr::from_ref)).collect();
        // Any server can call a tool `read_file`, so a glob vouches for such a tool only beside its name.
        let trusts = |file: &File| !file.declared || names_a_tool(view.graph, hook.when);
        let is_matched = |file: &File| file.is_known() && matched.contains(&std::ptr::from_ref(file)) && trusts(file);
        let is_lone = view.line().own_calls().count() == 1;
        for call in matches.iter().map(|found| found.scope().call).collect::<BTreeSet<_>>() {
            let files = view.files(call);
            // Whatever is said of the call, its matched files are covered below, except after `continue`.
            match call {
                // `runs = "ls"` says nothing about what another tool does with a `command` field.
                Some(_) if !view.is_shell() => continue,
                // A regex that fits how a line starts says nothing about what follows.
                Some(_) if hook.approves == Approves::LoneCall && !is_lone => {}
                // A file's glob alone does not vouch for the program that opens it.
                Some(_) if by_file && hook.approves != Approves::NamedCalls => {}
                Some(call) if files.iter().filter(|file| is_judged(file) && !file.redirect).all(is_matched) => {
                    self.calls.insert(call);
                }
                Some(_) => {}
                None if view.is_shell() && hook.approves == Approves::LoneCall && !is_lone => {}
                None if view.is_shell() && hook.approves == Approves::LoneCall => {
                    self.calls.insert(0);
                }
                None if !by_file || files.is_empty() => self.everything = true,
                None => {}
            }
            let covered = files.iter().enumerate().filter(|(_, file)| is_matched(file));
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
                call.is_some() && !file.redirect || self.files.contains(&FileAt { call, position })
            })
        };
        let line = view.line();
        line.unparsed.is_none()
            && covered(None)
            && line.own_calls().all(|(at, call)| call.is_plain() && self.calls.contains(&at) && covered(Some(at)))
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
