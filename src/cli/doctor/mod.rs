//! `capt-hook doctor`.

use std::process::ExitCode;

/// Check that the guard is really on
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> miette::Result<ExitCode> {
    Err(miette::miette!("`doctor` is not available yet."))
}
