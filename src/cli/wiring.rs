//! The hook lines in Claude Code's settings files.
