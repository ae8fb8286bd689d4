//! Masking a tool's output.
