//! What was said and done in a session, whichever client recorded it.

mod conversation;
mod past;
mod ruling;

pub use conversation::{Answer, BRIEF, Choice, Conversation, HOOK_TEXT, PassedOver, REWOUND, Said, Turn, join_lines};
pub use past::{CallRecord, Delivery, History, Member, Message, Outcome, PastCall, Query, Whose, Window};
pub use ruling::Ruling;
