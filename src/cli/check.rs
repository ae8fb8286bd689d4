//! `capt-hook check`, and the compiling that every other command starts with.

use std::path::PathBuf;
use std::process::ExitCode;

use miette::miette;
use serde_json::json;

use super::{diagnostics, output};
use crate::compile::{Compiled, Severity, Unit};
use crate::graph::Graph;
use crate::load::report::{self, Problem};
use crate::load::{self, Listing, Locations};

/// Find every mistake in the policies
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  capt-hook check\n  capt-hook check ~/.claude/policies --format json")]
pub struct Args {
    #[command(flatten)]
    paths: Paths,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(clap::Args)]
pub struct Paths {
    /// Policy files or folders [default: the project's policies/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The same as PATH, as the hook line spells it
    #[arg(long, value_name = "PATH")]
    policies: Vec<PathBuf>,
}

impl Paths {
    pub fn locations(&self) -> Locations {
        super::wired::locations(&[&self.paths[..], &self.policies].concat())
    }
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

pub fn run(args: Args) -> miette::Result<ExitCode> {
    let locations = args.paths.locations();
    let listing = Listing::read(&locations);
    let compiled = load::compile_listing(&listing);
    let problems = all_problems(&locations, &listing, &compiled);
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    let hooks =
        compiled.graph.as_deref().and_then(|bytes| Graph::open(bytes).ok()).map_or(0, |graph| graph.hooks.ids().len());
    if args.format == Format::Json {
        let files: Vec<&str> = listing.sources.iter().map(|source| source.name.as_str()).collect();
        output::line(&output::json(
            &json!({ "ok": errors == 0, "files": files, "hooks": hooks, "diagnostics": problems }),
        )?)?;
    } else {
        problems.iter().for_each(|problem| diagnostics::print(problem, &compiled.units));
        let (files, warnings) =
            (output::count(listing.sources.len() + listing.unreadable.len(), "file"), problems.len() - errors);
        let verdict =
            if errors == 0 { format!("ok, {}", output::count(hooks, "hook")) } else { output::count(errors, "error") };
        let warnings = if warnings == 0 { String::new() } else { format!(", {}", output::count(warnings, "warning")) };
        output::line(&format!("{files}: {verdict}{warnings}"))?;
    }
    Ok(if errors == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn all_problems<'c>(locations: &Locations, listing: &Listing, compiled: &'c Compiled) -> Vec<Problem<'c>> {
    let mut problems = report::problems(listing, compiled);
    problems.extend(listing.misnamed().into_iter().map(|(path, why)| {
        Problem::about_file(
            Severity::Warning,
            "misnamed_file",
            &locations.name_of(path),
            format!("this is not loaded: {why}"),
        )
    }));
    if listing.is_empty() {
        let place = locations.paths.first().map(|path| locations.name_of(path)).unwrap_or_default();
        let problem =
            Problem::about_file(Severity::Error, "no_policies", &place, "there are no policies here".to_owned());
        problems.push(Problem { help: Some("run `capt-hook init`, or name a file or folder".to_owned()), ..problem });
    }
    problems
}

/// Policies that compile as they stand.
pub struct Sound {
    pub units: Vec<Unit>,
    bytes: Vec<u8>,
}

impl Sound {
    /// Prints the errors, if there are any. Uses no cache, so it writes nothing.
    pub fn load(locations: &Locations) -> miette::Result<Self> {
        let listing = Listing::read(locations);
        let compiled = load::compile_listing(&listing);
        let mut errors = all_problems(locations, &listing, &compiled);
        errors.retain(|problem| problem.severity == Severity::Error);
        errors.iter().for_each(|problem| diagnostics::print(problem, &compiled.units));
        let errors = errors.len();
        match compiled.graph {
            Some(bytes) if errors == 0 => Ok(Self { units: compiled.units, bytes }),
            _ => Err(miette!("the policies have {}", output::count(errors, "error"))),
        }
    }

    pub fn graph(&self) -> miette::Result<Graph<'_>> {
        Graph::open(&self.bytes).map_err(miette::Report::msg)
    }
}
