//! Which of the user's words and answers grant an action.
//!
//! Whose words they are is settled before they get here. No word of any language is written here either: a
//! [`Lexicon`] sorts phrases into classes, and the rules speak only of classes.
//!
//! | Stage | Where |
//! |---|---|
//! | Text becomes terms, each the longest phrase that is known | `topic`, `terms` |
//! | Terms are cut into clauses | `message` |
//! | A clause is a request, a yes, or something else | `request`, `surroundings`, `object`, `answer`, `offer`, `stance` |
//! | The conversation is folded, newest first | `search`, `later`, `refusal` |
//!
//! The strict reading wants a known shape of request or of yes, that nothing hedges and nothing later withdraws. When
//! unsure it finds nothing, and says why.

mod answer;
mod class;
mod doubt;
mod later;
mod lexicon;
mod message;
mod object;
mod offer;
mod refusal;
mod request;
mod search;
mod stance;
mod surroundings;
mod terms;
mod topic;

pub use class::{Class, Classes};
pub use later::taken_back;
pub use lexicon::{ActionWords, Lexicon};
pub use refusal::refusal;
pub use search::{Found, Skipped, answered, said};
pub use topic::{Lifetime, Sought, Vocabulary};
