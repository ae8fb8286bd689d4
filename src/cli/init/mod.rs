//! `capt-hook init`.

mod hooks;
mod layout;
mod policies;
mod write;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use miette::{Report, miette};
use serde_json::{Map, Value};

pub use self::policies::holds_policies;
use super::output;
use crate::client::claude::settings::{
    self, Form, HookLine, POLICIES, PROGRAM, Places, Settings, USER_POLICIES, real_path, validity,
};
use crate::shell::quote;
use crate::value::text::printable;

const EXAMPLES: &str = "\
Examples:
  capt-hook init             guard this project
  capt-hook init --user      guard every project with your own policies
  capt-hook init --dry-run   show what would change
  capt-hook init --remove    take the hook lines out again";

/// Write a starter policy and wire Claude Code to run it
///
/// Everything else in the settings file is kept. Run it again to repair the hook lines.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Wire your own settings, with policies in ~/.claude/policies, in place of the project's
    #[arg(long)]
    user: bool,
    /// Say what would change, print the settings as they would be, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Take capt-hook's lines out of the settings; policies and tickets stay
    #[arg(long)]
    remove: bool,
}

/// All that is going to change, worked out before anything is written.
#[derive(Default)]
struct Plan {
    files: Vec<(PathBuf, String)>,
    notes: Vec<String>,
}

pub fn run(args: Args) -> miette::Result<ExitCode> {
    let places = Places::find().map_err(Report::msg)?;
    let path = if args.user { places.user_settings() } else { places.project_settings() };
    let is_users_file = places.project == places.home || real_path(&path) == real_path(&places.user_settings());
    if is_users_file && !args.user {
        return Err(miette!("The settings here apply to every project. Go to a project, or add --user."));
    }
    let refuse = |cause: String| miette!("{} {cause}. Nothing was changed.", places.show(&path));
    let settings = Settings::read(&path).map_err(refuse)?;
    if let Some(encoding) = settings.other_encoding {
        return Err(refuse(format!("is saved as {encoding}. Save it as UTF-8")));
    }

    let mut plan = Plan::default();
    let mut keys = settings.keys.clone();
    if args.remove {
        hooks::unwire(&mut keys, &places);
        if lines(&settings, &places).any(|line| line.form == Form::Shared) {
            plan.notes.push("A line that runs capt-hook among other programs was kept. Edit it by hand.".into());
        }
    } else {
        let policies = plan.add_policies(&settings, &places, args.user);
        let program = plan.choose_program(args.user)?;
        hooks::wire(&mut keys, &hooks::Wanted { program, policies, user: args.user }, &places).map_err(refuse)?;
        plan.note_what_keeps_hooks_off(&keys);
    }
    // The settings go last: a hook line that points at missing policies denies every call.
    if keys != settings.keys {
        plan.files.push((path.clone(), layout::rewrite(&settings.text, keys).map_err(refuse)?));
    }
    plan.carry_out(&args, &path, &places)?;
    Ok(ExitCode::SUCCESS)
}

impl Plan {
    /// Returns the `--policies` paths for new hook lines.
    fn add_policies(&mut self, settings: &Settings, places: &Places, user: bool) -> Vec<String> {
        let mut wired: Vec<_> = lines(settings, places).map(|line| line.policies).collect();
        // Where some line reads the default folder, that is the main set and the others are additions.
        wired.sort_by_key(|paths| paths.is_empty() == user);
        let mut paths = wired.into_iter().next().unwrap_or_default();
        if paths.is_empty() && user {
            paths.push(USER_POLICIES.into());
        } else if paths.is_empty() && policies::belongs_to_another_tool(&places.resolve(POLICIES)) {
            paths.push(policies::SPARE_FOLDER.into());
            self.notes.push(format!("policies/ belongs to another tool, so yours go in {}/.", policies::SPARE_FOLDER));
        }
        if !paths.is_empty() {
            let quoted: Vec<_> =
                paths.iter().map(|path| if path == USER_POLICIES { path.into() } else { quote(path) }).collect();
            self.notes.push(format!("Name the policies to check or test them: capt-hook check {}", quoted.join(" ")));
        }
        if paths.len() < 2 {
            self.files = policies::missing_files(&places.resolve(paths.first().map_or(POLICIES, |path| path)));
        }
        paths
    }

    /// The bare name where it finds this very binary, since that also works on a teammate's machine.
    fn choose_program(&mut self, user: bool) -> miette::Result<String> {
        let own = std::env::current_exe().map_err(|error| miette!("Cannot tell where this program is: {error}."))?;
        let own = real_path(&own);
        let found = settings::find_on_path(PROGRAM, &std::env::var("PATH").unwrap_or_default());
        if found.is_some_and(|found| found.is_absolute() && real_path(&found) == own) {
            return Ok(PROGRAM.into());
        }
        let own = own.to_str().ok_or_else(|| miette!("JSON cannot hold the path {}. Move it.", own.display()))?;
        if !user {
            self.notes.push(format!(
                "The hook lines name {own}, because PATH does not lead to it. Before you share the settings, put it \
                 on PATH and run init again."
            ));
        }
        Ok(own.into())
    }

    fn note_what_keeps_hooks_off(&mut self, keys: &Map<String, Value>) {
        if keys.get("disableAllHooks") == Some(&Value::Bool(true)) {
            self.notes.push("No hook runs while these settings have \"disableAllHooks\": true.".into());
        }
        for mistake in validity::mistakes(keys).iter().filter(|mistake| mistake.voids_file) {
            self.notes.push(format!("Claude Code skips these settings until this is corrected: {}.", mistake.clause));
        }
    }

    fn carry_out(&self, args: &Args, settings: &Path, places: &Places) -> miette::Result<()> {
        let say = |text: &str| output::line(&printable(text));
        let failed = |path: &Path, error| miette!("Cannot write {}: {error}.", places.show(path));
        if self.files.is_empty() {
            let state = if args.remove { "has no line to remove" } else { "is already wired" };
            say(&format!("Nothing to do: {} {state}.", places.show(settings)))?;
        }
        for (path, _) in &self.files {
            write::refuse_read_only(path).map_err(|error| failed(path, error))?;
        }
        for (path, text) in &self.files {
            let (done, to_do) = if path.exists() { ("Updated", "Would update") } else { ("Created", "Would create") };
            if !args.dry_run {
                write::atomically(path, text).map_err(|error| failed(path, error))?;
            }
            say(&format!("{} {}", if args.dry_run { to_do } else { done }, places.show(path)))?;
            if args.dry_run && path == settings {
                text.lines().try_for_each(|line| say(&line.replace('\t', "    ")))?;
            }
        }
        self.notes.iter().try_for_each(|note| say(note))?;
        if !self.files.is_empty() && !args.dry_run && !args.remove {
            say("Next: run `capt-hook doctor`, then start a new Claude Code session.")?;
        }
        Ok(())
    }
}

fn lines<'a>(settings: &'a Settings, places: &'a Places) -> impl Iterator<Item = HookLine> + 'a {
    settings.hooks().filter_map(|(_, _, hook)| HookLine::read(hook, places))
}
