//! Putting nodes together, within the bounds on depth and size.

use super::compiler::Compiler;
use super::diagnostic::At;
use super::needs::Needs;
use super::nodes::{Cost, DEEPEST, LARGEST, Lowered};
use crate::graph::{Edge, Node};

impl Compiler<'_> {
    pub(super) fn leaf(&mut self, node: Node, cost: Cost, needs: Needs, at: &At) -> Lowered {
        self.parent(node, cost, needs, &[], at)
    }

    /// `needs` must already hold whatever the children's needs become.
    pub(super) fn parent(&mut self, node: Node, cost: Cost, needs: Needs, children: &[Lowered], at: &At) -> Lowered {
        let depth = 1 + children.iter().map(|child| child.depth).max().unwrap_or(0);
        let size = 1 + children.iter().map(|child| child.size).sum::<usize>();
        if depth > DEEPEST || size > LARGEST {
            return self.too_complex(at);
        }
        let cost = children.iter().map(|child| child.cost).fold(cost, Cost::max);
        Lowered { edge: Edge { node: self.nodes.intern(node), origin: self.origin(at) }, needs, cost, depth, size }
    }

    pub(super) fn too_complex(&mut self, at: &At) -> Lowered {
        let message = format!("with its names written out, this condition passes {DEEPEST} levels or {LARGEST} parts");
        self.report.error("too_complex", message, at, "too complex").on_key();
        self.placeholder(at)
    }

    /// Stands in for a condition whose mistake has been reported.
    pub(super) fn placeholder(&mut self, at: &At) -> Lowered {
        self.leaf(Node::Any(Vec::new()), Cost::Payload, Needs::default(), at)
    }

    pub(super) fn all(&mut self, mut parts: Vec<Lowered>, at: &At) -> Lowered {
        parts.sort_by_key(|part| part.cost);
        self.join(Node::All, parts, at)
    }

    pub(super) fn any(&mut self, parts: Vec<Lowered>, at: &At) -> Lowered {
        self.join(Node::Any, parts, at)
    }

    pub(super) fn wrap(&mut self, node: impl FnOnce(Edge) -> Node, inner: Lowered, at: &At) -> Lowered {
        self.parent(node(inner.edge), Cost::Payload, inner.needs.clone(), &[inner], at)
    }

    fn join(&mut self, node: fn(Vec<Edge>) -> Node, parts: Vec<Lowered>, at: &At) -> Lowered {
        if let [only] = parts.as_slice() {
            return only.clone();
        }
        let mut needs = Needs::default();
        for part in &parts {
            needs.merge(&part.needs);
        }
        self.parent(node(parts.iter().map(|part| part.edge).collect()), Cost::Payload, needs, &parts, at)
    }
}
