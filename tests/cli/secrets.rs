//! The masker, and the `redact` effect.

mod masking;
mod redact;
