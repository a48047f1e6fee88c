//! Finds a seed that breaks an expectation, and cuts the scenario down while it still does.

use super::trial::finish;
use crate::catalog::{self, PolicySpec};
use crate::problem::Problem;
use crate::record::Verdict;
use crate::scenario::{Action, Board, NodeSpec, Scenario};
use crate::sim::{Script, Sim};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// How many seeds are searched for a first failure, and how many for each smaller scenario.
const FIRST_SEEDS: u64 = 2000;
const LATER_SEEDS: u64 = 60;
/// The work that shrinking may take, counted in nodes set up and looked at.
const BUDGET: u64 = 30_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shrunk {
    /// A seed with which the scenario as it was breaks the expectation.
    pub failing_seed: u64,
    /// It ends with the expectation, and its own seed breaks it.
    pub scenario: Scenario,
    pub verdict: String,
    /// `false` if the budget ran out while it might still have been cut.
    pub smallest: bool,
}

/// What the seeds of one scenario gave.
#[derive(Default)]
struct Findings {
    broken: Option<(u64, Verdict)>,
    ever_held: bool,
}

/// Any scenario can be made to fail by taking its nodes away. So a smaller one must fail in the same way:
/// the same clauses break, and if luck or the reference policy could save the original, it can save this too.
struct Shrinker {
    clauses: Vec<String>,
    by_luck: bool,
    by_policy: bool,
    spent: u64,
}

impl Shrinker {
    fn try_seeds(&mut self, scenario: &Scenario, seeds: u64, wants_held: bool) -> Result<Findings, Problem> {
        let (script, mut found) = (Rc::new(Script::compile(scenario)?), Findings::default());
        for seed in (scenario.seed..).take(seeds as usize) {
            let mut trial = finish(&mut Sim::new(script.clone(), seed)).map_err(|problem| problem.with_seed(seed))?;
            self.spent += trial.work + 20;
            match trial.verdicts.pop() {
                Some((_, verdict)) if verdict.held => found.ever_held = true,
                Some((_, verdict)) if self.clauses.is_empty() || verdict.broken == self.clauses => {
                    found.broken.get_or_insert((seed, verdict));
                }
                _ => {}
            }
            if found.broken.is_some() && (found.ever_held || !wants_held) || self.spent > BUDGET {
                break;
            }
        }
        Ok(found)
    }

    fn reference_holds(&mut self, scenario: &Scenario) -> bool {
        let mut scenario = Scenario { policy: PolicySpec::preset(catalog::REFERENCE), ..scenario.clone() };
        scenario.steps.iter_mut().for_each(|step| step.pin.clear());
        self.try_seeds(&scenario, 1, true).is_ok_and(|found| found.ever_held)
    }

    fn fails_alike(&mut self, scenario: &Scenario) -> Option<(u64, Verdict)> {
        let found = self.try_seeds(scenario, LATER_SEEDS, self.by_luck).ok()?;
        found
            .broken
            .filter(|_| (found.ever_held || !self.by_luck) && (!self.by_policy || self.reference_holds(scenario)))
    }
}

/// Shrinks for the `expect` at `step`, from 0. `None` if no seed that was tried breaks it.
pub fn shrink(scenario: &Scenario, step: usize) -> Result<Option<Shrunk>, Problem> {
    let is_expect = |action: &Action| matches!(action, Action::Expect(_));
    if !scenario.steps.get(step).is_some_and(|step| is_expect(&step.action)) {
        return Err(Problem::new(format!("step {} is not an `expect`", step + 1)));
    }
    let mut best = Scenario { board: Board::default(), ..scenario.clone() };
    best.steps.truncate(step + 1);
    let mut shrinker = Shrinker { clauses: Vec::new(), by_luck: false, by_policy: false, spent: 0 };
    let Some((failing_seed, mut verdict)) = shrinker.try_seeds(&best, FIRST_SEEDS, false)?.broken else {
        return Ok(None);
    };
    best.seed = failing_seed;
    best.steps.iter_mut().for_each(|step| (step.note, step.teaching) = Default::default());
    (best.lesson, best.cures) = Default::default();
    shrinker.by_luck = failing_seed != scenario.seed || shrinker.try_seeds(&best, LATER_SEEDS, true)?.ever_held;
    shrinker.by_policy = shrinker.reference_holds(&best);
    shrinker.clauses.clone_from(&verdict.broken);

    let mut cuts = cuts(&best);
    let (mut next, mut misses) = (0, 0);
    while misses < cuts.len() && shrinker.spent <= BUDGET {
        let smaller = cuts[next % cuts.len()].make(&best);
        match smaller.and_then(|smaller| Some((shrinker.fails_alike(&smaller)?, smaller))) {
            Some(((seed, found), smaller)) => {
                (best, verdict, misses) = (Scenario { seed, ..smaller }, found, 0);
                cuts = self::cuts(&best);
            }
            None => (next, misses) = ((next + 1) % cuts.len(), misses + 1),
        }
    }
    Ok(Some(Shrunk { failing_seed, scenario: best, verdict: verdict.text, smallest: misses == cuts.len() }))
}

