//! `capt-hook log`.

mod summary;

use std::process::ExitCode;
use std::time::Duration;

use chrono::Utc;
use miette::Report;

use super::output;

use crate::store::log::{self, Entry};
use crate::store::state_dir;
use crate::ticket::act::Act;
use crate::value::duration;
use crate::value::text::clip;

const EXAMPLES: &str = "\
Examples:
  capt-hook log
  capt-hook log --decision block --since 2h
  capt-hook log --summary --since 7d
  capt-hook log --hook slack_replies -n 100 --json";

/// Show the decisions that were not silence, newest last
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Only this decision; repeat for several
    #[arg(long, value_parser = Act::ALL.map(Act::word))]
    decision: Vec<String>,
    /// Only decisions that this hook took part in
    #[arg(long, value_name = "NAME")]
    hook: Option<String>,
    /// Only sessions whose id starts with this
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Only the last stretch of time, such as 30m or 2d
    #[arg(long, value_name = "DURATION", value_parser = duration::parse)]
    since: Option<Duration>,
    /// Show the newest COUNT decisions; 0 shows all
    #[arg(short = 'n', long, value_name = "COUNT", default_value_t = 20)]
    limit: usize,
    /// Count decisions by hook, and how often each block was then confirmed or lifted
    #[arg(long, conflicts_with_all = ["limit", "decision"])]
    summary: bool,
    /// Print one JSON object for each decision or row, with every field
    #[arg(long)]
    json: bool,
}

impl Args {
    fn selects(&self, entry: &Entry) -> bool {
        let age = (Utc::now() - entry.at).to_std().unwrap_or_default();
        (self.decision.is_empty() || self.decision.contains(&entry.decision))
            && self.hook.as_ref().is_none_or(|hook| entry.hooks.contains(hook) || entry.acts.contains_key(hook))
            && self.session.as_ref().is_none_or(|session| entry.session.starts_with(session))
            && self.since.is_none_or(|since| age <= since)
    }
}

pub fn run(args: Args) -> miette::Result<ExitCode> {
    let mut entries = state_dir().and_then(|state| log::read(&state)).map_err(Report::msg)?;
    entries.retain(|entry| args.selects(entry));
    if args.summary {
        let mut rows = summary::rows(&entries);
        rows.retain(|row| args.hook.as_ref().is_none_or(|hook| row.hook == *hook));
        return summary::print(&rows, args.json).map(|()| ExitCode::SUCCESS);
    }
    if args.limit > 0 {
        entries.drain(..entries.len().saturating_sub(args.limit));
    }
    if args.json {
        for entry in &entries {
            output::line(&output::json(entry)?)?;
        }
    } else if entries.is_empty() {
        output::note("No decisions to show.");
    } else {
        let heading = ["ID", "TIME", "DECISION", "HOOKS", "ON", "SUBJECT", "MESSAGE"].map(String::from);
        let rows: Vec<_> = std::iter::once(heading).chain(entries.into_iter().map(row)).collect();
        output::print(&output::table(&rows))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn row(entry: Entry) -> [String; 7] {
    let decision = entry.shown_decision();
    [
        entry.id,
        output::local_time(entry.at),
        decision,
        entry.hooks.join(","),
        entry.tool.unwrap_or(entry.event),
        clip(&entry.subject, 47).into_owned(),
        clip(&entry.message, 80).into_owned(),
    ]
}
