//! How likely each end of a scenario is: by many seeds, or by every path that its draws can take.

use super::tally::Tally;
use super::trial::{Grouping, Halt, finish};
use crate::problem::Problem;
use crate::random::{Path, Rng};
use crate::sim::{Script, Sim};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The work that exact odds may take, counted in nodes set up and looked at.
const EXACT_BUDGET: f64 = 2e7;

/// Why a check is refused that would pass only because it asks for nothing.
pub const NOTHING_TO_CHECK: &str = "there is no expectation to check; add a step such as `expect: {pending: 0}`";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Odds {
    /// Absent where the chances are exact.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runs: Option<u64>,
    /// The likeliest first.
    pub outcomes: Vec<Outcome>,
    pub expectations: Vec<Expectation>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The running allocations on each node at the end, or in each bin of a grouping, largest first.
    /// It is empty for runs that cannot finish.
    pub layout: Vec<u32>,
    /// Set for the runs that cannot get past one step. The reason is that of the lowest seed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unfinished: Option<Halt>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runs: Option<u64>,
    /// The lowest seed that gave it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Exact, or its share of the runs.
    pub chance: f64,
    /// Wilson's 95% interval for a share.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    /// Its step, from 1.
    pub step: u32,
    /// The chance that it holds, or the share of the runs in which it did. It does not hold in a run that ends
    /// before it.
    pub chance: f64,
    /// The least share that it asks for.
    pub needs: f64,
    /// Whether `chance` is enough.
    pub held: bool,
    /// In how many runs it broke, and how many ended before it. Exact odds count neither.
    pub broken: u64,
    pub unreached: u64,
    /// The lowest seed that broke it or, if none did, the lowest that did not reach it. Exact odds have none.
    pub seed: Option<u64>,
    /// What was expected and, if it did not always hold, what happened instead.
    pub text: String,
}

/// The runs of a sweep that could not get past one step, as a check reports them.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct UnfinishedRuns {
    #[serde(flatten)]
    pub halt: Halt,
    pub runs: u64,
    /// The lowest of their seeds.
    pub seed: u64,
}

impl Outcome {
    /// What tells it from every other outcome: the step that cannot be taken, if any, and the layout.
    pub(super) fn key(&self) -> (Option<u32>, Vec<u32>) {
        (self.unfinished.as_ref().map(|halt| halt.step), self.layout.clone())
    }

    /// Orders outcomes from the most even: by the fullest bin less the emptiest, then by how the rest is heaped.
    pub fn unevenness(&self) -> (u32, u128) {
        let skew = self
            .layout
            .first()
            .zip(self.layout.last())
            .map_or(0, |(most, fewest)| most - fewest);
        let sum = |power| self.layout.iter().map(|&held| u128::from(held).pow(power)).sum::<u128>();
        (skew, self.layout.len() as u128 * sum(2) - sum(1).pow(2))
    }
}

impl Odds {
    /// Whether every run finished, and every expectation held as often as it must.
    pub fn held(&self) -> bool {
        self.unfinished().next().is_none() && self.expectations.iter().all(|expectation| expectation.held)
    }

    /// The outcomes in which the run reaches its end.
    pub fn finished(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes.iter().filter(|outcome| outcome.unfinished.is_none())
    }

    /// The other outcomes, each with the step that stops it.
    pub fn unfinished(&self) -> impl Iterator<Item = (&Outcome, &Halt)> {
        self.outcomes
            .iter()
            .filter_map(|outcome| Some((outcome, outcome.unfinished.as_ref()?)))
    }

    /// The same with their runs and seeds, which exact odds do not have.
    pub fn unfinished_runs(&self) -> Vec<UnfinishedRuns> {
        let sampled = |(outcome, halt): (&Outcome, &Halt)| {
            Some(UnfinishedRuns { halt: halt.clone(), runs: outcome.runs?, seed: outcome.seed? })
        };
        self.unfinished().filter_map(sampled).collect()
    }

    /// Gives exact odds, which have no seeds of their own, those that sampling found.
    pub fn take_seeds(&mut self, sampled: &Self) {
        let found: BTreeMap<_, _> = sampled.outcomes.iter().map(|it| (it.key(), it)).collect();
        for own in &mut self.outcomes {
            if let Some(found) = found.get(&own.key()) {
                own.seed = found.seed;
                own.unfinished.clone_from(&found.unfinished);
            }
        }
        for own in &mut self.expectations {
            own.seed = sampled
                .expectations
                .iter()
                .find(|it| it.step == own.step)
                .and_then(|it| it.seed);
        }
    }

    /// Takes in the odds of other seeds. The order of merging makes no difference.
    pub fn merge(&mut self, other: Self) {
        let mut tally = Tally::default();
        tally.add_odds(std::mem::take(self));
        tally.add_odds(other);
        *self = tally.into_odds();
    }
}

/// A share to a tenth of a percent. Only what is impossible or certain reads as 0.0% or 100.0%.
pub fn percent(share: f64) -> String {
    match format!("{:.1}%", share * 100.0) {
        text if text == "0.0%" && share > 0.0 => "<0.1%".into(),
        text if text == "100.0%" && share < 1.0 => ">99.9%".into(),
        text => text,
    }
}

/// Runs the script once with each seed. A run that cannot finish is an outcome like any other.
pub fn sweep(script: &Rc<Script>, seeds: impl IntoIterator<Item = u64>, grouping: &Grouping) -> Result<Odds, Problem> {
    let mut tally = Tally::default();
    for seed in seeds {
        let mut sim = Sim::new(script.clone(), seed);
        let trial = finish(&mut sim).map_err(|problem| problem.with_seed(seed))?;
        let layout = grouping.layout(&sim, &trial)?;
        tally.add_run(script, trial, layout, seed);
    }
    Ok(tally.into_odds())
}

/// Follows every path that the script's draws can take, unless there are too many.
pub fn exact(script: &Rc<Script>, grouping: &Grouping) -> Result<Odds, Problem> {
    let (mut tally, mut next, mut spent) = (Tally::default(), Some(Path::first()), 0.0);
    while let Some(path) = next {
        let mut sim = Sim::with_rng(script.clone(), 0, Rng::Scripted(path));
        let trial = finish(&mut sim)?;
        let layout = grouping.layout(&sim, &trial)?;
        let Rng::Scripted(path) = sim.into_rng() else {
            unreachable!("the generator keeps its kind")
        };
        spent += trial.work as f64;
        // There are about as many paths as one path's chance goes into 1, so a hopeless case shows at once.
        if path.endless || spent > EXACT_BUDGET || trial.work as f64 / path.chance > EXACT_BUDGET * 20.0 {
            return Err(Problem::new(
                "this scenario has too many paths for exact odds; sample it with a number of runs",
            ));
        }
        tally.add_path(script, trial, layout, path.chance);
        next = path.next();
    }
    Ok(tally.into_odds())
}
