//! Adds a scorer of one's own to a preset, and compares the odds: `cargo run --example add_scorer`.

use placeground::engine::pipeline::{Context, NodeInfo, Scorer};
use placeground::run::{Grouping, sweep};
use placeground::{problem::Problem, scenario, sim::Script};

/// Counts heavily against a node that already runs the version being placed.
#[derive(Clone)]
struct SameVersion;

impl Scorer for SameVersion {
    fn score(&mut self, cx: &Context, site: NodeInfo) -> Option<f64> {
        let here = site.state.count_version(cx.request.group, cx.request.version);
        Some(if here == 0 { 1.0 } else { -1.0 })
    }

    fn working(&mut self, cx: &Context, _: NodeInfo) -> String {
        format!("1 without version {}, and −1 with it", cx.request.version)
    }
}

fn main() -> Result<(), Problem> {
    let scenario = scenario::parse(include_str!("scenarios/blue-green.yaml"))?;
    let plain = Script::compile(&scenario)?;
    let cured = Script::compile(&scenario)?.with_scorer("same-version", "Avoids its own version.", SameVersion, 1.0);
    for (name, script) in [("without", plain), ("with", cured)] {
        let odds = sweep(&script.into(), 1..=1000, &Grouping::default())?;
        println!("{name} the scorer, {:.1}% of runs end even", odds.expectations[0].chance * 100.0);
    }
    Ok(())
}
