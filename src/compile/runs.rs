//! Lowering `runs`.

use super::Compiler;
use super::diagnostic::At;
use super::needs::{Need, Needs};
use super::nodes::{Cost, Lowered};
use crate::graph::Node;
use crate::shell;
use crate::syntax::runs::Runs;

impl Compiler<'_> {
    pub(super) fn runs(&mut self, runs: &Runs, at: &At) -> Lowered {
        let Runs { command, flags, without, args, fed_by } = runs;
        match shell::Runs::new(command.to_vec(), flags.to_vec(), without.to_vec(), args.to_vec(), fed_by.to_vec()) {
            Ok(runs) => self.leaf(Node::Runs(runs), Cost::Shell, Needs::of(Need::Call, at), at),
            Err(reason) => {
                self.report.error("bad_command", reason, at, "cannot match a call");
                self.placeholder(at)
            }
        }
    }
}
