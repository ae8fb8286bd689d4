//! How far a replay has got, on stderr.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const REDRAWN_EVERY: Duration = Duration::from_millis(200);
/// A log of stderr gets a line now and then instead of a redrawn one.
const LOGGED_EVERY: Duration = Duration::from_secs(5);

pub struct Progress {
    total_bytes: u64,
    /// The bytes of the sessions that are finished.
    finished_bytes: u64,
    shown_at: Instant,
    on_terminal: bool,
    is_drawn: bool,
}

impl Progress {
    pub fn new(transcripts: &[PathBuf]) -> Self {
        Self {
            total_bytes: transcripts.iter().map(|path| size(path)).sum(),
            finished_bytes: 0,
            shown_at: Instant::now(),
            on_terminal: std::io::stderr().is_terminal(),
            is_drawn: false,
        }
    }

    pub fn finish(&mut self, transcript: &Path) {
        self.finished_bytes += size(transcript);
    }

    pub fn show(&mut self, bytes_of_this_session: u64) {
        if self.shown_at.elapsed() < if self.on_terminal { REDRAWN_EVERY } else { LOGGED_EVERY } {
            return;
        }
        let percent = (self.finished_bytes + bytes_of_this_session) * 100 / self.total_bytes.max(1);
        let line = format!("replaying: {}% of {} MB", percent.min(100), self.total_bytes >> 20);
        let _ = if self.on_terminal {
            write!(std::io::stderr(), "\r{line}")
        } else {
            writeln!(std::io::stderr(), "{line}")
        };
        self.shown_at = Instant::now();
        self.is_drawn = self.on_terminal;
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.is_drawn) {
            let _ = write!(std::io::stderr(), "\r\x1b[K");
        }
    }
}

fn size(path: &Path) -> u64 {
    std::fs::metadata(path).map_or(0, |about| about.len())
}
