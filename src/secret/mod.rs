//! Finding secrets in text and hiding them, with no regex to compile.
//!
//! A secret is known by its shape, by what announces it, or from an env file. [`mask`] uses the first two, for text that
//! is stored or sent away. A [`Redactor`] uses the first and the last, for output that the agent goes on to work with,
//! in which `token = next()` is only code.

mod announced;
pub mod env_file;
mod found;
mod masking;
mod names;
mod programs;
mod redactor;
mod shapes;
mod values;

pub use found::Named;
pub use masking::{mask, mask_prose, mask_prose_value, mask_value};
pub use redactor::{REDACTED, Redactor};
