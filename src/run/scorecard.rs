//! The measures at the end of a run, averaged over many seeds.

use super::measures::{MEASURES, Meter};
use super::replay::record;
use crate::problem::Problem;
use crate::sim::Script;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scorecard {
    pub runs: u64,
    /// The runs in which every `expect` held.
    pub held: u64,
    /// For each of [`MEASURES`], the sum over the runs, in millionths so that any order of adding gives the same.
    sums: Vec<f64>,
}

impl Scorecard {
    pub fn merge(&mut self, other: &Self) {
        self.sums.resize(MEASURES.len(), 0.0);
        self.sums.iter_mut().zip(&other.sums).for_each(|(sum, more)| *sum += more);
        (self.runs, self.held) = (self.runs + other.runs, self.held + other.held);
    }

    /// The mean of each of [`MEASURES`].
    pub fn means(&self) -> Vec<f64> {
        self.sums.iter().map(|sum| sum / 1e6 / self.runs.max(1) as f64).collect()
    }
}

pub fn score(
    script: &Rc<Script>,
    seeds: impl IntoIterator<Item = u64>,
    over: Option<&str>,
) -> Result<Scorecard, Problem> {
    let mut card = Scorecard::default();
    for seed in seeds {
        let timeline = record(script, seed);
        if let Some(problem) = timeline.error {
            return Err(problem.with_seed(seed));
        }
        let mut meter = Meter::new(&timeline, over);
        timeline.events.iter().for_each(|event| meter.advance(event));
        meter.check_label()?;
        let held = timeline.steps.iter().filter_map(|step| step.verdict.as_ref()).all(|verdict| verdict.held);
        let sums = meter.read().into_iter().map(|value| (value * 1e6).round()).collect();
        card.merge(&Scorecard { runs: 1, held: held.into(), sums });
    }
    Ok(card)
}
