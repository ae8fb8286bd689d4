//! Where Codex keeps its hooks.
