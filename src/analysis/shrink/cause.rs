//! Works out why a scenario fails, and decides whether a smaller scenario fails for the same reason.

use super::cuts::{self, Cut};
use super::runner::{MAX_SEEDS, Runner};
use super::symptom::{Ending, Failure, Symptom};
use crate::catalog::{self, PolicySpec};
use crate::problem::Problem;
use crate::scenario::Scenario;

/// Each smaller scenario gets at least this many seeds to show the symptom.
const MIN_SEEDS: usize = 60;
/// A smaller scenario gets as many seeds as the original needed to fail this many times.
const REPEATS: usize = 4;
/// This many seeds are tried to see whether leaving something out fixes a scenario that never passes.
const SEEDS_PER_FIX: usize = 3;

/// What is known about why the original scenario fails. A smaller scenario must agree with all of it.
pub(super) struct Cause {
    symptom: Symptom,
    /// How many seeds a smaller scenario gets to show the symptom. A rare failure needs more.
    seeds: usize,
    some_seed_passes: bool,
    reference_policy_passes: bool,
    /// The removals of one step, rule or starting job that make the scenario pass. There are none if some seed passes
    /// anyway, because a pass would then prove nothing about the removal.
    fixes: Vec<Cut>,
}

impl Cause {
    /// Studies a scenario whose own seed shows the symptom. `some_seed_passes` says whether a pass is already known.
    pub fn find(
        scenario: &Scenario,
        symptom: Symptom,
        some_seed_passes: bool,
        runner: &mut Runner,
    ) -> Result<Self, Problem> {
        let mut cause = Self {
            symptom,
            seeds: MIN_SEEDS,
            some_seed_passes,
            reference_policy_passes: passes_under_reference_policy(scenario, runner),
            fixes: Vec::new(),
        };
        // The other half of the work is kept for the search for fixes.
        runner.with_half_of_the_rest(|runner| cause.sample_seeds(scenario, runner))?;
        if !cause.some_seed_passes {
            for removal in cuts::single_removals(scenario) {
                if !runner.is_out_of_work() && is_fixed_by(&removal, scenario, runner) {
                    cause.fixes.push(removal);
                }
            }
        }
        Ok(cause)
    }

    /// Finds out how rare the symptom is, and whether any seed passes.
    fn sample_seeds(&mut self, scenario: &Scenario, runner: &mut Runner) -> Result<(), Problem> {
        let mut seeds_tried = 0;
        let mut repeats = 0;
        for ending in runner.endings(scenario)?.take(MAX_SEEDS).map_while(Result::ok) {
            seeds_tried += 1;
            match ending {
                Ending::Passed => self.some_seed_passes = true,
                Ending::Failed(failure) if failure.symptom == self.symptom => repeats += 1,
                Ending::Failed(_) | Ending::NotReached(_) => {}
            }
            if repeats >= REPEATS && (self.some_seed_passes || seeds_tried >= MIN_SEEDS) {
                break;
            }
        }
        self.seeds = seeds_tried.max(MIN_SEEDS);
        Ok(())
    }

    /// Makes the cut, and returns the smaller scenario and its failure if that has this cause. In that case the fixes
    /// are renumbered, so that they refer to the smaller scenario.
    pub fn try_cut(&mut self, cut: &Cut, scenario: &Scenario, runner: &mut Runner) -> Option<(Scenario, Failure)> {
        let fixes: Vec<Cut> = self
            .fixes
            .iter()
            .map(|fix| fix.renumbered_after(cut))
            .collect::<Option<_>>()?;
        let smaller = cut.apply(scenario)?;
        let failure = self.find_same_failure(&smaller, runner)?;
        if self.reference_policy_passes && !passes_under_reference_policy(&smaller, runner) {
            return None;
        }
        if !fixes.iter().all(|fix| is_fixed_by(fix, &smaller, runner)) {
            return None;
        }
        self.fixes = fixes;
        Some((smaller, failure))
    }

    /// Looks for a seed that shows the symptom. If some seed passes the original, some seed must pass this one too.
    fn find_same_failure(&self, scenario: &Scenario, runner: &mut Runner) -> Option<Failure> {
        let mut first_match = None;
        let mut needs_a_pass = self.some_seed_passes;
        for ending in runner.endings(scenario).ok()?.take(self.seeds) {
            match ending.ok()? {
                Ending::Passed => needs_a_pass = false,
                Ending::Failed(failure) if failure.symptom == self.symptom => {
                    first_match.get_or_insert(failure);
                }
                Ending::Failed(_) | Ending::NotReached(_) => {}
            }
            if first_match.is_some() && !needs_a_pass {
                return first_match;
            }
        }
        None
    }
}

fn passes_under_reference_policy(scenario: &Scenario, runner: &mut Runner) -> bool {
    let mut scenario = Scenario { policy: PolicySpec::preset(catalog::REFERENCE), ..scenario.clone() };
    // Pins would force the original's choices on the reference policy.
    for step in &mut scenario.steps {
        step.pin.clear();
    }
    runner.ever_passes(&scenario, 1)
}

fn is_fixed_by(removal: &Cut, scenario: &Scenario, runner: &mut Runner) -> bool {
    removal
        .apply(scenario)
        .is_some_and(|without| runner.ever_passes(&without, SEEDS_PER_FIX))
}
