//! The queue plugin, which decides the order in which jobs are evaluated.
//!
//! The kernel keeps track of which jobs need an evaluation, and never pushes a job that is already in the queue. The
//! shared queues are in `plugins::queues`.

use crate::engine::cluster::Cluster;
use crate::model::{JobId, Millis};
use dyn_clone::DynClone;

/// Orders the jobs that wait for an evaluation.
pub trait Queue: DynClone {
    /// Adds a job that is not in the queue.
    fn push(&mut self, cluster: &Cluster, job: JobId);

    /// Removes and returns the job to evaluate next.
    ///
    /// A queue may return `None` while it still has jobs, for example to keep room free for a reservation. It is asked
    /// again after every evaluation and every move of the clock. A job that is held back does not keep a step going.
    fn pop(&mut self, cluster: &Cluster, now: Millis) -> Option<JobId>;
}

dyn_clone::clone_trait_object!(Queue);
