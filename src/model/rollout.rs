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
    /// The delay doubles with each crash, up to this.
    pub max_delay: Millis,
}

impl Reschedule {
    /// The default for a job that keeps running.
    pub const SERVICE: Self = Self {
        attempts: None,
        interval: Millis(0),
        delay: Millis::seconds(30),
        max_delay: Millis::seconds(3600),
    };
    /// The default for a job that is meant to finish.
    pub const BATCH: Self = Self {
        attempts: Some(1),
        interval: Millis::seconds(24 * 3600),
        delay: Millis::seconds(5),
        max_delay: Millis::seconds(5),
    };

    /// Returns the default for that kind of job.
    pub fn usual(kind: JobKind) -> Self {
        if kind.is_batch() { Self::BATCH } else { Self::SERVICE }
    }
}
