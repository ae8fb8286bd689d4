//! One tool call, or any other event, cut into its shell calls and files on first use.

mod parts;
mod subjects;

pub use parts::View;
