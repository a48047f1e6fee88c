//! Decides which jobs a rebalance can move.
//!
//! A rebalance names a job's *line*. That is the job's own name or, for the jobs that a churn brings, the churn's name.

use placeground::record::{JobView, Picture};
use placeground::scenario::Rebalance;

pub fn is_movable(job: &JobView) -> bool {
    !job.stopped && !job.kind.on_every_node()
}

/// Returns whether a rebalance of this name moves the job.
pub fn is_moved_by(name: &str, job: &JobView) -> bool {
    is_movable(job) && (name == Rebalance::ALL_JOBS || name == job.line())
}

/// Returns the name to preview first, if the user asked for this one.
pub fn first_choice(picture: &Picture, asked_for: &str) -> String {
    let is_asked_for = |job: &&JobView| is_movable(job) && (job.name == asked_for || job.line() == asked_for);
    let name = picture
        .jobs()
        .iter()
        .find(is_asked_for)
        .map_or(Rebalance::ALL_JOBS, JobView::line);
    // A job with one allocation cannot be uneven by itself, but only together with others.
    let mut allocs = picture.running().filter(|alloc| is_moved_by(name, picture.job(alloc.job)));
    let has_several = allocs.nth(1).is_some();
    if has_several { name } else { Rebalance::ALL_JOBS }.into()
}
