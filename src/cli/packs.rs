//! `capt-hook packs`.

use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use miette::{Report, miette};
use serde::Serialize;

use super::output;
use crate::compile::{self, BUILT_IN, Source};
use crate::event::EventKind;
use crate::graph::{Effect, Graph};
use crate::load::LIBRARY;

/// List the built-in packs and their hooks, or print one pack's TOML
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  capt-hook packs\n  capt-hook packs safety")]
pub struct Args {
    /// The pack to print
    #[arg(value_parser = PossibleValuesParser::new(LIBRARY.packs.iter().map(|(name, _)| *name)))]
    name: Option<String>,
    /// Print a JSON array, or with NAME one object that also holds the TOML
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Pack {
    name: &'static str,
    about: String,
    /// The packs that it loads.
    uses: Vec<&'static str>,
    /// Its own, not theirs.
    hooks: Vec<Hook>,
    #[serde(skip_serializing_if = "Option::is_none")]
    toml: Option<&'static str>,
}

#[derive(Serialize)]
struct Hook {
    name: String,
    on: Vec<EventKind>,
    effect: &'static str,
}

pub fn run(args: Args) -> miette::Result<ExitCode> {
    let named = LIBRARY.packs.iter().find(|(name, _)| Some(*name) == args.name.as_deref());
    match named {
        Some((name, text)) if args.json => {
            output::line(&output::json(&Pack { toml: Some(text), ..Pack::read(name, text)? })?)?;
        }
        Some((_, text)) => output::print(text)?,
        None => {
            let packs = LIBRARY.packs.iter().map(|(name, text)| Pack::read(name, text));
            let packs = packs.collect::<miette::Result<Vec<_>>>()?;
            if args.json {
                output::line(&output::json(&packs)?)?;
            } else {
                output::print(&packs.iter().map(Pack::describe).collect::<Vec<_>>().join("\n"))?;
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

impl Pack {
    fn read(name: &'static str, text: &str) -> miette::Result<Self> {
        let user = Source { name: "packs".into(), text: format!("use = \"{name}\"") };
        let bytes = compile::compile(vec![user], LIBRARY).graph.ok_or_else(|| miette!("`{name}` does not compile"))?;
        let graph = Graph::open(&bytes).map_err(Report::msg)?;
        let file_of = |pack: &str| graph.files.iter().position(|file| *file == format!("{BUILT_IN}{pack}.toml"));
        let mut hooks = Vec::new();
        for hook in graph.hooks.all().map_err(Report::msg)? {
            if Some(hook.origin.file) == file_of(name) {
                hooks.push(Hook { name: hook.name.clone(), on: hook.on.clone(), effect: key_of(&hook.effect) });
            }
        }
        let others = LIBRARY.packs.iter().map(|(other, _)| *other);
        let uses = others.filter(|other| *other != name && file_of(other).is_some()).collect();
        Ok(Self { name, about: first_sentence(text), uses, hooks, toml: None })
    }

    fn describe(&self) -> String {
        let mut text = format!("{}: {}\n", self.name, self.about);
        if !self.uses.is_empty() {
            text += &format!("  uses {}\n", self.uses.join(", "));
        }
        let row = |hook: &Hook| {
            let events: Vec<_> = hook.on.iter().map(|event| event.name()).collect();
            [format!("  {}", hook.name), hook.effect.to_owned(), events.join(", ")]
        };
        text + &output::table(&self.hooks.iter().map(row).collect::<Vec<_>>())
    }
}

/// Of the comment that opens a pack.
fn first_sentence(text: &str) -> String {
    let lines = text.lines().skip_while(|line| !line.starts_with("# "));
    let comment = lines.map_while(|line| line.strip_prefix("# ")).collect::<Vec<_>>().join(" ");
    match comment.split_once(". ") {
        Some((sentence, _)) => format!("{sentence}."),
        None => comment,
    }
}

fn key_of(effect: &Effect) -> &'static str {
    match effect {
        Effect::Block { .. } => "block",
        Effect::Ask { .. } => "ask",
        Effect::Allow => "allow",
        Effect::Rewrite { .. } => "rewrite",
        Effect::Warn { .. } => "warn",
        Effect::Redact => "redact",
        Effect::Run { .. } => "run",
        Effect::Mint { .. } => "mint",
    }
}
