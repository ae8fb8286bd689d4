//! What the hooks lean on: the store, the judge and optional programs.

use std::path::{Path, PathBuf};

use super::policies::Summary;
use super::report::{Area, Finding, Report, sentence};
use super::setup::Setup;
use crate::judge::{self, JudgeError, NoVerdict, Service};
use crate::store::{Store, state_dir};
use crate::syntax::judge::JudgeSettings;
use crate::sys::file::{is_on_network, is_writable};

const STATE_VARIABLE: &str = "CAPTAIN_HOOK_STATE_DIR";
const TOKEN_VARIABLE: &str = "CLAUDE_CODE_OAUTH_TOKEN";

/// On Linux, `orca` is GNOME's screen reader.
const ORCA: &str = if cfg!(target_os = "linux") { "orca-ide" } else { "orca" };

/// Each program, and what needs it.
const OPTIONAL_PROGRAMS: [(&str, &str); 4] =
    [("git", "the /git facts"), ("ccn", "user_ruled"), ("cc-present", "answers on boards"), (ORCA, "Orca lookups")];

pub fn check(setup: &Setup, policies: &[Summary], report: &mut Report) {
    let judges: Vec<_> = policies.iter().filter_map(|summary| summary.judge.as_ref()).collect();
    report.add(check_store(setup));
    if judges.is_empty() {
        report.add(Finding::ok(Area::Judge, "No policy asks a judge."));
    }
    for settings in judges {
        report.add(check_judge(settings, setup));
    }
    report.add(list_optional_programs(setup));
}

fn check_store(setup: &Setup) -> Finding {
    let broken = |cause: String| {
        let fix = format!("Repair it or move it away, or set {STATE_VARIABLE} to another folder.");
        Finding::failure(Area::Store, sentence(&cause) + " No ticket can lift a block.", fix)
    };
    let chosen = setup.variable(STATE_VARIABLE).filter(|folder| !folder.is_empty());
    let folder: PathBuf = match chosen.map_or_else(state_dir, |folder| Ok(setup.places.resolve(&folder))) {
        Ok(folder) => folder,
        Err(cause) => return broken(cause),
    };
    let store = Store::new(folder);
    let (path, file) = (store.path(), setup.places.show(&store.path()));
    let nearest = path.ancestors().find(|folder| folder.exists());
    match store.check() {
        Ok(_) if nearest.is_some_and(is_on_network) => {
            let message = "It is on a network file system, where two machines may both spend one ticket or damage it.";
            let fix = format!("Set {STATE_VARIABLE} to a folder on this machine.");
            Finding::warning(Area::Store, message, fix).in_file(file)
        }
        Ok(true) => Finding::ok(Area::Store, "Sound and writable.").in_file(file),
        Ok(false) if nearest.is_some_and(is_writable_folder) => {
            Finding::ok(Area::Store, "Made with the first ticket.").in_file(file)
        }
        Ok(false) => broken(format!("the ticket store {} cannot be created", path.display())),
        Err(cause) => broken(cause),
    }
}

fn is_writable_folder(path: &Path) -> bool {
    path.is_dir() && is_writable(path)
}

/// A judge that is out of reach keeps blocks in place, so no guard is off.
fn check_judge(settings: &JudgeSettings, setup: &Setup) -> Finding {
    let unusable = |cause: &str, fix: &str| {
        Finding::warning(Area::Judge, format!("{} No `decide` rule can lift a block.", sentence(cause)), fix)
    };
    match judge::route(settings, &|name| setup.variable(name)) {
        Ok(services) if services.contains(&Service::Claude) && setup.variable(TOKEN_VARIABLE).is_some() => {
            let message = format!("Hooks are not given {TOKEN_VARIABLE}, so it does not sign the judge in.");
            Finding::warning(Area::Judge, message, "Sign in with `claude /login`, or set ANTHROPIC_API_KEY.")
        }
        Ok(services) => {
            let names: Vec<_> = services.iter().map(|service| service.name()).collect();
            Finding::ok(Area::Judge, format!("Set to ask {}; not called.", names.join(", then ")))
        }
        Err(cause @ NoVerdict::TurnedOff) => {
            unusable(&cause.to_string(), "Choose a back end in CAPT_HOOK_JUDGE or [settings.judge].")
        }
        Err(NoVerdict::Failed { error: JudgeError::NotInstalled, .. }) => {
            let claude = settings.claude.program.as_deref().unwrap_or("claude");
            let fix = "Put it on PATH, set `program` in [settings.judge.claude], or set ANTHROPIC_API_KEY.";
            unusable(&format!("the program {claude} was not found"), fix)
        }
        Err(cause) => {
            unusable(&cause.to_string(), "Correct [settings.judge], or the variables that the client starts with.")
        }
    }
}

fn list_optional_programs(setup: &Setup) -> Finding {
    let mut found = Vec::new();
    let mut absent = Vec::new();
    for (name, purpose) in OPTIONAL_PROGRAMS {
        let list = if setup.is_installed(name) { &mut found } else { &mut absent };
        list.push(format!("{name} (for {purpose})"));
    }
    let mut sentences = Vec::new();
    for (title, programs) in [("Found", found), ("Optional, and not on PATH", absent)] {
        if !programs.is_empty() {
            sentences.push(format!("{title}: {}.", programs.join(", ")));
        }
    }
    Finding::ok(Area::Services, sentences.join(" "))
}