/// One way to make a scenario smaller.
enum Cut {
    Steps(std::ops::Range<usize>),
    Nodes(std::ops::Range<usize>),
    /// Fewer of an entry's nodes.
    NodeCount(usize, Fewer),
    PlainNode(usize),
    /// Every count in the steps at once, since canaries and counts go together.
    AllCounts(Fewer),
    Counts(usize, Fewer),
    Pins(usize),
    PlainJob(usize),
}

type Fewer = fn(u32) -> u32;

/// The boldest cuts first.
fn cuts(scenario: &Scenario) -> Vec<Cut> {
    let chunks = |length: usize| {
        let sizes = std::iter::successors(Some(length.div_ceil(2).max(1)), |size| (*size > 1).then_some(size / 2));
        sizes.flat_map(move |size| (0..length).step_by(size).rev().map(move |start| start..length.min(start + size)))
    };
    let (steps, nodes) = (scenario.steps.len() - 1, scenario.nodes.len());
    let mut cuts: Vec<Cut> = chunks(steps).map(Cut::Steps).chain(chunks(nodes).map(Cut::Nodes)).collect();
    for fewer in [(|count| count.div_ceil(2)) as Fewer, |count| count.saturating_sub(1).max(count.min(1))] {
        cuts.extend((0..nodes).map(|at| Cut::NodeCount(at, fewer)));
        cuts.push(Cut::AllCounts(fewer));
        cuts.extend((0..steps).map(|at| Cut::Counts(at, fewer)));
    }
    cuts.extend((0..steps).flat_map(|at| [Cut::Pins(at), Cut::PlainJob(at)]).chain((0..nodes).map(Cut::PlainNode)));
    cuts
}

fn reduce_counts(action: &mut Action, fewer: Fewer) {
    match action {
        Action::Submit(submit) => (submit.count, submit.copies) = (submit.count.map(fewer), submit.copies.map(fewer)),
        Action::Deploy(deploy) => deploy.canary = deploy.canary.map(fewer),
        Action::Scale(scale) => scale.count = fewer(scale.count),
        Action::Add(nodes) => nodes.iter_mut().for_each(|node| node.count = node.count.map(fewer)),
        Action::Churn(churn) => churn.duration.0 = u64::from(fewer(churn.duration.0.div_ceil(60_000) as u32)) * 60_000,
        _ => {}
    }
}

impl Cut {
    /// `None` if it would change nothing.
    fn make(&self, scenario: &Scenario) -> Option<Scenario> {
        let mut cut = scenario.clone();
        match *self {
            Self::Steps(ref steps) => drop(cut.steps.drain(steps.clone())),
            Self::Nodes(ref nodes) => drop(cut.nodes.drain(nodes.clone())),
            Self::NodeCount(at, fewer) => cut.nodes[at].count = cut.nodes[at].count.map(fewer),
            Self::PlainNode(at) => {
                let NodeSpec { name, count, cpu, memory, .. } = cut.nodes[at].clone();
                cut.nodes[at] = NodeSpec { name, count, cpu, memory, ..NodeSpec::default() };
            }
            Self::AllCounts(fewer) => cut.steps.iter_mut().for_each(|step| reduce_counts(&mut step.action, fewer)),
            Self::Counts(at, fewer) => reduce_counts(&mut cut.steps[at].action, fewer),
            Self::Pins(at) => cut.steps[at].pin.clear(),
            Self::PlainJob(at) => {
                let Action::Submit(submit) = &mut cut.steps[at].action else { return None };
                (submit.require, submit.limit, submit.spread, submit.priority) = Default::default();
            }
        }
        (cut != *scenario).then_some(cut)
    }
}
