//! The flags that choose which seeds a command tries.

use crate::scenario::{LARGEST_SEED, Scenario};
use clap::builder::RangedU64ValueParser;
use std::ops::Range;

const MAX_RUNS: u64 = 100_000_000;

/// The flags of a command that runs a scenario many times.
#[derive(clap::Args)]
pub struct Seeds {
    /// How many seeds to try, counting up from the scenario's
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=MAX_RUNS))]
    runs: Option<u64>,
    /// Try just these seeds, both ends included, so that several machines can share a sweep
    #[arg(long, value_name = "FIRST..LAST", value_parser = parse_range, conflicts_with_all = ["runs", "seed"])]
    seeds: Option<Range<u64>>,
}

impl Seeds {
    /// Returns the seeds to try. With neither flag, they are `default_runs` seeds from the scenario's own.
    pub fn range(&self, scenario: &Scenario, default_runs: u64) -> Range<u64> {
        match &self.seeds {
            Some(seeds) => seeds.clone(),
            None => scenario.seeds(self.runs.unwrap_or(default_runs)),
        }
    }
}

/// Returns the parser of a `--seed` flag.
pub fn seed_parser() -> RangedU64ValueParser {
    clap::value_parser!(u64).range(..=LARGEST_SEED)
}

/// Parses `FIRST..LAST`, where both ends are included.
fn parse_range(text: &str) -> Result<Range<u64>, String> {
    let usage = || format!("write FIRST..LAST, such as 1..500, with at most {MAX_RUNS} seeds");
    let (first, last) = text.split_once("..").ok_or_else(usage)?;
    let first: u64 = first.parse().map_err(|_| usage())?;
    let last: u64 = last.parse().map_err(|_| usage())?;
    if first > last || last > LARGEST_SEED || last - first >= MAX_RUNS {
        return Err(usage());
    }
    Ok(first..last + 1)
}
