//! Finds a seed with which a step fails, and cuts the scenario down while it still fails for the same cause.
//!
//! Any scenario can be made to fail by taking its nodes away. So a smaller one must show the same [`Symptom`], and
//! whatever saved the original must save it too: another seed, the reference policy, or leaving out one step or rule.

mod cuts;
mod symptom;

use crate::catalog::{self, PolicySpec};
use crate::problem::Problem;
use crate::scenario::{Action, Board, LARGEST_SEED, Scenario};
use crate::sim::Script;
use cuts::Cut;
use serde::{Deserialize, Serialize};
use symptom::{Ending, Failure, Subject, Symptom};

/// How many seeds are searched for a first failure, and at most for each smaller scenario.
const MOST_SEEDS: usize = 2000;
/// How many seeds each smaller scenario gets at least.
const FEWEST_SEEDS: usize = 60;
/// A smaller scenario gets as many seeds as the original needed to fail so many times.
const REPEATS: usize = 4;
/// How many seeds are tried to see whether leaving something out saves a scenario that never passes.
const CURE_SEEDS: usize = 3;
/// The work that shrinking may take, counted in nodes set up and looked at.
const BUDGET: u64 = 30_000_000;
/// What a run costs before it looks at any node.
const RUN_COST: u64 = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shrunk {
    /// A seed with which the scenario as it was fails.
    pub failing_seed: u64,
    /// It ends with the step that fails, and its own seed shows that.
    pub scenario: Scenario,
    pub verdict: String,
    /// `false` if the search stopped early, while it might still have been cut.
    pub smallest: bool,
}

/// Shrinks a scenario for its step with this index: an `expect` that breaks, or a step that cannot be taken. If the
/// run ends at an earlier step, it is shrunk for that one. The scenario's own seed is tried first, then those after it.
/// `None` if none of them fails.
pub fn shrink(scenario: &Scenario, step: usize) -> Result<Option<Shrunk>, Problem> {
    shrink_within(BUDGET, scenario, step)
}

fn shrink_within(budget: u64, scenario: &Scenario, step: usize) -> Result<Option<Shrunk>, Problem> {
    if step >= scenario.steps.len() {
        return Err(Problem::new(format!("there is no step {}", step + 1)));
    }
    let mut best = Scenario { board: Board::default(), ..scenario.clone() };
    best.steps.truncate(step + 1);
    best.steps
        .iter_mut()
        .for_each(|step| (step.note, step.teaching) = Default::default());
    (best.lesson, best.cures) = Default::default();

    let mut runner = Runner { spent: 0, limit: budget };
    let mut failure = match runner.first_failure(&best)? {
        Ending::Passed => return Ok(None),
        Ending::NotReached(earlier) => return shrink_within(budget, scenario, earlier),
        Ending::Failed(failure) => failure,
    };
    let failing_seed = failure.seed;
    best.seed = failing_seed;
    // Most of the budget is kept for the cuts.
    runner.limit = runner.spent + budget / 3;
    let mut cause = Cause::find(&best, failure.symptom.clone(), failing_seed != scenario.seed, &mut runner)?;
    runner.limit = budget;

    let mut cuts = cuts::all(&best);
    let mut next = 0;
    let mut misses = 0;
    while misses < cuts.len() && !runner.is_spent() {
        next %= cuts.len();
        match cause.survives(&cuts[next], &best, &mut runner) {
            Some((smaller, found)) => {
                best = Scenario { seed: found.seed, ..smaller };
                failure = found;
                cuts = cuts::all(&best);
                misses = 0;
            }
            None => {
                next += 1;
                misses += 1;
            }
        }
    }
    Ok(Some(Shrunk {
        failing_seed,
        scenario: best,
        verdict: failure.text,
        smallest: !runner.is_spent(),
    }))
}

/// Runs scenarios, and counts the work.
struct Runner {
    spent: u64,
    limit: u64,
}

impl Runner {
    fn is_spent(&self) -> bool {
        self.spent > self.limit
    }

