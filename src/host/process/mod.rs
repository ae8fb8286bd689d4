//! Running processes.
