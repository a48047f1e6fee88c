//! One run to its end, with no log: only its layout and its verdicts are kept.

use crate::model::GroupId;
use crate::problem::Problem;
use crate::record::Verdict;
use crate::sim::{Log, Progress, Script, Sim};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;

/// What a layout counts, and in which bins. By default: all jobs, on each node.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grouping {
    pub job: Option<String>,
    /// A label whose values are the bins.
    pub over: Option<String>,
}

/// The step that a run could not take because of where earlier work landed, such as a `promote` whose canary found
/// no room. Another seed or policy may get past it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Halt {
    /// The step, from 1.
    pub step: u32,
    pub reason: String,
}

impl Halt {
    /// Sorts the problem that ended a run. One that lies in the scenario itself stays an error.
    pub(super) fn of(problem: Problem) -> Result<Self, Problem> {
        match problem.step().filter(|_| problem.depends_on_run) {
            Some(step) => Ok(Self { step: step as u32 + 1, reason: problem.message }),
            None => Err(problem),
        }
    }
}

#[derive(Default)]
pub(super) struct Trial {
    /// Each `expect` that was reached, by its step.
    pub verdicts: Vec<(u32, Verdict)>,
    /// Set if the run could not finish.
    pub halt: Option<Halt>,
    /// For each group, the step and number of its last placement that found no node.
    pub misses: BTreeMap<GroupId, (u32, u32)>,
    /// Nodes set up and looked at, and steps taken.
    pub work: u64,
}

/// Plays a run as far as it goes. Only a fault in the scenario itself is an error.
pub(super) fn finish(sim: &mut Sim) -> Result<Trial, Problem> {
    finish_in(&mut Log::mute(), sim)
}

fn finish_in(log: &mut Log, sim: &mut Sim) -> Result<Trial, Problem> {
    let mut trial = Trial::default();
    while trial.halt.is_none() {
        let (step, _) = sim.position();
        trial.work += 1;
        match sim.tick(log, None) {
            Ok(Progress::Decided(decision, _)) => {
                trial.work += u64::from(decision.examined);
                if decision.landed.is_none() {
                    trial.misses.insert(decision.group, (step, decision.number));
                }
            }
            Ok(Progress::StepDone(verdict)) => trial.verdicts.extend(verdict.map(|verdict| (step, verdict))),
            Ok(Progress::Finished) => break,
            Err(problem) => trial.halt = Some(Halt::of(problem)?),
        }
    }
    trial.work += sim.cluster().node_ids().len() as u64;
    Ok(trial)
}

/// The warnings of one run, whether or not it can finish.
pub fn warnings(script: &Rc<Script>, seed: u64) -> Result<Vec<Problem>, Problem> {
    let mut log = Log::mute();
    log.warnings.clone_from(&script.warnings);
    finish_in(&mut log, &mut Sim::new(script.clone(), seed))?;
    Ok(log.warnings)
}

impl Grouping {
    /// The running allocations in each bin, largest first. A run that could not finish has no layout.
    pub(super) fn layout(&self, sim: &Sim, trial: &Trial) -> Result<Vec<u32>, Problem> {
        if trial.halt.is_some() {
            return Ok(Vec::new());
        }
        let per_node = sim.per_node(self.job.as_deref(), None)?;
        let mut layout = match &self.over {
            Some(label) => sim.per_value(&per_node, label, |_| true)?,
            None => per_node,
        };
        layout.sort_unstable_by(|a, b| b.cmp(a));
        Ok(layout)
    }
}
