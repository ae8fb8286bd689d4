//! The command line: one file for each command.

mod doctor;
mod init;
mod log;
pub mod output;
mod ticket;
mod wiring;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(name = "capt-hook", version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Doctor(doctor::Args),
    Ticket(ticket::Args),
    Log(log::Args),
}

pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Init(args) => init::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Ticket(args) => ticket::run(args),
        Command::Log(args) => log::run(args),
    };
    outcome.unwrap_or_else(|report| {
        // A plain error stays on one line, where other programs can read it.
        let _ = if report.labels().is_some() || report.related().is_some() || report.help().is_some() {
            writeln!(std::io::stderr(), "{report:?}")
        } else {
            writeln!(std::io::stderr(), "Error: {}", crate::value::text::printable(&format!("{report:#}")))
        };
        ExitCode::FAILURE
    })
}
