//! The product inside the real Claude Code client.
