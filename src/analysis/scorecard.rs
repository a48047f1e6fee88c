//! The measures at the end of a run, averaged over many seeds.

use super::measures::{MEASURES, Meter};
use super::replay::record;
use super::trial::Halt;
use crate::problem::Problem;
use crate::sim::Script;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scorecard {
    pub runs: u64,
    /// The runs that finished with every `expect` holding.
    pub held: u64,
    /// The runs that could not finish.
    pub unfinished: u64,
    /// The lowest seed of those, and what stopped it.
    pub first_unfinished: Option<(u64, Halt)>,
    /// For each of [`MEASURES`], the sum over the runs that finished. It is in millionths, so that any order of
    /// adding gives the same.
    sums: Vec<f64>,
}

impl Scorecard {
    /// Takes in the scores of other seeds. The order of merging makes no difference.
    pub fn merge(&mut self, other: &Self) {
        self.sums.resize(MEASURES.len(), 0.0);
        self.sums.iter_mut().zip(&other.sums).for_each(|(sum, more)| *sum += more);
        self.runs += other.runs;
        self.held += other.held;
        self.unfinished += other.unfinished;
        let firsts = self.first_unfinished.iter().chain(&other.first_unfinished);
        self.first_unfinished = firsts.min_by_key(|(seed, _)| *seed).cloned();
    }

    /// The mean of each of [`MEASURES`] over the runs that finished. It is NaN if none did.
    pub fn means(&self) -> Vec<f64> {
        let finished = (self.runs - self.unfinished) as f64;
        self.sums.iter().map(|sum| sum / 1e6 / finished).collect()
    }

    /// So many runs, as a share of all.
    pub fn share(&self, runs: u64) -> f64 {
        runs as f64 / self.runs.max(1) as f64
    }

    /// Whether the means of these cards can be ranked. They cannot if any leaves runs out, since a variant would then
    /// gain by failing to finish its worst ones.
    pub fn are_comparable<'a>(cards: impl IntoIterator<Item = &'a Self>) -> bool {
        cards.into_iter().all(|card| card.unfinished == 0)
    }
}

/// Measures the end of one run for each seed. Skew and the worst failure are taken `over` a label's values, or over
/// nodes.
pub fn score(
    script: &Rc<Script>,
    seeds: impl IntoIterator<Item = u64>,
    over: Option<&str>,
) -> Result<Scorecard, Problem> {
    let mut card = Scorecard::default();
    for seed in seeds {
        let timeline = record(script, seed);
        if let Some(problem) = timeline.error {
            let halt = Halt::of(problem).map_err(|problem| problem.with_seed(seed))?;
            let first_unfinished = Some((seed, halt));
            card.merge(&Scorecard { runs: 1, unfinished: 1, first_unfinished, ..Scorecard::default() });
            continue;
        }
        let mut meter = Meter::new(&timeline, over);
        timeline.events.iter().for_each(|event| meter.advance(event));
        meter.check_label()?;
        let held = timeline
            .steps
            .iter()
            .filter_map(|step| step.verdict.as_ref())
            .all(|verdict| verdict.held);
        let sums = meter.read().into_iter().map(|value| (value * 1e6).round()).collect();
        card.merge(&Scorecard { runs: 1, held: held.into(), sums, ..Scorecard::default() });
    }
    Ok(card)
}
