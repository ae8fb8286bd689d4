//! Events and replies, whichever client they come from and go to.

mod client;
mod kind;
mod payload;
mod reply;
pub mod tool;

pub use client::{Client, EffectKind};
pub use kind::EventKind;
pub use payload::{CallForm, Event, MAIN_AGENT};
pub use reply::{Permission, Reply};
