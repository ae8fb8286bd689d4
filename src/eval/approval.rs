//! Whether approving hooks cover the whole of a call. One uncovered shell call or redirect leaves the dialog in place.

use std::collections::BTreeSet;

use super::files::File;
use super::hooks::Match;
use super::view::View;
use crate::graph::{Approves, Hook};
use crate::shell::Access;

#[derive(Default)]
pub struct Coverage {
    everything: bool,
    calls: BTreeSet<usize>,
    /// By their call and their position in it.
    files: BTreeSet<(Option<usize>, usize)>,
}

impl Coverage {
    pub fn add(&mut self, hook: &Hook, view: &View, matches: &[Match]) {
        let by_file = hook.grain.reads || hook.grain.writes;
        let is_judged = |file: &File| if file.access == Access::Read { hook.grain.reads } else { hook.grain.writes };
        let matched: BTreeSet<*const File> =
            matches.iter().filter_map(|found| found.scope().file.map(std::ptr::from_ref)).collect();
        let is_matched = |file: &File| file.is_known() && matched.contains(&std::ptr::from_ref(file));
        for call in matches.iter().map(|found| found.scope().call).collect::<BTreeSet<_>>() {
            let files = view.files(call);
            match call {
                // `runs = "ls"` says nothing about what another tool does with a `command` field.
                Some(_) if !view.is_shell() => continue,
                // A regex that fits how a line starts says nothing about what follows.
                Some(_) if hook.approves == Approves::LoneCall && view.line().calls.len() > 1 => {}
                // A file's glob alone does not vouch for the program that opens it.
                Some(_) if by_file && hook.approves != Approves::NamedCalls => {}
                Some(call) if files.iter().filter(|file| is_judged(file) && !file.redirect).all(is_matched) => {
                    _ = self.calls.insert(call)
                }
                Some(_) => {}
                None if view.is_shell() && hook.approves == Approves::LoneCall => {
                    self.calls.extend((view.line().calls.len() == 1).then_some(0))
                }
                None if !by_file || files.is_empty() => self.everything = true,
                None => {}
            }
            self.files.extend(
                files.iter().enumerate().filter(|(_, file)| is_matched(file)).map(|(position, _)| (call, position)),
            );
        }
    }

    pub fn is_whole(&self, view: &View) -> bool {
        if self.everything || self.calls.is_empty() && self.files.is_empty() {
            return self.everything;
        }
        let covered = |call: Option<usize>| {
            let mut files = view.files(call).iter().enumerate();
            files.all(|(position, file)| call.is_some() && !file.redirect || self.files.contains(&(call, position)))
        };
        let line = view.line();
        let mut calls = line.calls.iter().enumerate();
        line.unparsed.is_none()
            && covered(None)
            && calls.all(|(at, call)| call.is_plain() && self.calls.contains(&at) && covered(Some(at)))
    }
}
