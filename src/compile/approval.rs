//! How much of a shell line a hook's conditions vouch for.

use super::needs::Need;
use super::nodes::{Lowered, Nodes};
use crate::graph::{Approves, Edge, Node};
use crate::value::pointer::{self, Mount, Pointer};

impl Nodes {
    pub fn approves(&self, when: &Lowered) -> Approves {
        if !when.needs.has(&Need::Call) {
            let fits_text = self.fits_text(when.edge, true) || self.fits_text(when.edge, false);
            return if fits_text { Approves::LoneCall } else { Approves::Anything };
        }
        // A pattern picks the line, and the calls are looked at only to rule some out.
        if self.fits_text(when.edge, true) && !self.names_call(when.edge) {
            return Approves::LoneCall;
        }
        Approves::NamedCalls
    }

    /// Whether some part asks that a pattern fit the tool's input or, unless `wanted`, that it not fit.
    fn fits_text(&self, edge: Edge, wanted: bool) -> bool {
        match self.get(edge) {
            Some(Node::All(parts) | Node::Any(parts)) => parts.iter().any(|part| self.fits_text(*part, wanted)),
            Some(Node::Named(_, inner)) => self.fits_text(*inner, wanted),
            Some(Node::Not(inner)) => self.fits_text(*inner, !wanted),
            Some(Node::Field(pointer, tests)) if wanted && pointer.as_str().starts_with("/tool_input") => {
                tests.iter().any(|test| test.matches.is_some() || test.glob.is_some())
            }
            _ => false,
        }
    }

    /// Whether it holds only for a call that it describes.
    fn names_call(&self, edge: Edge) -> bool {
        match self.get(edge) {
            Some(Node::All(parts)) => parts.iter().any(|part| self.names_call(*part)),
            Some(Node::Any(parts)) => parts.iter().all(|part| self.names_call(*part)),
            Some(Node::Named(_, inner)) => self.names_call(*inner),
            Some(Node::Runs(_)) => true,
            Some(Node::Field(pointer, tests)) => is_wording(pointer) && tests.iter().all(|test| test.exists.is_none()),
            Some(Node::SomeItem(pointer, _)) => is_wording(pointer),
            _ => false,
        }
    }
}

/// Whether it reads the call's own words. Such facts as `/call/literal` hold for harmless and harmful calls alike.
fn is_wording(pointer: &Pointer) -> bool {
    let (field, _) = pointer::split(pointer::split(pointer.as_str()).1);
    pointer.mount() == Some(Mount::Call) && ["text", "program", "words", "args", "line"].contains(&field)
}
