//! Making sense of the lines that Claude Code writes. Reading the files is `transcript`'s job.

mod calls;
mod dialog;
mod envelope;
mod line;
mod listener;
mod speech;

pub use calls::{Pairing, outcome_of};
pub use line::{Line, Parent, Role, is_bookkeeping, is_session_end};
pub use listener::{Heard, Listener};
pub use speech::{Budget, Speaker, Speech};
