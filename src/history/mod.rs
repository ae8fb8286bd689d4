//! What was said and done in a session, whichever client recorded it.

mod conversation;
mod past;
mod ruling;

pub use conversation::{Answer, Choice, Conversation, PassedOver, Said, Turn, join_lines};
pub use past::{CallRecord, History, MACHINE_PROMPT, Message, Outcome, PastCall, Query, Window};
pub use ruling::Ruling;
