//! `capt-hook ticket`. The JSON of `spend` and `release`, and the exit codes, are those of the Python capt-hook.

use std::process::ExitCode;
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use clap::builder::NonEmptyStringValueParser;
use miette::{Report, miette};
use serde_json::{Value, json};

use super::output::{self, local_time};
use crate::store::manage::{Listing, Refusal, Spending, Use};
use crate::store::{Store, state_dir};
use crate::ticket::canonical::{self, Keys};
use crate::ticket::{Held, Ticket};
use crate::value::duration;

/// List, show, revoke and prune tickets, and record their uses
///
/// Only a policy's rules mint a ticket; no command does.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  capt-hook ticket list\n  capt-hook ticket show 3fa9\n  capt-hook ticket revoke 3fa9"
)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List live tickets, oldest first
    #[command(
        after_help = "Examples:\n  capt-hook ticket list\n  capt-hook ticket list --kind slack.reply --all --json"
    )]
    List {
        /// Only tickets of this kind
        #[arg(long)]
        kind: Option<String>,
        /// Only tickets of the session tree with this root session id
        #[arg(long)]
        tree: Option<String>,
        /// Add expired and revoked tickets
        #[arg(long)]
        all: bool,
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Print a ticket's record and its uses
    #[command(after_help = "Examples:\n  capt-hook ticket show 3fa9\n  capt-hook ticket show 3fa9c2d41b07 --json")]
    Show(One),
    /// Revoke a ticket; what the user said before now cannot mint it again
    #[command(after_help = "Example:\n  capt-hook ticket revoke 3fa9")]
    Revoke(One),
    /// Record a use, for a system that enforces the action itself
    #[command(after_help = SPEND_EXAMPLE)]
    Spend(Spend),
    /// Hand back the use of a call that never took effect
    #[command(after_help = "Example:\n  capt-hook ticket release 3fa9c2d41b07 --call toolu_01")]
    Release {
        /// The ticket's whole id
        id: String,
        /// The call that `spend` was given
        #[arg(long, allow_hyphen_values = true)]
        call: String,
    },
    /// Delete tickets that expired, were revoked or were used up long ago
    #[command(after_help = "Example:\n  capt-hook ticket prune --older-than 30d --dry-run")]
    Prune {
        /// How long ago a ticket must have ended, such as 12h or 30d
        #[arg(long, value_name = "DURATION", value_parser = duration::parse)]
        older_than: Duration,
        /// List what would be deleted, and delete nothing
        #[arg(long)]
        dry_run: bool,
        /// Print those tickets as a JSON array
        #[arg(long)]
        json: bool,
    },
}

#[derive(clap::Args)]
struct One {
    /// The ticket's id, or a start of it that no other ticket shares
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    id: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

const SPEND_EXAMPLE: &str = "\
Example:
  capt-hook ticket spend 3fa9c2d41b07 --place channel=C0123 --place thread=1712345678.000100 \\
    --tree ROOT_SESSION_ID --session SESSION_ID --call toolu_01 \\
    --fingerprint 810faedca2cbf3b7 --summary 'reply in C0123'";

#[derive(clap::Args)]
struct Spend {
    /// The ticket's whole id
    id: String,
    /// Where the action lands; repeat for every place key
    #[arg(long, required = true, value_name = "KEY=VALUE", value_parser = place_pair)]
    place: Vec<(String, String)>,
    /// The root session id of the acting session's tree
    #[arg(long)]
    tree: String,
    /// The acting session's id
    #[arg(long)]
    session: String,
    /// The acting agent
    #[arg(long, default_value = "main")]
    agent: String,
    /// The call's id; a repeat for the same call adds nothing
    #[arg(long, allow_hyphen_values = true)]
    call: String,
    /// The action's fingerprint; a once ticket covers only its own
    #[arg(long)]
    fingerprint: String,
    /// One line that says what was done
    #[arg(long, allow_hyphen_values = true)]
    summary: String,
}

fn place_pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())).ok_or("write it as key=value")
}

