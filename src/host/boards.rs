//! Answers on cc-present boards.
