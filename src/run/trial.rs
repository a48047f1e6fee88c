//! One run to its end, with no log: only its layout and its verdicts are kept.

use crate::problem::Problem;
use crate::record::Verdict;
use crate::sim::{Log, Progress, Sim};
use serde::{Deserialize, Serialize};

/// What a layout counts, and in which bins. By default: all jobs, on each node.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grouping {
    pub job: Option<String>,
    /// A label whose values are the bins.
    pub over: Option<String>,
}

pub(super) struct Trial {
    /// Each `expect`, by its step.
    pub verdicts: Vec<(u32, Verdict)>,
    /// Nodes set up and looked at, and steps taken.
    pub work: u64,
}

pub(super) fn finish(sim: &mut Sim) -> Result<Trial, Problem> {
    let (mut log, mut trial) = (Log::mute(), Trial { verdicts: Vec::new(), work: 0 });
    loop {
        let (step, _) = sim.position();
        trial.work += 1;
        match sim.tick(&mut log, None)? {
            Progress::Decided(decision, _) => trial.work += u64::from(decision.examined),
            Progress::StepDone(verdict) => trial.verdicts.extend(verdict.map(|verdict| (step, verdict))),
            Progress::Finished => break,
        }
    }
    trial.work += sim.cluster().node_ids().len() as u64;
    Ok(trial)
}

impl Grouping {
    /// The running allocations in each bin, largest first.
    pub(super) fn layout(&self, sim: &Sim) -> Result<Vec<u32>, Problem> {
        let per_node = sim.per_node(self.job.as_deref(), None)?;
        let mut layout = match &self.over {
            Some(label) => sim.per_value(&per_node, label, |_| true)?,
            None => per_node,
        };
        layout.sort_unstable_by(|a, b| b.cmp(a));
        Ok(layout)
    }
}
