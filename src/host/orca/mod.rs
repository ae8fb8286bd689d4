//! Orca terminals, dispatches and runs.
