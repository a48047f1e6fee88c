//! What a system's reader makes of the text of a `deschedule` step.

use crate::engine::kernel::Kernel;
use crate::problem::Problem;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// A program that evicts running work, so that the scheduler places it again.
pub trait Descheduler {
    /// Makes one pass over the cluster. It logs the step's sentence, stops what it evicts, and places nothing.
    fn run_pass(&self, kernel: &mut Kernel) -> Result<(), Problem>;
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