    /// How the scenario ends with its own seed, and then with each next one for as long as the budget lasts.
    fn endings<'a>(
        &'a mut self,
        scenario: &'a Scenario,
    ) -> Result<impl Iterator<Item = Result<Ending, Problem>> + 'a, Problem> {
        self.spent += reading_cost(scenario);
        let expect = match scenario.steps.last().map(|step| &step.action) {
            Some(Action::Expect(expect)) => Some(expect),
            _ => None,
        };
        let subject = Subject {
            script: Script::compile(scenario)?.into(),
            steps: scenario.steps.len(),
            expect,
        };
        Ok((scenario.seed..=LARGEST_SEED).map_while(move |seed| {
            self.spent += RUN_COST;
            (seed == scenario.seed || !self.is_spent()).then(|| subject.play(seed, &mut self.spent))
        }))
    }

    /// The first ending that is not a pass, if there is one.
    fn first_failure(&mut self, scenario: &Scenario) -> Result<Ending, Problem> {
        let first = self
            .endings(scenario)?
            .take(MOST_SEEDS)
            .find(|ending| !matches!(ending, Ok(Ending::Passed)));
        first.unwrap_or(Ok(Ending::Passed))
    }

    fn ever_passes(&mut self, scenario: &Scenario, seeds: usize) -> bool {
        let endings = self.endings(scenario).into_iter().flatten();
        endings
            .take(seeds)
            .map_while(Result::ok)
            .any(|ending| matches!(ending, Ending::Passed))
    }

    fn passes_under_reference(&mut self, scenario: &Scenario) -> bool {
        let mut scenario = Scenario { policy: PolicySpec::preset(catalog::REFERENCE), ..scenario.clone() };
        scenario.steps.iter_mut().for_each(|step| step.pin.clear());
        self.ever_passes(&scenario, 1)
    }

    fn is_cured_by(&mut self, removal: &Cut, scenario: &Scenario) -> bool {
        removal
            .make(scenario)
            .is_some_and(|without| self.ever_passes(&without, CURE_SEEDS))
    }
}

/// The work of reading a scenario's jobspecs and manifests, which in an import outweighs that of running it.
fn reading_cost(scenario: &Scenario) -> u64 {
    let in_steps = scenario.steps.iter().filter_map(|step| match &step.action {
        Action::Submit(submit) => Some(&**submit),
        _ => None,
    });
    let texts = scenario
        .start
        .iter()
        .chain(in_steps)
        .flat_map(|it| it.nomad.iter().chain(&it.kubernetes));
    texts.map(|text| text.len() as u64).sum()
}

/// What is known of why the original fails. A smaller scenario must agree with all of it.
struct Cause {
    symptom: Symptom,
    /// How many seeds a smaller scenario gets to show the symptom in. A rare failure needs more.
    seeds: usize,
    /// Whether some seed passes.
    by_luck: bool,
    /// Whether the reference policy passes.
    by_policy: bool,
    /// The steps, rules and starting jobs without any one of which it passes. Where luck decides, a pass would prove
    /// nothing about them, so there are none.
    cures: Vec<Cut>,
}

impl Cause {
    /// Studies a scenario whose own seed shows the symptom. `by_luck` says that another seed is known to pass.
    fn find(scenario: &Scenario, symptom: Symptom, mut by_luck: bool, runner: &mut Runner) -> Result<Self, Problem> {
        let by_policy = runner.passes_under_reference(scenario);
        // Half of the work that is left is kept for the cures.
        let limit = runner.limit;
        runner.limit -= limit.saturating_sub(runner.spent) / 2;
        let mut seeds = 0;
        let mut repeats = 0;
        for ending in runner.endings(scenario)?.take(MOST_SEEDS).map_while(Result::ok) {
            seeds += 1;
            by_luck |= matches!(ending, Ending::Passed);
            repeats += usize::from(matches!(ending, Ending::Failed(failure) if failure.symptom == symptom));
            if repeats >= REPEATS && (by_luck || seeds >= FEWEST_SEEDS) {
                break;
            }
        }
        runner.limit = limit;
        let removals = cuts::single_removals(scenario);
        let cures = removals.filter(|removal| !by_luck && !runner.is_spent() && runner.is_cured_by(removal, scenario));
        Ok(Self {
            symptom,
            seeds: seeds.max(FEWEST_SEEDS),
            by_luck,
            by_policy,
            cures: cures.collect(),
        })
    }

    /// The scenario that a cut makes and its failure, if that has this cause. The cures are then renumbered for it.
    fn survives(&mut self, cut: &Cut, scenario: &Scenario, runner: &mut Runner) -> Option<(Scenario, Failure)> {
        let cures: Vec<Cut> = self.cures.iter().map(|cure| cure.after(cut)).collect::<Option<_>>()?;
        let smaller = cut.make(scenario)?;
        let failure = self.shown_by(&smaller, runner)?;
        let is_saved_alike = (!self.by_policy || runner.passes_under_reference(&smaller))
            && cures.iter().all(|cure| runner.is_cured_by(cure, &smaller));
        is_saved_alike.then(|| {
            self.cures = cures;
            (smaller, failure)
        })
    }

    /// A failure of the scenario with this symptom. Where luck decides, some other seed must pass.
    fn shown_by(&self, scenario: &Scenario, runner: &mut Runner) -> Option<Failure> {
        let mut alike = None;
        let mut needs_a_pass = self.by_luck;
        for ending in runner.endings(scenario).ok()?.take(self.seeds) {
            match ending.ok()? {
                Ending::Passed => needs_a_pass = false,
                Ending::Failed(failure) if failure.symptom == self.symptom => alike = alike.or(Some(failure)),
                Ending::Failed(_) | Ending::NotReached(_) => {}
            }
            if alike.is_some() && !needs_a_pass {
                return alike;
            }
        }
        None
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
