//! The project, the clients and the policies that a typed command works on.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use miette::{IntoDiagnostic, miette};

use crate::client::installation::clients;
use crate::client::installation::places::Places;
use crate::client::installation::survey::Wired;
use crate::event::Client;
use crate::load::{self, Locations};

/// Policies that load together. Each hook line has its own, so that a project cannot loosen the user's.
pub struct PolicySet {
    pub locations: Locations,
    /// Those with a line that loads it.
    pub clients: Vec<Client>,
}

/// For `--client`.
pub fn client_parser() -> impl TypedValueParser<Value = Client> {
    PossibleValuesParser::new(Client::WIRABLE.map(Client::name)).map(|name| Client::named(&name).unwrap_or_default())
}

pub fn places() -> miette::Result<Places> {
    let here = std::env::current_dir().map_err(|error| miette!("The working folder cannot be read: {error}."))?;
    if let Some(named) = load::named_project().filter(|named| !named.is_dir()) {
        return Err(miette!("CLAUDE_PROJECT_DIR names {}, which is no folder.", named.display()));
    }
    Places::new(&load::project_root(&here)).into_diagnostic()
}

/// The given paths, or else what the hook lines load, the project's first. Never empty.
pub fn policy_sets(given: &[PathBuf]) -> Vec<PolicySet> {
    let mut sets = places().map(|places| wired_sets(&places)).unwrap_or_default();
    let asked_for = Locations::for_command(given);
    if !given.is_empty() {
        let is_loaded_by = |set: &&PolicySet| asked_for.paths.iter().any(|path| set.holds(path));
        let mut clients: Vec<_> = sets.iter().filter(is_loaded_by).flat_map(|set| set.clients.clone()).collect();
        clients.sort();
        clients.dedup();
        return vec![PolicySet { locations: asked_for, clients }];
    }
    // Policies are written and tried before they are wired.
    let is_unwired = |folder: &PathBuf| load::holds_a_policy(folder) && !sets.iter().any(|set| set.overlaps(folder));
    if sets.is_empty() || asked_for.paths.iter().any(is_unwired) {
        sets.insert(0, PolicySet { locations: asked_for, clients: Vec::new() });
    }
    sets
}

/// What `run` loads when this line starts it.
pub fn loaded_by(wired: &Wired, places: &Places) -> Locations {
    let named: Vec<_> = wired.line.arguments.policies.iter().map(PathBuf::from).collect();
    Locations::for_hook(&named, &places.project)
}

fn wired_sets(places: &Places) -> Vec<PolicySet> {
    let mut lines = Vec::new();
    for survey in clients::survey_all(places) {
        let usable = survey.lines.into_iter().filter(|wired| !wired.has_unknown_policies());
        lines.extend(usable.map(|wired| (survey.layout.client, wired)));
    }
    lines.sort_by_key(|(_, wired)| wired.location.scope.covers_every_project());
    let mut sets: Vec<PolicySet> = Vec::new();
    for (client, wired) in lines {
        let locations = loaded_by(&wired, places);
        match sets.iter_mut().find(|set| set.locations.paths == locations.paths) {
            Some(set) if set.clients.contains(&client) => {}
            Some(set) => set.clients.push(client),
            None => sets.push(PolicySet { locations, clients: vec![client] }),
        }
    }
    sets
}

impl PolicySet {
    fn holds(&self, path: &Path) -> bool {
        self.locations.paths.iter().any(|loaded| path.starts_with(loaded))
    }

    fn overlaps(&self, folder: &Path) -> bool {
        self.locations.paths.iter().any(|loaded| loaded.starts_with(folder))
    }
}
