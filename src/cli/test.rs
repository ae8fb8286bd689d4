//! `capt-hook test`.

use std::process::ExitCode;

use serde_json::json;

use super::check::{Format, Paths, Sound};
use super::{output, trace};
use crate::cases::{self, CaseResult, Results};
use crate::graph::{Graph, Origin};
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
}

pub fn run(args: Args) -> miette::Result<ExitCode> {
    let locations = args.paths.locations();
    let policies = Sound::load(&locations)?;
    let graph = policies.graph()?;
    let results = cases::run(&graph, &policies.units, &locations.project).map_err(miette::Report::msg)?;
    let mut unreached = unreached(&graph, &results).map_err(miette::Report::msg)?;
    unreached.retain(|(origin, _)| policies.units.get(origin.file).is_some_and(|unit| !unit.embedded));
    let failed = results.cases.iter().filter(|case| case.failure.is_some()).count();
    let passed = results.cases.len() - failed;
    if args.format == Format::Json {
        let cases: Vec<_> = results.cases.iter().map(|case| as_json(case, &graph)).collect();
        let unreached: Vec<_> =
            unreached.iter().map(|(origin, what)| json!({ "at": graph.locate(*origin), "what": what })).collect();
        output::line(&output::json(
            &json!({ "passed": passed, "failed": failed, "cases": cases, "unreached": unreached }),
        )?)?;
    } else {
        for case in results.cases.iter().filter(|case| args.verbose || case.failure.is_some()) {
            output::print(&describe(case, &graph))?;
        }
        for (origin, what) in &unreached {
            output::line(&printable(&format!("no case reaches {what} ({})", graph.locate(*origin))))?;
        }
        output::line(&format!("{passed} passed, {failed} failed"))?;
    }
    if results.cases.is_empty() {
        miette::bail!("no test ran: these policies have no [[test]] cases or examples");
    }
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn unreached(graph: &Graph, results: &Results) -> Result<Vec<(Origin, String)>, String> {
    let hooks = graph.hooks.all()?.into_iter().filter(|hook| !results.hooks.contains(&hook.name));
    let rules = graph.kinds.all()?.into_iter().flat_map(|kind| kind.rules.iter().map(move |rule| (kind, rule)));
    let rules = rules.filter(|(kind, rule)| !results.rules.contains(&(kind.name.clone(), rule.name.clone())));
    let hooks = hooks.map(|hook| (hook.origin, format!("hook `{}`", hook.name)));
    Ok(hooks.chain(rules.map(|(kind, rule)| (rule.origin, format!("rule `{}` of {}", rule.name, kind.name)))).collect())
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

fn as_json(case: &CaseResult, graph: &Graph) -> serde_json::Value {
    let failure = case.failure.as_ref().map(|failure| {
        json!({ "at": graph.locate(failure.origin), "expected": failure.expected, "got": failure.got, "trace": trace::json(&failure.trace, graph) })
    });
    json!({ "name": case.name, "at": graph.locate(case.origin), "failure": failure })
}
