//! Which seeds a command tries, and the sharing of them among the cores.

use crate::api::visible;
use crate::problem::Problem;
use crate::scenario::{LARGEST_SEED, Scenario};
use crate::sim::Script;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::sync::atomic::{AtomicU64, Ordering};
use std::{ops::Range, rc::Rc, thread};

const MOST_RUNS: u64 = 100_000_000;

#[derive(clap::Args)]
pub struct Seeds {
    /// How many seeds to try, counting up from the scenario's
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=MOST_RUNS))]
    runs: Option<u64>,
    /// Try just these seeds, both ends included, so that several machines can share a sweep
    #[arg(long, value_name = "FIRST..LAST", value_parser = range, conflicts_with_all = ["runs", "seed"])]
    seeds: Option<Range<u64>>,
}

fn range(text: &str) -> Result<Range<u64>, String> {
    let ends = text
        .split_once("..")
        .and_then(|(first, last)| first.parse::<u64>().ok().zip(last.parse().ok()));
    match ends {
        Some((first, last)) if first <= last && last <= LARGEST_SEED && last - first < MOST_RUNS => Ok(first..last + 1),
        _ => Err(format!("write FIRST..LAST, such as 1..500, with at most {MOST_RUNS} seeds")),
    }
}

impl Seeds {
    pub fn of(&self, scenario: &Scenario, default_runs: u64) -> Range<u64> {
        self.seeds
            .clone()
            .unwrap_or_else(|| scenario.seeds(self.runs.unwrap_or(default_runs)))
    }
}

/// Does `work` on batches of the seeds, with a progress bar on a terminal. Of several errors, it returns
/// the lowest seed's.
pub fn across_cores<T: Default + Send>(
    title: &str,
    scenario: &Scenario,
    seeds: Range<u64>,
    work: impl Fn(&Rc<Script>, Range<u64>) -> Result<T, Problem> + Sync,
    merge: impl Fn(&mut T, T) + Sync,
) -> Result<T, Problem> {
    let runs = seeds.end - seeds.start;
    let cores = thread::available_parallelism()
        .map_or(1, |cores| cores.get() as u64)
        .min(runs);
    let (batch, next) = ((runs / cores / 50).clamp(1, 10_000), AtomicU64::new(seeds.start));
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}").unwrap_or(ProgressStyle::default_bar());
    let bar = ProgressBar::new(runs)
        .with_style(style)
        .with_message(visible(title))
        .with_finish(ProgressFinish::AndClear);
    let one_core = || {
        let (script, mut sum) = (Script::compile(scenario).map_err(|problem| (0, problem))?.into(), T::default());
        loop {
            let first = next.fetch_add(batch, Ordering::Relaxed);
            if first >= seeds.end {
                return Ok(sum);
            }
            let some = first..seeds.end.min(first + batch);
            bar.inc(some.end - first);
            let part = work(&script, some).inspect_err(|_| next.store(seeds.end, Ordering::Relaxed));
            merge(&mut sum, part.map_err(|problem| (first, problem))?);
        }
    };
    let mut parts: Vec<Result<T, (u64, Problem)>> = thread::scope(|scope| {
        let threads: Vec<_> = (0..cores).map(|_| scope.spawn(one_core)).collect();
        threads
            .into_iter()
            .map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    parts.sort_by_key(|part| part.as_ref().err().map(|(seed, _)| *seed));
    parts.into_iter().try_fold(T::default(), |mut sum, part| {
        merge(&mut sum, part.map_err(|(_, problem)| problem)?);
        Ok(sum)
    })
}
