//! What was said and done in a session, whichever client recorded it.

mod conversation;
mod past;
mod ruling;

pub use conversation::{Answer, Choice, Conversation, PassedOver, Said, Turn, join_lines};
pub use past::{CallRecord, History, MACHINE_PROMPT, Member, Message, Outcome, PastCall, Query, Whose, Window};
pub use ruling::Ruling;
