//! Finds a seed with which a step fails, and cuts the scenario down while it still fails for the same cause.
//!
//! Any scenario can be made to fail by taking its nodes away. So a smaller scenario must show the same symptom, and
//! whatever fixed the original must fix it too: another seed, the reference policy, or leaving out one step or rule.
//!
//! `cuts` lists the ways to make a scenario smaller, `symptom` describes one failure, `cause` decides whether a smaller
//! scenario fails for the same reason, and `runner` plays scenarios within a budget of work.

mod cause;
mod cuts;
mod runner;
mod symptom;

use crate::problem::Problem;
use crate::scenario::{Board, Scenario};
use cause::Cause;
use runner::Runner;
use serde::{Deserialize, Serialize};
use symptom::{Ending, Failure};

/// The work that shrinking may take, counted in nodes set up and examined.
const BUDGET: u64 = 30_000_000;

/// A small scenario that fails for the same cause as a larger one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shrunk {
    /// A seed with which the original scenario fails.
    pub failing_seed: u64,
    /// The small scenario. Its last step is the one that fails, and it does so with the scenario's own seed.
    pub scenario: Scenario,
    /// What goes wrong in the small scenario, in a sentence.
    pub verdict: String,
    /// This is `false` if the search ran out of work while it might still have cut more.
    pub smallest: bool,
}

/// Shrinks a scenario for its step with this index, which is an `expect` that breaks or a step that cannot be taken.
///
/// If the run ends at an earlier step, the scenario is shrunk for that step. The scenario's own seed is tried first,
/// and then the seeds after it. The result is `None` if none of them fails.
///
/// # Errors
///
/// Fails if there is no such step, or if the scenario itself has a fault.
pub fn shrink(scenario: &Scenario, step: usize) -> Result<Option<Shrunk>, Problem> {
    shrink_within(BUDGET, scenario, step)
}

fn shrink_within(budget: u64, scenario: &Scenario, step: usize) -> Result<Option<Shrunk>, Problem> {
    if step >= scenario.steps.len() {
        return Err(Problem::new(format!("there is no step {}", step + 1)));
    }
    let mut failing = essentials(scenario, step);
    let mut runner = Runner::new(budget);
    let failure = match runner.first_failure(&failing)? {
        Ending::Passed => return Ok(None),
        Ending::NotReached(earlier_step) => return shrink_within(budget, scenario, earlier_step),
        Ending::Failed(failure) => failure,
    };
    failing.seed = failure.seed;
    let some_seed_passes = failure.seed != scenario.seed;
    // Most of the budget is kept for the cuts.
    let cause = runner.with_allowance(budget / 3, |runner| {
        Cause::find(&failing, failure.symptom.clone(), some_seed_passes, runner)
    })?;
    Ok(Some(cut_down(failing, failure, cause, &mut runner)))
}

/// Returns the scenario up to the given step, without the fields that have no effect on a run.
fn essentials(scenario: &Scenario, last_step: usize) -> Scenario {
    let mut essentials = Scenario {
        board: Board::default(),
        lesson: Default::default(),
        what_ifs: Default::default(),
        ..scenario.clone()
    };
    essentials.steps.truncate(last_step + 1);
    for step in &mut essentials.steps {
        step.note = Default::default();
        step.teaching = Default::default();
    }
    essentials
}

/// Goes round the list of cuts and keeps each one that preserves the cause, until a whole round keeps none.
fn cut_down(mut scenario: Scenario, mut failure: Failure, mut cause: Cause, runner: &mut Runner) -> Shrunk {
    let failing_seed = failure.seed;
    let mut cuts = cuts::all(&scenario);
    let mut next = 0;
    let mut rejected_in_a_row = 0;
    while rejected_in_a_row < cuts.len() && !runner.is_out_of_work() {
        next %= cuts.len();
        if let Some((smaller, its_failure)) = cause.try_cut(&cuts[next], &scenario, runner) {
            // `next` stays where it is, because a cut that worked often works again.
            scenario = Scenario { seed: its_failure.seed, ..smaller };
            failure = its_failure;
            cuts = cuts::all(&scenario);
            rejected_in_a_row = 0;
        } else {
            next += 1;
            rejected_in_a_row += 1;
        }
    }
    Shrunk {
        failing_seed,
        scenario,
        verdict: failure.text,
        smallest: !runner.is_out_of_work(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_runs_out_of_work_says_so() {
        let text = "nodes: [{name: node, count: 40, cpu: 1000, memory: 1000}]
steps: [{submit: {job: web, count: 50}}, {expect: {max_per_node: 1}}]";
        let scenario = crate::scenario::parse(text).unwrap();
        let smallest = |budget| shrink_within(budget, &scenario, 1).unwrap().unwrap().smallest;
        assert_eq!([smallest(10), smallest(BUDGET)], [false, true]);
    }
}
