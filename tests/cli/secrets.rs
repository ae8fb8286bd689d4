//! The masker, and the `redact` effect.

mod env_files;
mod masking;
mod redact;
