//! Transcript lines to words, answers and touches; consent.

mod board;
pub mod consent;
mod conversation;
pub mod hearing;
mod history;
mod ruling;
mod script;
pub mod transcript;

pub use board::Board;
pub use conversation::{Answer, Choice, Conversation, PassedOver, Said, Turn};
pub use history::{History, Message, Outcome, Query, Touch, Window};
pub use ruling::{Ruling, RulingRecord};
pub use script::Script;
