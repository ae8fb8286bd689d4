//! Optional programs that a policy can ask: Orca, cc-notes and cc-present.

pub mod notes;
pub mod orca;
pub mod present;
