//! Where Copilot keeps its hooks.
