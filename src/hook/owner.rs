//! Whether a hook line is the project's.

use std::path::PathBuf;

use crate::client::installation::clients;
use crate::client::installation::places::Places;
use crate::load::Locations;
use crate::ticket::Owner;

/// Policies outside the project are the project's too, when only its own settings name them.
pub fn owner_of(locations: &Locations) -> Owner {
    if locations.is_project_line() {
        return Owner::Project;
    }
    let Ok(places) = Places::new(&locations.project) else { return Owner::Everyone };
    let mut owner = Owner::Everyone;
    for wired in clients::survey_all(&places).into_iter().flat_map(|survey| survey.lines) {
        let named: Vec<PathBuf> = wired.line.arguments.policies.iter().map(PathBuf::from).collect();
        if Locations::for_hook(&named, &locations.project).paths != locations.paths {
            continue;
        }
        if wired.location.scope.covers_every_project() {
            return Owner::Everyone;
        }
        owner = Owner::Project;
    }
    owner
}
