//! The `deschedule` step, which carries out one pass of a descheduler.

use crate::engine::kernel::Kernel;
use crate::format::Descheduler;
use crate::model::AllocId;
use crate::problem::Problem;

/// Makes the pass, and returns what it has evicted.
pub fn run_pass(kernel: &mut Kernel, descheduler: &dyn Descheduler) -> Result<Vec<AllocId>, Problem> {
    let pass = descheduler.plan_pass(kernel)?;
    kernel.count_work(pass.work);
    kernel.warn_all(pass.warning);
    kernel.log_action(|_| pass.sentence);
    for note in pass.notes {
        kernel.log_note(|_| note);
    }
    if !pass.evictions.is_empty() {
        // Work that was waiting competes with the replacements for the room, and is older than they are.
        kernel.retry_blocked_jobs();
    }
    let mut evicted = Vec::new();
    for eviction in pass.evictions {
        kernel.stop_alloc(eviction.alloc, eviction.status, eviction.reason);
        kernel.enqueue(kernel.cluster().alloc(eviction.alloc).job);
        evicted.push(eviction.alloc);
    }
    Ok(evicted)
}
