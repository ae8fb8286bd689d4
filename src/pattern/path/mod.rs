//! The path rule: gitignore-style globs over absolute paths, with no look at the disk.

mod entry;
mod globs;
mod roots;
#[cfg(test)]
mod tests;
mod text;

pub use entry::Below;
pub use globs::PathGlobs;
pub use roots::{Roots, relative};
pub use text::{absolute, fold_dots, normalize};
