//! The coding agents that run the hook: a folder each, behind the methods of [`crate::event::Client`].

// The methods.
mod decode;
mod encode;
mod gaps;
pub mod installation;
mod session;

// The clients.
pub mod claude;
pub mod codex;
pub mod copilot;
mod cursor;
pub mod gemini;
pub mod opencode;

// What they share.
mod arguments;
mod call_id;
mod decoded;
mod folders;
mod outgoing;
mod past;
mod patch;
mod replayed;
mod timeline;
mod tools;
mod wire;

pub use arguments::Arguments;
pub use claude::replay::transcripts_in;
pub use decode::DecodeError;
pub use gaps::{Gap, gaps};
pub use replayed::ReplayedCall;
