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
        let Runs { command, flags, without, args, fed_by, code_from, remote } = runs;
        match shell::Runs::new(shell::WrittenRuns { command, flags, without, args, fed_by, code_from, remote: *remote })
        {
            Ok(runs) => {
                let mut needs = Needs::of(Need::Call, at);
                if *remote {
                    needs.add(Need::Remote, at);
                }
                self.leaf(Node::Runs(runs), Cost::Shell, needs, at)
            }
            Err(reason) => {
                self.report.error("bad_command", reason, at, "cannot match a call");
                self.placeholder(at)
            }
        }
    }
}
