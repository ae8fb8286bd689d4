//! `capt-hook test`.

use std::process::ExitCode;

use miette::Report;
use serde::Serialize;
use serde_json::{Value, json};

use super::check::{Paths, Sound};
use super::{output, trace};
use crate::cases::{self, CaseResult, Results};
use crate::graph::{Graph, Origin};
use crate::load::Locations;
use crate::value::text::printable;

/// Run the policies' [[test]] cases and examples
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  capt-hook test\n  capt-hook test policies/slack_replies.toml --verbose")]
pub struct Args {
    #[command(flatten)]
    paths: Paths,
    /// List the cases that pass too
    #[arg(short, long)]
    verbose: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

/// The results of every set of policies.
#[derive(Default, Serialize)]
struct Tally {
    passed: usize,
    failed: usize,
    cases: Vec<Value>,
    unreached: Vec<Unreached>,
    /// The cases, for a person.
    #[serde(skip)]
    text: String,
}

#[derive(Serialize)]
struct Unreached {
    at: String,
    what: String,
}

pub fn run(args: Args) -> miette::Result<ExitCode> {
    let mut tally = Tally::default();
    for set in args.paths.policy_sets() {
        tally.add(&set.locations, &args)?;
    }
    if args.json || args.format == Format::Json {
        output::line(&output::json(&tally)?)?;
    } else {
        output::print(&tally.text)?;
        for Unreached { at, what } in &tally.unreached {
            output::line(&printable(&format!("no case reaches {what} ({at})")))?;
        }
        output::line(&format!("{} passed, {} failed", tally.passed, tally.failed))?;
    }
    if tally.cases.is_empty() {
        miette::bail!("no test ran: these policies have no [[test]] cases or examples");
    }
    Ok(if tally.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Tally {
    fn add(&mut self, locations: &Locations, args: &Args) -> miette::Result<()> {
        let policies = Sound::load(locations)?;
        let graph = policies.graph()?;
        let results = cases::run(&graph, &policies.units, locations).map_err(Report::msg)?;
        for case in &results.cases {
            match case.failure {
                Some(_) => self.failed += 1,
                None => self.passed += 1,
            }
            if args.verbose || case.failure.is_some() {
                self.text += &describe(case, &graph);
            }
            self.cases.push(as_json(case, &graph));
        }
        self.unreached.extend(unreached(&policies, &graph, &results).map_err(Report::msg)?);
        Ok(())
    }
}

/// The user's own hooks and rules that no case came to.
fn unreached(policies: &Sound, graph: &Graph, results: &Results) -> Result<Vec<Unreached>, String> {
    let mut unreached = Vec::new();
    let mut add = |origin: Origin, what: String| {
        if policies.units.get(origin.file).is_some_and(|unit| !unit.embedded) {
            unreached.push(Unreached { at: graph.locate(origin), what });
        }
    };
    for hook in graph.hooks.all()? {
        if !results.hooks.contains(&hook.name) {
            add(hook.origin, format!("hook `{}`", hook.name));
        }
    }
    for kind in graph.kinds.all()? {
        for rule in &kind.rules {
            if !results.rules.contains(&(kind.name.clone(), rule.name.clone())) {
                add(rule.origin, format!("rule `{}` of {}", rule.name, kind.name));
            }
        }
    }
    Ok(unreached)
}

fn describe(case: &CaseResult, graph: &Graph) -> String {
    let title =
        |word: &str, origin: Origin| printable(&format!("{word} {}: {}", graph.locate(origin), case.name)).into_owned();
    let Some(failure) = &case.failure else { return format!("{}\n", title("ok  ", case.origin)) };
    let got = failure.got.lines().map(printable).collect::<Vec<_>>().join("\n            ");
    let why = if failure.trace.is_empty() {
        "    no hook applies to this event\n".to_owned()
    } else {
        trace::tree(&failure.trace, graph, 4)
    };
    format!(
        "{}\n  expected: {}\n  got:      {got}\n  why:\n{why}\n",
        title("FAIL", failure.origin),
        printable(&failure.expected)
    )
}

fn as_json(case: &CaseResult, graph: &Graph) -> Value {
    let failure = case.failure.as_ref().map(|failure| {
        json!({ "at": graph.locate(failure.origin), "expected": failure.expected, "got": failure.got, "trace": trace::json(&failure.trace, graph) })
    });
    json!({ "name": case.name, "at": graph.locate(case.origin), "failure": failure })
}
