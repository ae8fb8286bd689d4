//! Tickets: the record, what it covers, and the interface to where they are kept.

mod action;
pub mod canonical;
pub mod change;
mod ledger;
mod memory;
mod record;
pub mod time;
pub mod verdict;

pub use action::{Action, Evidence, Place};
pub use change::{Change, Commit};
pub use ledger::{Held, Ledger, Reservation, Slot};
pub use memory::MemoryLedger;
pub use record::{Reach, Ticket};
