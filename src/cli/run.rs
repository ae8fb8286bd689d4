//! `capt-hook run`, for its help and completions. A real event is read by [`Arguments::parse`].

use std::path::PathBuf;

use crate::event::Client;
use crate::hook::{self, Arguments};

/// Judge one event from stdin; this is what the coding agent calls
#[derive(clap::Args)]
#[command(after_help = "Example:\n  capt-hook run PreToolUse < event.json")]
pub struct Args {
    /// The event, which lets a gate fail closed when its input cannot be read
    event: Option<String>,
    /// A policy file or folder, in place of the project's `policies/` (repeatable)
    #[arg(long, value_name = "PATH")]
    policies: Vec<PathBuf>,
    /// The coding agent that sends the event
    #[arg(long, value_name = "NAME", default_value = "claude", value_parser = Client::WIRABLE.map(Client::name))]
    client: String,
}

pub fn run(args: Args) -> ! {
    hook::run(&Arguments::new(args.event, args.policies, Client::named(&args.client).unwrap_or_default()))
}
