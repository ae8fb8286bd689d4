//! Our hook lines in the clients' settings: where they stand, how to read them, and how to write them.
//!
//! Each client's `settings` module describes its files as a [`layout::Layout`]. The code here works on any of them.

pub mod clients;
pub mod edit;
pub mod file;
pub mod layout;
pub mod line;
pub mod notice;
pub mod places;
pub mod rewrite;
pub mod survey;
