//! The command line: one file for each command.

mod check;
mod diagnostics;
mod doctor;
mod explain;
mod init;
mod log;
pub mod output;
mod packs;
mod replay;
mod run;
mod test;
mod ticket;
mod trace;
mod wired;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::hook;

#[derive(Parser)]
#[command(name = "capt-hook", version, about)]
#[command(
    after_help = "Examples:\n  capt-hook init\n  capt-hook explain --command 'git reset --hard'\n  capt-hook log"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Doctor(doctor::Args),
    Check(check::Args),
    Test(test::Args),
    Packs(packs::Args),
    Explain(explain::Args),
    Replay(replay::Args),
    Log(log::Args),
    Ticket(ticket::Args),
    Run(run::Args),
    /// Print the JSON Schema of a policy file
    #[command(after_help = "Example:\n  capt-hook schema > policies/policy.schema.json")]
    Schema,
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  capt-hook completions zsh > ~/.zfunc/_capt-hook")]
    Completions {
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    hook::run_if_hook();
    let outcome = match Cli::parse().command {
        Command::Init(args) => init::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Ticket(args) => ticket::run(args),
        Command::Log(args) => log::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Check(args) => check::run(args),
        Command::Test(args) => test::run(args),
        Command::Packs(args) => packs::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Run(args) => run::run(args),
        Command::Schema => output::print(crate::syntax::schema::TEXT).map(|()| ExitCode::SUCCESS),
        Command::Completions { shell } => completions(shell),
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

fn completions(shell: clap_complete::Shell) -> miette::Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "capt-hook", &mut script);
    output::print(&String::from_utf8_lossy(&script)).map(|()| ExitCode::SUCCESS)
}
