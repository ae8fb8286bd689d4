//! `capt-hook init`.

use std::process::ExitCode;

/// Write a starter policy and wire Claude Code to run it
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> miette::Result<ExitCode> {
    Err(miette::miette!("`init` is not available yet."))
}
