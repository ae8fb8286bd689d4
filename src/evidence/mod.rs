//! Transcript lines to words, answers and touches; consent.
