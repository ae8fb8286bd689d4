//! `capt-hook explain`: why an event gets the decision that it does. Nothing is written and no `run` hook is started.

use std::io::{IsTerminal, Read};
use std::path::PathBuf;
use std::process::ExitCode;

use miette::{IntoDiagnostic, Report, miette};
use serde_json::{Value, json};

use super::check::Sound;
use super::{output, trace, wired};
use crate::eval::{Decision, Evaluator, Mark, Options, Step};
use crate::event::{Client, Event, EventKind};
use crate::hook::live::Live;
use crate::load::Locations;
use crate::store::{self, log};
use crate::value::json::parse_leniently;
use crate::value::text::printable;

/// Show why a command, an event or a logged decision is judged as it is
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  capt-hook explain --command 'git push -f'\n  capt-hook explain last\n  capt-hook explain < event.json"
)]
pub struct Args {
    /// A decision's id from `capt-hook log`, or `last` [default: an event on stdin]
    #[arg(conflicts_with = "command")]
    id: Option<String>,
    /// A Bash command to judge; it is not run
    #[arg(long)]
    command: Option<String>,
    /// The session whose words and tickets count for --command
    #[arg(long, value_name = "FILE", requires = "command")]
    transcript: Option<PathBuf>,
    /// A policy file or folder, in place of the project's `policies/` (repeatable)
    #[arg(long, value_name = "PATH")]
    policies: Vec<PathBuf>,
    /// Open the built-in packs' hooks that did not match, too
    #[arg(long)]
    all: bool,
    /// Ask the judge, which sends evidence to its service
    #[arg(long)]
    judge: bool,
    /// Print the decision and its whole trace as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> miette::Result<ExitCode> {
    let mut lines: Vec<Locations> = wired::policy_sets(&args.policies).into_iter().map(|set| set.locations).collect();
    let mut client = Client::default();
    let payload = match (&args.id, &args.command) {
        (Some(id), _) => {
            let entry = logged(id)?;
            client = entry.client;
            let when = output::local_time(entry.at);
            output::note(&printable(&format!(
                "Logged at {when}: {}. Below, it is judged again as things stand now.",
                entry.shown_decision()
            )));
            let paths: Vec<PathBuf> = entry.policies.iter().map(PathBuf::from).collect();
            // Each hook line logs for itself.
            if args.policies.is_empty() {
                lines.retain(|locations| locations.paths == paths);
                if lines.is_empty() {
                    lines.push(Locations::for_hook(&paths, entry.cwd.as_ref()));
                }
            }
            entry.payload.ok_or_else(|| miette!("that event was too large to keep in the log"))?
        }
        (None, Some(command)) => command_event(command, &args)?,
        (None, None) => stdin_event()?,
    };
    let name = payload.get("hook_event_name").and_then(Value::as_str).unwrap_or(EventKind::PreToolUse.name());
    let kind = EventKind::named(name)
        .ok_or_else(|| miette!("`{name}` is not an event that policies can name, so it gets silence"))?;
    let event = Event::from_client(client, kind, payload);

