//! Reading the event from stdin.

use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;

use super::failsafe;
use crate::event::Client;
use crate::value::json::parse_leniently;

const LARGEST_EVENT: u64 = 64 << 20;
/// A client writes the event at once. A script may leave an empty pipe open for ever.
const FIRST_BYTE_WAIT: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error("the event cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("the event is larger than the limit of {} MB", LARGEST_EVENT >> 20)]
    TooLarge,
    #[error("the event is not readable JSON: {0}")]
    NotJson(#[from] serde_json::Error),
    #[error("the event is not a JSON object")]
    NotAnObject,
}

/// Whether the first bytes on stdin hold a `{`. Nothing is taken from it.
pub fn has_event() -> bool {
    if io::stdin().is_terminal() {
        return false;
    }
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(io::stdin().lock().fill_buf().is_ok_and(|start| start.contains(&b'{'))));
    receiver.recv_timeout(FIRST_BYTE_WAIT).unwrap_or(false)
}

pub fn read(client: Client) -> Result<Value, InputError> {
    let mut bytes = Vec::new();
    let length = io::stdin().lock().take(LARGEST_EVENT + 1).read_to_end(&mut bytes);
    // Known before parsing, which may run out of memory.
    if let Some(name) = event_name_in(&bytes) {
        failsafe::guess(client, name);
    }
    if length? as u64 > LARGEST_EVENT {
        // A client whose write fails may count the hook as failed, whatever it printed.
        let _ = io::copy(&mut io::stdin().lock(), &mut io::sink());
        return Err(InputError::TooLarge);
    }
    let payload = parse_leniently(&bytes)?;
    if payload.is_object() { Ok(payload) } else { Err(InputError::NotAnObject) }
}

/// Clients name the event before the tool's input, so a cut or oversized payload still says what it was.
fn event_name_in(bytes: &[u8]) -> Option<&str> {
    const KEY: &[u8] = b"\"hook_event_name\"";
    // `memchr` would first ask the processor for its features, which in a virtual machine takes longer than this.
    let after_key = bytes.get(bytes.windows(KEY.len()).position(|window| window == KEY)? + KEY.len()..)?;
    let mut parts = after_key.splitn(3, |byte| *byte == b'"');
    let (colon, name, _rest) = (parts.next()?, parts.next()?, parts.next()?);
    std::str::from_utf8(name).ok().filter(|name| colon.trim_ascii() == b":" && !name.is_empty())
}
