//! Naming and spelling values: pointers, templates, durations and JSON.

pub mod json;
pub mod text;
