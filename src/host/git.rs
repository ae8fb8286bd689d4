//! Facts about a git work tree.
