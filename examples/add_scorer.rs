//! Adds a scorer of your own to a preset, and compares the odds: `cargo run --example add_scorer`.

use placeground::place::{Context, NodeInfo, Scorer, Shape};
use placeground::run::{Grouping, sweep};
use placeground::{problem::Problem, scenario, sim::Script};

/// Counts heavily against a node that already runs the version being placed.
struct SameVersion;

impl Scorer for SameVersion {
    fn score(&self, _: &Shape, node: NodeInfo) -> Option<f64> {
        Some(if node.own_version_count() == 0 { 1.0 } else { -1.0 })
    }

    fn explain(&self, context: &Context, _: NodeInfo) -> String {
        format!("1 without version {}, and −1 with it", context.request.version)
    }
}

fn main() -> Result<(), Problem> {
    let scenario = scenario::parse(include_str!("scenarios/blue-green.yaml"))?;
    let without = Script::compile(&scenario)?;
    let with = Script::compile(&scenario)?.with_scorer("same-version", "Avoids its own version.", SameVersion, 1.0);
    for (name, script) in [("without", without), ("with", with)] {
        let odds = sweep(&script.into(), 1..=1000, &Grouping::default())?;
        println!("{name} the scorer, {:.1}% of runs end even", odds.expectations[0].chance * 100.0);
    }
    Ok(())
}
