//! `capt-hook ticket`.
