//! Shares a range of seeds among the cores.

use crate::problem::Problem;
use crate::scenario::{LARGEST_SEED, Scenario};
use crate::sim::Script;
use std::{ops::Range, rc::Rc, thread};

pub const MOST_RUNS: u64 = 100_000_000;

/// Does `work` on `runs` seeds from the scenario's own, and returns the results in order of seed.
pub fn across_cores<T: Send>(
    scenario: &Scenario,
    runs: u64,
    work: impl Fn(&Rc<Script>, Range<u64>) -> Result<T, Problem> + Sync,
) -> Result<Vec<T>, Problem> {
    let first = scenario.seed.min(LARGEST_SEED + 1 - runs);
    let cores = thread::available_parallelism().map_or(1, |cores| cores.get() as u64).min(runs);
    let share = |core: u64| first + runs * core / cores..first + runs * (core + 1) / cores;
    thread::scope(|scope| {
        let work = &work;
        let start = |seeds| scope.spawn(move || work(&Script::compile(scenario)?.into(), seeds));
        let threads: Vec<_> = (0..cores).map(share).map(start).collect();
        threads.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    })
}
