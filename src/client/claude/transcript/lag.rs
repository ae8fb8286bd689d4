//! Waiting for a transcript that lags the hook. Once the pending call's line is there, so is all that led to it.

use std::io;
use std::thread::sleep;
use std::time::{Duration, Instant};

use chrono::{TimeDelta, Utc};

use super::touches;
use super::tree::{Session, Tree};

const LONGEST_WAIT: Duration = Duration::from_millis(500);
/// A `PermissionRequest` names no call to wait for. This covers the client's usual delay in writing.
const BLIND_WAIT: Duration = Duration::from_millis(150);
const POLL: Duration = Duration::from_millis(10);
/// A file that has been still for longer is not being written.
const QUIET: TimeDelta = TimeDelta::seconds(30);
/// The pending call is among the last lines, if it is there.
const TAIL_LINES: usize = 256;

/// The lengths of the files that a pending call adds to.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Extent {
    root: u64,
    acting: u64,
}

pub fn extent(tree: &Tree) -> Extent {
    Extent { root: tree.root.end, acting: tree.acting().end }
}

/// Returns how much there is to read afterwards.
pub fn wait(session: &Session) -> io::Result<Extent> {
    let deadline = Instant::now() + if session.pending_call.is_some() { LONGEST_WAIT } else { BLIND_WAIT };
    let mut searched = None;
    loop {
        let tree = Tree::open(session)?;
        let acting = tree.acting();
        let is_still = acting.modified.is_some_and(|at| Utc::now() - at > QUIET);
        let has_call = match &session.pending_call {
            Some(id) if searched != Some(acting.end) => touches::find(acting, id, TAIL_LINES)?.is_some(),
            _ => false,
        };
        if is_still || has_call || Instant::now() >= deadline {
            return Ok(extent(&tree));
        }
        searched = Some(acting.end);
        sleep(POLL);
    }
}
