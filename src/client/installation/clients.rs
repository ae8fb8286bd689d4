//! Each client's part in an installation.

use super::layout::{Layout, Obstacle};
use super::places::Places;
use super::survey::Survey;
use crate::client::{claude, codex, copilot, gemini, opencode};
use crate::event::Client;

pub fn layout(client: Client, places: &Places) -> Layout {
    match client {
        Client::Claude | Client::Cursor => claude::settings::layout(places),
        Client::Codex => codex::settings::layout(places),
        Client::Gemini => gemini::settings::layout(places),
        Client::Copilot => copilot::settings::layout(places),
        Client::OpenCode => opencode::settings::layout(places),
    }
}

/// What keeps the client from running lines that are themselves right.
pub fn obstacles(survey: &Survey, places: &Places) -> Vec<Obstacle> {
    match survey.layout.client {
        Client::Claude | Client::Cursor => claude::settings::obstacles(survey),
        Client::Codex => codex::settings::obstacles(survey, places),
        Client::Gemini => gemini::settings::obstacles(survey, places),
        Client::Copilot => copilot::settings::obstacles(survey, places),
        Client::OpenCode => opencode::settings::obstacles(survey),
    }
}

pub fn survey_all(places: &Places) -> Vec<Survey> {
    Client::WIRABLE.into_iter().map(|client| Survey::read(layout(client, places), places)).collect()
}
