//! The time by which every wait of this process ends, once one is set.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

static DEADLINE: OnceLock<Instant> = OnceLock::new();

/// Only the first call counts.
pub fn set(from_now: Duration) {
    DEADLINE.get_or_init(|| Instant::now() + from_now);
}

/// As much of the wait as there is time for.
pub fn within(wanted: Duration) -> Duration {
    DEADLINE.get().map_or(wanted, |deadline| wanted.min(deadline.saturating_duration_since(Instant::now())))
}
