//! Claude Code's task list.
