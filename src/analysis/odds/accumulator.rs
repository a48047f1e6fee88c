//! Adds up the results of many runs into [`Odds`].
//!
//! Each result has a weight. In a sweep a run weighs 1. For exact odds, a path of draws weighs its chance.

use super::results::{Expectation, Odds, Outcome, OutcomeKey};
use crate::analysis::single_run::RunResult;
use crate::sim::Script;
use crate::sorting::Sort;
use std::collections::BTreeMap;

/// Exact chances are rounded to twelve decimals. A sum of many small products is off in its last digits, and one half
/// should read as 0.5.
const CHANCE_SCALE: f64 = 1e12;

#[derive(Default)]
pub(super) struct Accumulator {
    /// The number of sampled runs. It stays 0 for exact odds.
    runs: u64,
    /// Each outcome, with the weight of the runs that ended in it.
    outcomes: BTreeMap<OutcomeKey, Total<Outcome>>,
    /// Each expectation by its step, with the weight of the runs that broke it.
    expectations: BTreeMap<u32, Total<Expectation>>,
}

/// The total weight of some runs, and the one among them with the lowest seed.
struct Total<T> {
    weight: f64,
    example: T,
}

impl Accumulator {
    pub fn add_run(&mut self, script: &Script, result: RunResult, layout: Vec<u32>, seed: u64) {
        self.runs += 1;
        self.add_result(script, result, layout, 1.0, Some(seed));
    }

    pub fn add_path(&mut self, script: &Script, result: RunResult, layout: Vec<u32>, chance: f64) {
        self.add_result(script, result, layout, chance, None);
    }

    /// Adds all the runs of a sweep.
    pub fn add_odds(&mut self, odds: Odds) {
        self.runs += odds.runs.unwrap_or(0);
        for outcome in odds.outcomes {
            self.add_outcome(outcome.runs.unwrap_or(0) as f64, outcome);
        }
        for expectation in odds.expectations {
            self.add_expectation(expectation.broken as f64, expectation);
        }
    }

    pub fn into_odds(self) -> Odds {
        let mut outcomes: Vec<Outcome> = self.outcomes.values().map(|total| self.outcome(total)).collect();
        outcomes.stable_sort_by(|a, b| b.chance.total_cmp(&a.chance));
        let expectations = self.expectations.values().map(|broken| self.expectation(broken)).collect();
        Odds { runs: self.is_sampled().then_some(self.runs), outcomes, expectations }
    }

    fn add_result(&mut self, script: &Script, result: RunResult, layout: Vec<u32>, weight: f64, seed: Option<u64>) {
        let expectation_of =
            |step: u32| Expectation { step: step + 1, needs: script.share_needed(step), ..Expectation::default() };
        for (step, verdict) in result.verdicts {
            let expectation = Expectation { text: verdict.text, ..expectation_of(step) };
            if verdict.held {
                self.add_expectation(0.0, expectation);
            } else {
                self.add_expectation(weight, Expectation { seed, ..expectation });
            }
        }
        // An expectation is reported even if no run reaches it.
        if let Some(halt) = &result.halt {
            for step in script.expectations().filter(|step| *step >= halt.step) {
                self.add_expectation(0.0, expectation_of(step));
            }
        }
        self.add_outcome(weight, Outcome { layout, unfinished: result.halt, seed, ..Outcome::default() });
    }

    fn add_outcome(&mut self, weight: f64, outcome: Outcome) {
        let total = self
            .outcomes
            .entry(outcome.key())
            .or_insert_with(|| Total { weight: 0.0, example: outcome.clone() });
        if outcome.seed < total.example.seed {
            total.example = outcome;
        }
        total.weight += weight;
    }

    fn add_expectation(&mut self, broken_weight: f64, expectation: Expectation) {
        let total = self
            .expectations
            .entry(expectation.step)
            .or_insert_with(|| Total { weight: 0.0, example: expectation.clone() });
        // A run that broke the expectation is a better example than any run in which it held.
        let is_first_to_break = total.weight == 0.0;
        if broken_weight > 0.0 && (is_first_to_break || expectation.seed < total.example.seed) {
            total.example = expectation;
        }
        total.weight += broken_weight;
    }

    fn is_sampled(&self) -> bool {
        self.runs > 0
    }

    fn as_chance(&self, weight: f64) -> f64 {
        if self.is_sampled() {
            weight / self.runs as f64
        } else {
            // Rounding a tiny negative error gives -0, which `abs` turns into 0.
            ((weight * CHANCE_SCALE).round() / CHANCE_SCALE).abs()
        }
    }

    fn as_runs(&self, weight: f64) -> Option<u64> {
        self.is_sampled().then_some(weight as u64)
    }

    fn outcome(&self, total: &Total<Outcome>) -> Outcome {
        let chance = self.as_chance(total.weight);
        let interval = self.is_sampled().then(|| wilson_interval(chance, self.runs as f64));
        Outcome { runs: self.as_runs(total.weight), chance, interval, ..total.example.clone() }
    }

    fn expectation(&self, broken: &Total<Expectation>) -> Expectation {
        let example = &broken.example;
        let earlier_halts = OutcomeKey::Halted { step: 0 }..OutcomeKey::Halted { step: example.step };
        let ended_before = self.outcomes.range(earlier_halts).map(|(_, total)| total);
        let unreached: f64 = ended_before.clone().map(|total| total.weight).sum();
        let whole_weight = self.runs.max(1) as f64;
        let chance = self.as_chance(whole_weight - broken.weight - unreached);
        // The chance may have been rounded up to 1, so it cannot show that an expectation always holds.
        let always_held = broken.weight + unreached == 0.0;
        let held_often_enough = example.needs < 1.0 && chance >= example.needs;
        let mut expectation = Expectation {
            chance,
            held: always_held || held_often_enough,
            broken: self.as_runs(broken.weight).unwrap_or(0),
            unreached: self.as_runs(unreached).unwrap_or(0),
            ..example.clone()
        };
        if broken.weight == 0.0
            && let Some(first) = ended_before.min_by_key(|total| total.example.seed)
            && let Some(halt) = &first.example.unfinished
        {
            expectation.seed = first.example.seed;
            expectation.text = format!("Not reached, as the run ends at step {}: {}.", halt.step, halt.reason);
        }
        expectation
    }
}

/// Returns Wilson's 95% confidence interval for a share that was observed in this many runs.
fn wilson_interval(share: f64, runs: f64) -> [f64; 2] {
    /// 95% of a normal distribution lies within this many standard deviations of its mean.
    const Z: f64 = 1.96;
    let centre = share + Z * Z / (2.0 * runs);
    let margin = Z * libm::sqrt(share * (1.0 - share) / runs + Z * Z / (4.0 * runs * runs));
    let scale = 1.0 + Z * Z / runs;
    [(centre - margin) / scale, (centre + margin) / scale].map(|bound| bound.clamp(0.0, 1.0))
}
