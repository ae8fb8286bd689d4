//! Tickets: the record, what it covers, and the interface to where they are kept.

pub mod act;
mod action;
pub mod canonical;
pub mod change;
pub mod confirmation;
mod ledger;
mod memory;
mod record;
pub mod time;
pub mod verdict;

pub use action::{Action, Evidence, Place};
pub use change::{Change, Commit};
pub use ledger::{Held, Ledger, Places, Reservation, Spent};
pub use memory::MemoryLedger;
pub use record::{Owner, Reach, Slot, Ticket};
