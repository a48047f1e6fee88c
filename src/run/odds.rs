//! How likely each end of a scenario is: by many seeds, or by every path that its draws can take.

use super::trial::{Grouping, Trial, finish};
use crate::chance::{Chooser, Path};
use crate::problem::Problem;
use crate::sim::{Script, Sim};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The work that exact odds may take, counted in nodes set up and looked at.
const EXACT_BUDGET: f64 = 2e7;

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
    pub layout: Vec<u32>,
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
    /// The chance that it holds, or the share of the runs in which it did.
    pub chance: f64,
    /// The least share that it asks for.
    pub needs: f64,
    /// Whether `chance` is enough.
    pub held: bool,
    /// In how many runs it broke, and the lowest seed of those. Exact odds have neither.
    pub broken: u64,
    pub seed: Option<u64>,
    /// What was expected and, if it ever broke, what was found then.
    pub text: String,
}

impl Outcome {
    /// Orders outcomes from the most even: by the fullest bin less the emptiest, then by how the rest is heaped.
    pub fn unevenness(&self) -> (u32, u128) {
        let skew = self.layout.first().zip(self.layout.last()).map_or(0, |(most, fewest)| most - fewest);
        let sum = |power| self.layout.iter().map(|&held| u128::from(held).pow(power)).sum::<u128>();
        (skew, self.layout.len() as u128 * sum(2) - sum(1).pow(2))
    }
}

impl Odds {
    /// Gives exact odds, which have no seeds of their own, those that sampling found.
    pub fn take_seeds(&mut self, sampled: &Self) {
        let seeds: BTreeMap<_, _> = sampled.outcomes.iter().map(|it| (&it.layout, it.seed)).collect();
        self.outcomes.iter_mut().for_each(|it| it.seed = seeds.get(&it.layout).copied().flatten());
        for own in &mut self.expectations {
            own.seed = sampled.expectations.iter().find(|it| it.step == own.step).and_then(|it| it.seed);
        }
    }

    /// Takes in the odds of other seeds. The order of merging makes no difference.
    pub fn merge(&mut self, other: Self) {
        let mut tally = Tally::default();
        for part in [std::mem::take(self), other] {
            tally.runs += part.runs.unwrap_or(0);
            part.outcomes.into_iter().for_each(|it| tally.add_layout(it.layout, it.runs.unwrap_or(0) as f64, it.seed));
            part.expectations.into_iter().for_each(|it| tally.add_verdict(it.broken as f64, it));
        }
        *self = tally.into_odds();
    }
}

/// Weights are runs or, where there are no seeds, chances.
#[derive(Default)]
struct Tally {
    runs: u64,
    layouts: BTreeMap<Vec<u32>, (f64, Option<u64>)>,
    broken: BTreeMap<u32, (f64, Expectation)>,
}

impl Tally {
    fn add_layout(&mut self, layout: Vec<u32>, weight: f64, seed: Option<u64>) {
        let (sum, lowest) = self.layouts.entry(layout).or_insert((0.0, seed));
        (*sum, *lowest) = (*sum + weight, seed.min(*lowest));
    }

    fn add_verdict(&mut self, broken: f64, verdict: Expectation) {
        let (sum, first) = self.broken.entry(verdict.step).or_insert_with(|| (0.0, verdict.clone()));
        if broken > 0.0 && (*sum == 0.0 || verdict.seed < first.seed) {
            *first = verdict;
        }
        *sum += broken;
    }

    fn add_trial(&mut self, script: &Script, trial: Trial, weight: f64, seed: Option<u64>) {
        for (step, verdict) in trial.verdicts {
            let (needs, seed) = (script.share_needed(step), seed.filter(|_| !verdict.held));
            let expectation = Expectation { step: step + 1, needs, seed, text: verdict.text, ..Expectation::default() };
            self.add_verdict(if verdict.held { 0.0 } else { weight }, expectation);
        }
    }

    fn into_odds(self) -> Odds {
        let runs = (self.runs > 0).then_some(self.runs);
        // The sum of many small products is off in its last digits, and 1/2 should read as 0.5.
        let share = |weight: f64| runs.map_or((weight * 1e12).round() / 1e12, |runs| weight / runs as f64);
        let outcomes = self.layouts.into_iter().map(|(layout, (weight, seed))| Outcome {
            layout,
            runs: runs.map(|_| weight as u64),
            seed,
            chance: share(weight),
            interval: runs.map(|runs| wilson(share(weight), runs as f64)),
        });
        let mut outcomes: Vec<Outcome> = outcomes.collect();
        outcomes.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        let expectations = self.broken.into_values().map(|(weight, first)| {
            let chance = share(runs.unwrap_or(1) as f64 - weight);
            let held = weight == 0.0 || first.needs < 1.0 && chance >= first.needs;
            Expectation { chance, held, broken: runs.map_or(0, |_| weight as u64), ..first }
        });
        Odds { runs, outcomes, expectations: expectations.collect() }
    }
}

fn wilson(share: f64, runs: f64) -> [f64; 2] {
    const Z: f64 = 1.96;
    let (centre, scale) = (share + Z * Z / (2.0 * runs), 1.0 + Z * Z / runs);
    let reach = Z * libm::sqrt(share * (1.0 - share) / runs + Z * Z / (4.0 * runs * runs));
    [(centre - reach) / scale, (centre + reach) / scale].map(|bound| bound.clamp(0.0, 1.0))
}

pub fn sweep(script: &Rc<Script>, seeds: impl IntoIterator<Item = u64>, grouping: &Grouping) -> Result<Odds, Problem> {
    let mut tally = Tally::default();
    for seed in seeds {
        let mut sim = Sim::new(script.clone(), seed);
        let trial = finish(&mut sim).map_err(|problem| problem.with_seed(seed))?;
        tally.runs += 1;
        tally.add_layout(grouping.layout(&sim)?, 1.0, Some(seed));
        tally.add_trial(script, trial, 1.0, Some(seed));
    }
    Ok(tally.into_odds())
}

pub fn exact(script: &Rc<Script>, grouping: &Grouping) -> Result<Odds, Problem> {
    let (mut tally, mut next, mut spent) = (Tally::default(), Some(Path::first()), 0.0);
    while let Some(path) = next {
        let mut sim = Sim::with_dice(script.clone(), 0, Chooser::Scripted(path));
        let (trial, layout) = (finish(&mut sim)?, grouping.layout(&sim)?);
        let Chooser::Scripted(path) = sim.into_dice() else { unreachable!("the dice keep their kind") };
        spent += trial.work as f64;
        // There are about as many paths as one path's chance goes into 1, so a hopeless case shows at once.
        if path.endless || spent > EXACT_BUDGET || trial.work as f64 / path.chance > EXACT_BUDGET * 20.0 {
            return Err(Problem::new(
                "this scenario has too many paths for exact odds; sample it with a number of runs",
            ));
        }
        tally.add_layout(layout, path.chance, None);
        tally.add_trial(script, trial, path.chance, None);
        next = path.next();
    }
    Ok(tally.into_odds())
}
