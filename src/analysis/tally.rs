//! Adds runs, or paths of chance, up to odds.

use super::odds::{Expectation, Odds, Outcome};
use super::trial::Trial;
use crate::sim::Script;
use std::collections::BTreeMap;

/// Each entry has a weight, which is a number of runs or, where there are no seeds, a chance. Beside it is the example
/// with the lowest seed.
#[derive(Default)]
pub(super) struct Tally {
    runs: u64,
    outcomes: BTreeMap<(Option<u32>, Vec<u32>), (f64, Outcome)>,
    /// By step, with the weight of the runs that broke it.
    expectations: BTreeMap<u32, (f64, Expectation)>,
}

impl Tally {
    pub fn add_run(&mut self, script: &Script, trial: Trial, layout: Vec<u32>, seed: u64) {
        self.runs += 1;
        self.add_trial(script, trial, layout, 1.0, Some(seed));
    }

    pub fn add_path(&mut self, script: &Script, trial: Trial, layout: Vec<u32>, chance: f64) {
        self.add_trial(script, trial, layout, chance, None);
    }

    /// Takes in the odds of a sweep.
    pub fn add_odds(&mut self, odds: Odds) {
        self.runs += odds.runs.unwrap_or(0);
        for outcome in odds.outcomes {
            self.add_outcome(outcome.runs.unwrap_or(0) as f64, outcome);
        }
        for expectation in odds.expectations {
            self.add_expectation(expectation.broken as f64, expectation);
        }
    }

    fn add_trial(&mut self, script: &Script, trial: Trial, layout: Vec<u32>, weight: f64, seed: Option<u64>) {
        let blank =
            |step: u32| Expectation { step: step + 1, needs: script.share_needed(step), ..Expectation::default() };
        for (step, verdict) in trial.verdicts {
            let (broken, seed) = if verdict.held { (0.0, None) } else { (weight, seed) };
            self.add_expectation(broken, Expectation { seed, text: verdict.text, ..blank(step) });
        }
        // An expectation is reported even if no run reaches it.
        if let Some(halt) = &trial.halt {
            for step in script.expectations().filter(|step| *step >= halt.step) {
                self.add_expectation(0.0, blank(step));
            }
        }
        self.add_outcome(weight, Outcome { layout, unfinished: trial.halt, seed, ..Outcome::default() });
    }

    fn add_outcome(&mut self, weight: f64, outcome: Outcome) {
        let (sum, example) = self.outcomes.entry(outcome.key()).or_insert_with(|| (0.0, outcome.clone()));
        if outcome.seed < example.seed {
            *example = outcome;
        }
        *sum += weight;
    }

    fn add_expectation(&mut self, broken: f64, expectation: Expectation) {
        let (sum, example) = self
            .expectations
            .entry(expectation.step)
            .or_insert_with(|| (0.0, expectation.clone()));
        if broken > 0.0 && (*sum == 0.0 || expectation.seed < example.seed) {
            *example = expectation;
        }
        *sum += broken;
    }

    fn share(&self, weight: f64) -> f64 {
        match self.runs {
            // The sum of many small products is off in its last digits, and 1/2 should read as 0.5.
            0 => ((weight * 1e12).round() / 1e12).abs(),
            runs => weight / runs as f64,
        }
    }

    /// A weight as a number of runs, unless it is a chance.
    fn count(&self, weight: f64) -> Option<u64> {
        (self.runs > 0).then_some(weight as u64)
    }

    fn outcome(&self, weight: f64, example: &Outcome) -> Outcome {
        let chance = self.share(weight);
        let interval = (self.runs > 0).then(|| wilson(chance, self.runs as f64));
        Outcome { runs: self.count(weight), chance, interval, ..example.clone() }
    }

    fn expectation(&self, broken: f64, example: &Expectation) -> Expectation {
        // The keys of the runs that cannot finish sort after all others, and by their step.
        let ended_before = self.outcomes.range((Some(0), Vec::new())..(Some(example.step), Vec::new()));
        let ended_before = ended_before.map(|(_, entry)| entry);
        let unreached: f64 = ended_before.clone().map(|(weight, _)| weight).sum();
        let chance = self.share(self.runs.max(1) as f64 - broken - unreached);
        let mut expectation = Expectation {
            chance,
            held: broken + unreached == 0.0 || example.needs < 1.0 && chance >= example.needs,
            broken: self.count(broken).unwrap_or(0),
            unreached: self.count(unreached).unwrap_or(0),
            ..example.clone()
        };
        if broken == 0.0
            && let Some((_, first)) = ended_before.min_by_key(|(_, outcome)| outcome.seed)
            && let Some(halt) = &first.unfinished
        {
            expectation.seed = first.seed;
            expectation.text = format!("Not reached, as the run ends at step {}: {}.", halt.step, halt.reason);
        }
        expectation
    }

    pub fn into_odds(self) -> Odds {
        let outcomes = self
            .outcomes
            .values()
            .map(|(weight, example)| self.outcome(*weight, example));
        let mut outcomes: Vec<Outcome> = outcomes.collect();
        outcomes.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        let expectations = self
            .expectations
            .values()
            .map(|(broken, example)| self.expectation(*broken, example));
        Odds {
            runs: (self.runs > 0).then_some(self.runs),
            outcomes,
            expectations: expectations.collect(),
        }
    }
}

/// Wilson's 95% interval for a share of so many runs.
fn wilson(share: f64, runs: f64) -> [f64; 2] {
    const Z: f64 = 1.96;
    let (centre, scale) = (share + Z * Z / (2.0 * runs), 1.0 + Z * Z / runs);
    let reach = Z * libm::sqrt(share * (1.0 - share) / runs + Z * Z / (4.0 * runs * runs));
    [(centre - reach) / scale, (centre + reach) / scale].map(|bound| bound.clamp(0.0, 1.0))
}
