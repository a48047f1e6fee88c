//! What a system's reader makes of the text of a `deschedule` step.

use crate::engine::cluster::AllocStatus;
use crate::engine::kernel::Kernel;
use crate::model::AllocId;
use crate::problem::Problem;
use crate::record::StopReason;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// A program that evicts running work, so that the scheduler places it again.
pub trait Descheduler {
    /// Works out what one pass over the cluster would do.
    fn plan_pass(&self, kernel: &Kernel) -> Result<DeschedulerPass, Problem>;
}

/// What one pass does, and what the log says of it.
pub struct DeschedulerPass {
    /// The sentence with which the step opens.
    pub sentence: String,
    /// What each plugin has seen, and why it evicts no more than it does.
    pub notes: Vec<String>,
    pub evictions: Vec<Eviction>,
    pub warning: Option<Problem>,
    /// What the pass has cost, in the units of [`crate::limits::WORK`].
    pub work: u64,
}

pub struct Eviction {
    pub alloc: AllocId,
    /// The status that it ends with.
    pub status: AllocStatus,
    pub reason: StopReason,
}

/// A descheduler's policy that has been read.
pub struct DeschedulerPolicy {
    /// The descheduler that follows the policy.
    pub descheduler: Rc<dyn Descheduler>,
    /// A text that gives the same pass, written afresh from what was understood.
    pub redacted: String,
    pub summary: DeschedulerSummary,
}

/// What the page shows of a descheduler's policy before it is run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DeschedulerSummary {
    pub profiles: Vec<ProfileSummary>,
    /// What the user should know, though the policy can be used.
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProfileSummary {
    pub name: String,
    /// The enabled plugins in the order in which they run, each with a sentence on what it evicts.
    pub plugins: Vec<(String, String)>,
}
