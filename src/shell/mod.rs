//! A command line to its calls.
