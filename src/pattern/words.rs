//! Whole names and verbatim text.
