//! How likely each end of a scenario is: by many seeds, or by every path that its draws can take.

use crate::chance::{Chooser, Path};
use crate::problem::Problem;
use crate::sim::{Log, Progress, Script, Sim};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The work that exact odds may take, counted in nodes set up and looked at.
const EXACT_BUDGET: u64 = 20_000_000;

/// The running allocations on each node, largest first.
pub type Layout = Vec<u32>;

/// For each layout, how many seeds gave it, and the lowest of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally(pub BTreeMap<Layout, (u64, u64)>);

/// For each layout, its chance.
pub type Chance = BTreeMap<Layout, f64>;

impl Tally {
    fn add(&mut self, layout: Layout, runs: u64, seed: u64) {
        let entry = self.0.entry(layout).or_insert((0, seed));
        *entry = (entry.0 + runs, entry.1.min(seed));
    }

    /// The order of merging makes no difference.
    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(layout, (runs, seed))| self.add(layout, runs, seed));
    }
}

/// Runs to the end, and returns the layout and the work that it took.
fn finish(sim: &mut Sim) -> Result<(Layout, u64), Problem> {
    let (mut log, mut work) = (Log::mute(), 0);
    loop {
        match sim.tick(&mut log, None)? {
            Progress::Decided(decision, _) => work += u64::from(decision.examined) + 1,
            Progress::StepDone(_) => work += 1,
            Progress::Finished => break,
        }
    }
    let cluster = sim.cluster();
    let mut layout: Layout = cluster.node_ids().map(|node| cluster.node(node).allocs.len() as u32).collect();
    layout.sort_unstable_by(|a, b| b.cmp(a));
    Ok((layout, work + cluster.node_ids().len() as u64))
}

pub fn sweep(script: &Rc<Script>, seeds: impl IntoIterator<Item = u64>) -> Result<Tally, Problem> {
    let mut tally = Tally::default();
    for seed in seeds {
        tally.add(finish(&mut Sim::new(script.clone(), seed)).map_err(|problem| problem.with_seed(seed))?.0, 1, seed);
    }
    Ok(tally)
}

pub fn exact(script: &Rc<Script>) -> Result<Chance, Problem> {
    let (mut chances, mut next, mut spent) = (Chance::new(), Some(Path::first()), 0);
    while let Some(path) = next {
        let mut sim = Sim::with_dice(script.clone(), 0, Chooser::Scripted(path));
        let (layout, work) = finish(&mut sim)?;
        let Chooser::Scripted(path) = sim.into_dice() else { unreachable!("the dice keep their kind") };
        spent += work;
        // One path that is this unlikely shows that there are far more than the budget allows.
        if path.endless || spent > EXACT_BUDGET || path.chance < 1e-12 {
            return Err(Problem::new(
                "this scenario has too many paths for exact odds; sample it with a number of runs",
            ));
        }
        *chances.entry(layout).or_default() += path.chance;
        next = path.next();
    }
    Ok(chances)
}