pub fn run(args: Args) -> miette::Result<ExitCode> {
    let store = Store::new(state_dir().map_err(Report::msg)?);
    match args.command {
        Command::List { kind, tree, all, json } => list(&store, kind.as_deref(), tree.as_deref(), all, json),
        Command::Show(one) => show(&store, &one),
        Command::Revoke(one) => revoke(&store, &one),
        Command::Spend(request) => spend(&store, request),
        Command::Release { id, call } => {
            let (ticket, released) = found(store.release(&id, &call), &id)?;
            print_for_downstream(&json!({ "ticket": ticket, "released": released }))
        }
        Command::Prune { older_than, dry_run, json } => prune(&store, older_than, dry_run, json),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn list(store: &Store, kind: Option<&str>, tree: Option<&str>, all: bool, json: bool) -> miette::Result<()> {
    let now = Utc::now();
    let tickets = readable(store.list(kind, tree, |held| all || held.ticket.is_live(now)))?;
    if json {
        return output::line(&output::json(&tickets.iter().map(describe).collect::<Vec<_>>())?);
    }
    print_table(&tickets)
}

fn show(store: &Store, one: &One) -> miette::Result<()> {
    let id = whole_id(store, &one.id)?;
    let held = found(store.get(&id), &id)?;
    let uses = store.uses(&id).map_err(Report::msg)?;
    if one.json {
        let mut description = describe(&held);
        description.insert("uses".to_owned(), json!(uses));
        return output::line(&output::json(&description)?);
    }
    output::print(&output::table(&[row(&held)]))?;
    output::line(&output::pretty_json(&held.ticket)?)?;
    let use_row = |used: Use| {
        [local_time(used.at), used.state, format!("{}/{}", used.session, used.agent), used.call, used.summary]
    };
    output::print(&output::table(&uses.into_iter().map(use_row).collect::<Vec<_>>()))
}

fn revoke(store: &Store, one: &One) -> miette::Result<()> {
    let id = whole_id(store, &one.id)?;
    let held = found(store.revoke(&id), &id)?;
    if one.json { output::line(&output::json(&describe(&held))?) } else { output::print(&output::table(&[row(&held)])) }
}

fn spend(store: &Store, request: Spend) -> miette::Result<()> {
    let Spend { id, place, tree, session, agent, call, fingerprint, summary } = request;
    let spending = Spending { place: place.into_iter().collect(), tree, session, agent, call, fingerprint, summary };
    let reason = match found(store.spend(&id, &spending), &id)? {
        Ok(ticket) => return print_for_downstream(&json!({ "ticket": ticket })),
        Err(Refusal::OtherTree(tree)) => format!("belongs to session tree {tree}, not {}", spending.tree),
        Err(Refusal::OtherPlace(place)) if place.0.is_empty() => "has no place keys".to_owned(),
        Err(Refusal::OtherPlace(place)) => format!("covers the place ({place}), not ({})", spending.place),
        Err(Refusal::OtherAction) => format!("covers one action, and {} is not its fingerprint", spending.fingerprint),
        Err(Refusal::Revoked(at)) => format!("was revoked at {}", local_time(at)),
        Err(Refusal::Expired(at)) => format!("expired at {}", local_time(at)),
        Err(Refusal::ReservedBy(call)) => format!("is for a single use, and call {call} has it"),
    };
    Err(miette!("Ticket {id} {reason}."))
}

fn prune(store: &Store, older_than: Duration, dry_run: bool, json: bool) -> miette::Result<()> {
    let before = TimeDelta::from_std(older_than).ok().and_then(|age| Utc::now().checked_sub_signed(age));
    let before = before.unwrap_or(DateTime::<Utc>::MIN_UTC);
    let tickets = readable(if dry_run { store.prunable(before) } else { store.prune(before) })?;
    if json {
        return output::line(&output::json(&tickets.iter().map(describe).collect::<Vec<_>>())?);
    }
    if dry_run {
        print_table(&tickets)?;
    }
    let verb = if dry_run { "Would delete" } else { "Deleted" };
    output::line(&format!("{verb} {} ticket{}.", tickets.len(), if tickets.len() == 1 { "" } else { "s" }))
}

fn found<T>(answer: Result<Option<T>, String>, id: &str) -> miette::Result<T> {
    answer.map_err(Report::msg)?.ok_or_else(|| miette!("No ticket {id} exists."))
}

fn whole_id(store: &Store, prefix: &str) -> miette::Result<String> {
    match store.ids_starting_with(prefix).map_err(Report::msg)?.as_slice() {
        [] => Err(miette!("No ticket {prefix} exists.")),
        [id] => Ok(id.clone()),
        several => Err(miette!("Several tickets start with {prefix}, such as {}.", several.join(", "))),
    }
}

fn readable(listing: Result<Listing, String>) -> miette::Result<Vec<Held>> {
    let Listing { tickets, damaged } = listing.map_err(Report::msg)?;
    for id in damaged {
        output::note(&format!("Skipped ticket {id}: its record is damaged."));
    }
    Ok(tickets)
}

fn print_for_downstream(answer: &Value) -> miette::Result<()> {
    output::line(&canonical::to_string(answer, Keys::AsGiven))
}

fn print_table(tickets: &[Held]) -> miette::Result<()> {
    if tickets.is_empty() {
        return Ok(());
    }
    let heading = ["ID", "KIND", "PLACE", "REACH", "RULE", "TREE", "STATE"].map(String::from);
    output::print(&output::table(&std::iter::once(heading).chain(tickets.iter().map(row)).collect::<Vec<_>>()))
}

/// The ticket's state, and the time that goes with it.
fn state(Held { ticket, reservation }: &Held) -> (&'static str, Option<DateTime<Utc>>) {
    match (ticket.revoked, reservation) {
        (Some(revoked), _) => ("revoked", Some(revoked)),
        (None, Some(reservation)) => ("used", Some(reservation.at)),
        (None, None) if ticket.is_live(Utc::now()) => ("live", ticket.expires),
        (None, None) => ("expired", ticket.expires),
    }
}

fn row(held: &Held) -> [String; 7] {
    let Ticket { id, kind, place, reach, rule, tree, .. } = &held.ticket;
    let state = match state(held) {
        (state, None) => state.to_owned(),
        ("live", Some(expires)) => format!("live until {}", local_time(expires)),
        (state, Some(at)) => format!("{state} {}", local_time(at)),
    };
    [id.clone(), kind.clone(), place.to_string(), reach.name().to_owned(), rule.clone(), tree.clone(), state]
}

fn describe(held: &Held) -> serde_json::Map<String, Value> {
    let used = held.reservation.as_ref().map(|reservation| reservation.call.as_str());
    let fields = [("ticket", json!(held.ticket)), ("state", json!(state(held).0)), ("used_by", json!(used))];
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}
