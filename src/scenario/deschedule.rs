//! Takes the text of a `deschedule` step to the system that has a descheduler.

use super::{Readers, StepText};
use crate::format::DeschedulerPolicy;
use crate::problem::Problem;

impl Readers {
    /// Reads a descheduler's policy. The paths of its problems lead from the step's key.
    pub fn read_descheduler(&self, given: &StepText) -> Result<DeschedulerPolicy, Problem> {
        let text = given.text()?;
        let read = self.iter().find_map(|(_, reader)| reader.read_descheduler(&text));
        let read = read.ok_or_else(|| Problem::new("no scheduler has a descheduler"))?;
        let mut policy = read.map_err(|problem| given.locate(problem))?;
        for warning in &mut policy.summary.warnings {
            *warning = given.locate(warning.clone());
        }
        Ok(policy)
    }
}