    let explained =
        lines.iter().map(|locations| explain(&event, locations, &args)).collect::<miette::Result<Vec<_>>>()?;
    if args.json {
        // The strictest hook line decides, and of equals the first.
        if let Some(strictest) =
            explained.iter().rev().max_by_key(|it| (it.decision.reply.permission, it.decision.act().is_some()))
        {
            output::line(&output::pretty_json(&strictest.json)?)?;
        }
        return Ok(ExitCode::SUCCESS);
    }
    output::line(&printable(&format!("{kind} {} {}", event.tool().unwrap_or_default(), event.subject())))?;
    for (locations, explained) in lines.iter().zip(&explained) {
        if lines.len() > 1 {
            let names: Vec<String> = locations.paths.iter().map(|path| locations.name_of(path)).collect();
            output::line(&format!("\nThe hook line that loads {}:", printable(&names.join(", "))))?;
        }
        output::print(&explained.tree)?;
        output::print(&conclusion(&explained.decision))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// What one hook line makes of the event.
struct Explained {
    decision: Decision,
    json: Value,
    tree: String,
}

fn explain(event: &Event, locations: &Locations, args: &Args) -> miette::Result<Explained> {
    let policies = Sound::load(locations)?;
    let graph = policies.graph()?;
    let live = Live::new(event, locations, &policies.used, args.judge.then_some(&graph.settings.judge));
    let options = Options { trace: true, exhaustive: true, ..Options::default() };
    let evaluator = Evaluator::new(&graph, event, &live, options);
    let mut decision = evaluator.decide().map_err(Report::msg)?;
    for mut observed in evaluator.observe().map_err(Report::msg)? {
        decision.trace.append(&mut observed.trace);
        decision.observed.push(observed);
    }
    let json = json!({
        "decision": decision.word().unwrap_or("pass"),
        "hooks": decision.fired,
        "reply": event.client.encode(event, &decision.reply),
        "trace": trace::json(&decision.trace, &graph),
    });

    let hooks = graph.hooks.all().map_err(Report::msg)?;
    let is_built_in_hook = |step: &Step| {
        let mut built_in =
            hooks.iter().filter(|hook| policies.units.get(hook.origin.file).is_some_and(|unit| unit.embedded));
        built_in.any(|hook| step.origin == Some(hook.origin))
    };
    let is_folded = |steps: &&[Step]| {
        !args.all && steps.first().is_some_and(|step| step.mark == Some(Mark::Nothing) && is_built_in_hook(step))
    };
    let (folded, shown): (Vec<&[Step]>, Vec<&[Step]>) =
        decision.trace.chunk_by(|_, next| next.depth > 0).partition(is_folded);
    let mut tree = trace::tree(&shown.concat(), &graph, 0);
    if !folded.is_empty() {
        tree += &format!("✗ {} of the built-in packs (--all opens them)\n", output::count(folded.len(), "hook"));
    }
    Ok(Explained { decision, json, tree })
}

fn logged(id: &str) -> miette::Result<log::Entry> {
    let state = store::state_dir().map_err(Report::msg)?;
    if id != "last" {
        return log::find(&state, id).map_err(Report::msg);
    }
    log::read(&state).map_err(Report::msg)?.pop().ok_or_else(|| miette!("the log is empty"))
}

fn command_event(command: &str, args: &Args) -> miette::Result<Value> {
    let transcript = args
        .transcript
        .as_ref()
        .map(|path| path.canonicalize().map_err(|error| miette!("{}: {error}", path.display())))
        .transpose()?;
    Ok(json!({
        "session_id": transcript.as_ref().and_then(|path| path.file_stem()?.to_str()).unwrap_or("explain"),
        "transcript_path": transcript.as_ref().map(|path| path.to_string_lossy()),
        "cwd": std::env::current_dir().into_diagnostic()?.to_string_lossy(),
        "tool_name": "Bash",
        "tool_input": { "command": command },
    }))
}

fn stdin_event() -> miette::Result<Value> {
    if std::io::stdin().is_terminal() {
        miette::bail!("give --command, a logged decision's id, or an event on stdin");
    }
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).into_diagnostic()?;
    let payload = parse_leniently(&bytes).map_err(|error| miette!("stdin is not a JSON event: {error}"))?;
    if payload.is_object() { Ok(payload) } else { Err(miette!("stdin is not a JSON object")) }
}

fn conclusion(decision: &Decision) -> String {
    let reply = &decision.reply;
    let mut lines = vec![("decision", decision.word().unwrap_or("no opinion").to_owned())];
    lines.extend(reply.reasons.iter().chain(&reply.context).map(|text| ("message", text.clone())));
    lines.extend(reply.notices.iter().map(|text| ("to the user", text.clone())));
    lines.extend(reply.rewritten.iter().map(|input| ("new input", input.to_string())));
    lines.extend(decision.runs.iter().map(|run| ("would run", run.invocation.shown.clone())));
    lines.extend(
        decision
            .tickets
            .iter()
            .filter(|used| used.minted)
            .map(|used| ("would mint", format!("{} at {}", used.ticket.kind, used.ticket.place))),
    );
    for observed in decision.observed.iter().filter(|observed| !observed.fired.is_empty()) {
        let text = format!(
            "{} would {}: {}",
            observed.fired.join(", "),
            observed.word().unwrap_or("pass"),
            observed.reply.told()
        );
        lines.push(("only observed", text));
    }
    lines.extend(decision.doubts.iter().map(|doubt| ("could not tell", doubt.clone())));
    let line = |(title, text): &(&str, String)| {
        format!("\n{title}: {}", text.lines().map(printable).collect::<Vec<_>>().join("\n  "))
    };
    lines.iter().map(line).collect::<String>() + "\n"
}
