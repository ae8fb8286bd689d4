//! Shell lines and paths that are easy to misread.
