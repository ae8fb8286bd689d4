//! Trying again, inside one deadline.

use std::time::{Duration, Instant};

use super::error::JudgeError;

pub struct Deadline {
    started: Instant,
    length: Duration,
}

impl Deadline {
    pub fn starting_now(length: Duration) -> Self {
        Self { started: Instant::now(), length }
    }

    pub fn left(&self) -> Duration {
        self.length.saturating_sub(self.started.elapsed())
    }
}

pub struct Schedule {
    retries: u32,
    /// No retry is made unless more than this would be left for it.
    least_time: Duration,
}

/// Jev is quick, so it is tried as often as fits. The count only stops a server that keeps asking for no wait.
pub const JEV: Schedule = Schedule { retries: 5, least_time: Duration::ZERO };
pub const LLM: Schedule = Schedule { retries: 2, least_time: Duration::from_secs(5) };

const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(5);

impl Schedule {
    /// Calls `attempt` with the time left, until it succeeds or no retry fits.
    pub fn run<T>(
        &self,
        deadline: &Deadline,
        attempt: impl Fn(Duration) -> Result<T, JudgeError>,
    ) -> Result<T, JudgeError> {
        let mut retries = 0;
        loop {
            let left = deadline.left();
            if left.is_zero() {
                return Err(JudgeError::TimedOut);
            }
            let outcome = attempt(left);
            let Err(JudgeError::Transient { wait: asked, .. }) = outcome else { return outcome };
            let Some(wait) = self.wait(retries, asked, deadline.left()) else { return outcome };
            std::thread::sleep(wait);
            retries += 1;
        }
    }

    fn wait(&self, retries: u32, asked: Option<Duration>, left: Duration) -> Option<Duration> {
        let wait = asked.unwrap_or_else(|| (FIRST_WAIT * 2u32.pow(retries)).min(LONGEST_WAIT));
        (retries < self.retries && left.saturating_sub(wait) > self.least_time).then_some(wait)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(count: f64) -> Duration {
        Duration::from_secs_f64(count)
    }

    #[test]
    fn waits_double_up_to_five_seconds() {
        let waits: Vec<_> = (0..).map_while(|retries| JEV.wait(retries, None, seconds(60.0))).collect();
        assert_eq!(waits, [0.5, 1.0, 2.0, 4.0, 5.0].map(seconds));
    }

    #[test]
    fn a_wait_that_would_not_fit_is_never_started() {
        assert_eq!(JEV.wait(0, Some(seconds(3.0)), seconds(4.0)), Some(seconds(3.0)));
        assert_eq!(JEV.wait(0, Some(seconds(4.0)), seconds(4.0)), None);
        assert_eq!(LLM.wait(0, None, seconds(6.0)), Some(seconds(0.5)));
        assert_eq!(LLM.wait(0, None, seconds(5.0)), None);
        assert_eq!(LLM.wait(0, Some(Duration::MAX), seconds(20.0)), None);
    }
}
