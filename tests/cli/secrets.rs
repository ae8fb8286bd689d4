//! Masking secrets.
