//! Where OpenCode keeps its hooks.
