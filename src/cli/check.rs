//! `capt-hook check`, and the compiling that every other command starts with.

use std::path::PathBuf;
use std::process::ExitCode;

use miette::{Report, miette};
use serde_json::json;

use super::wired::{self, PolicySet};
use super::{diagnostics, output};
use crate::client;
use crate::compile::{Compiled, Severity, Unit};
use crate::graph::Graph;
use crate::load::report::{self, Problem};
use crate::load::{self, Listing, Locations};

const EXAMPLES: &str = "\
Examples:
  capt-hook check
  capt-hook check ~/.claude/policies --json
  capt-hook check --format github --deny-warnings";

/// Find every mistake in the policies
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    paths: Paths,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Exit 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(clap::Args)]
pub struct Paths {
    /// Policy files or folders [default: those that the hook lines load]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The same as PATH, as the hook line spells it
    #[arg(long, value_name = "PATH")]
    policies: Vec<PathBuf>,
}

impl Paths {
    pub fn policy_sets(&self) -> Vec<PolicySet> {
        wired::policy_sets(&[&self.paths[..], &self.policies].concat())
    }
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
}

/// Policies as they stand on disk.
struct Checked {
    listing: Listing,
    compiled: Compiled,
}

pub fn run(args: Args) -> miette::Result<ExitCode> {
    let format = if args.json { Format::Json } else { args.format };
    let sets = args.paths.policy_sets();
    let checked: Vec<_> = sets.iter().map(|set| Checked::read(&set.locations)).collect();
    let mut problems = Vec::new();
    let mut hooks = 0;
    for (set, policies) in sets.iter().zip(&checked) {
        let mut found = policies.problems(&set.locations);
        if let Some(bytes) = &policies.compiled.graph {
            let graph = Graph::open(bytes).map_err(Report::msg)?;
            hooks += graph.hooks.ids().len();
            found.extend(client_gaps(set, &graph, &policies.compiled.units)?);
        }
        for problem in &found {
            match format {
                Format::Text => diagnostics::print(problem, &policies.compiled.units),
                Format::Github => output::line(&diagnostics::annotation(problem))?,
                Format::Json => {}
            }
        }
        problems.extend(found);
    }

    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    let warnings = problems.len() - errors;
    let is_ok = errors == 0 && (warnings == 0 || !args.deny_warnings);
    let listings = checked.iter().map(|policies| &policies.listing);
    if format == Format::Json {
        let files: Vec<_> = listings.flat_map(|listing| &listing.sources).map(|source| &source.name).collect();
        output::line(&output::json(&json!({ "ok": is_ok, "files": files, "hooks": hooks, "diagnostics": problems }))?)?;
    } else {
        let files = listings.map(|listing| listing.sources.len() + listing.unreadable.len()).sum();
        let mut counts = Vec::new();
        if is_ok {
            counts.push(format!("ok, {}", output::count(hooks, "hook")));
        }
        if errors > 0 {
            counts.push(output::count(errors, "error"));
        }
        if warnings > 0 {
            counts.push(output::count(warnings, "warning"));
        }
        output::line(&format!("{}: {}", output::count(files, "file"), counts.join(", ")))?;
    }
    Ok(if is_ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The packs' hooks are left out: they are written for every client, and their user cannot mend them.
fn client_gaps(set: &PolicySet, graph: &Graph, units: &[Unit]) -> miette::Result<Vec<Problem<'static>>> {
    let mut problems = Vec::new();
    for &client in &set.clients {
        for gap in client::gaps(graph, client).map_err(Report::msg)? {
            if let Some(unit) = units.get(gap.origin.file).filter(|unit| !unit.embedded) {
                let problem = Problem::about_file(Severity::Warning, "client_lacks", &unit.source.name, gap.message);
                problems.push(Problem { line: Some(gap.origin.line), ..problem });
            }
        }
    }
    Ok(problems)
}

impl Checked {
    fn read(locations: &Locations) -> Self {
        let listing = Listing::read(locations);
        let compiled = load::compile_listing(&listing);
        Self { listing, compiled }
    }

    fn problems(&self, locations: &Locations) -> Vec<Problem<'_>> {
        let mut problems = report::problems(&self.listing, &self.compiled);
        for (path, why) in self.listing.misnamed() {
            let message = format!("this is not loaded: {why}");
            problems.push(Problem::about_file(Severity::Warning, "misnamed_file", &locations.name_of(path), message));
        }
        if self.listing.is_empty() {
            let place = locations.paths.first().map(|path| locations.name_of(path)).unwrap_or_default();
            let problem =
                Problem::about_file(Severity::Error, "no_policies", &place, "there are no policies here".into());
            problems.push(Problem { help: Some("run `capt-hook init`, or name a file or folder".into()), ..problem });
        }
        problems
    }
}

/// Policies that compile as they stand.
pub struct Sound {
    pub units: Vec<Unit>,
    /// The files and folders that they name in `use`.
    pub used: Vec<PathBuf>,
    bytes: Vec<u8>,
}

impl Sound {
    /// Prints the errors, if there are any. Uses no cache, so it writes nothing.
    pub fn load(locations: &Locations) -> miette::Result<Self> {
        let checked = Checked::read(locations);
        let mut errors = 0;
        for error in checked.problems(locations).iter().filter(|problem| problem.severity == Severity::Error) {
            diagnostics::print(error, &checked.compiled.units);
            errors += 1;
        }
        match checked.compiled.graph {
            Some(bytes) if errors == 0 => Ok(Self { units: checked.compiled.units, used: checked.listing.used, bytes }),
            _ => Err(miette!("the policies have {}", output::count(errors, "error"))),
        }
    }

    pub fn graph(&self) -> miette::Result<Graph<'_>> {
        Graph::open(&self.bytes).map_err(Report::msg)
    }
}
