//! A group's settings for replacing its allocations, after an update or after a crash.

use super::{JobKind, Millis};

/// How a new version replaces the old one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Update {
    /// How many allocations are replaced at a time. With 0, all are replaced at once and there is no deadline.
    pub max_parallel: u32,
    /// How many canaries start first. For a job on every node, this is a percentage of its nodes.
    pub canary: u32,
    pub auto_promote: bool,
    pub auto_revert: bool,
    /// How long an allocation must run before it counts as healthy.
    pub min_healthy_time: Millis,
    /// An allocation that is not healthy after this long is reported as unhealthy.
    pub healthy_deadline: Millis,
    /// The deployment fails if no allocation turns healthy for this long. With 0 there is no such deadline.
    pub progress_deadline: Millis,
}

impl Default for Update {
    fn default() -> Self {
        Self {
            max_parallel: 1,
            canary: 0,
            auto_promote: false,
            auto_revert: false,
            min_healthy_time: Millis::seconds(10),
            healthy_deadline: Millis::seconds(300),
            progress_deadline: Millis::seconds(600),
        }
    }
}

/// When a crashed allocation is replaced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reschedule {
    /// How many replacements are allowed in each `interval`. With `None` there is no limit.
    pub attempts: Option<u32>,
    pub interval: Millis,
    /// How long the first replacement waits.
    pub delay: Millis,
    /// The delay grows with each crash, up to this.
    pub max_delay: Millis,
    /// Each delay is the sum of the two before it. Otherwise it is twice the one before it.
    pub is_fibonacci: bool,
}

impl Reschedule {
    /// The default for a job that keeps running.
    pub const SERVICE: Self = Self {
        attempts: None,
        interval: Millis(0),
        delay: Millis::seconds(30),
        max_delay: Millis::seconds(3600),
        is_fibonacci: false,
    };
    /// The default for a job that is meant to finish.
    pub const BATCH: Self = Self {
        attempts: Some(1),
        interval: Millis::seconds(24 * 3600),
        delay: Millis::seconds(5),
        max_delay: Millis::seconds(5),
        is_fibonacci: false,
    };

    /// Returns the default for that kind of job.
    pub fn usual(kind: JobKind) -> Self {
        if kind.is_batch() { Self::BATCH } else { Self::SERVICE }
    }

    /// Returns how long a replacement waits, after this many earlier crashes.
    pub fn delay_after(self, crashes: usize) -> Millis {
        let longest = self.max_delay.max(self.delay);
        let mut before = Millis(0);
        let mut delay = self.delay;
        for _ in 0..crashes {
            let growth = if self.is_fibonacci { before } else { delay };
            before = delay;
            delay = (delay + growth).min(longest);
        }
        delay
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn delays_grow_up_to_the_longest() {
        for (is_fibonacci, expected) in [(false, [30, 60, 120, 200, 200, 200]), (true, [30, 30, 60, 90, 150, 200])] {
            let policy = Reschedule { is_fibonacci, max_delay: Millis::seconds(200), ..Reschedule::SERVICE };
            assert_eq!([0, 1, 2, 3, 4, 5].map(|crashes| policy.delay_after(crashes)), expected.map(Millis::seconds));
        }
    }
}
