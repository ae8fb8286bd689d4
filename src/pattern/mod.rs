//! Matching text and paths.

pub mod clause;
pub mod expand;
pub mod glob;
pub mod inflection;
pub mod matcher;
pub mod path;
pub mod regex;
pub mod words;
