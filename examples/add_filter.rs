//! Adds a filter of your own to a preset, and compares the odds: `cargo run --example add_filter`.

use placeground::place::{Context, Filter, FilterKind, NodeInfo, Objection, Shape};
use placeground::run::{Grouping, sweep};
use placeground::{problem::Problem, scenario, sim::Script};

/// Rejects a node that already has its fair share of the version being placed.
struct FairShare;

fn fair_share(shape: &Shape, node: NodeInfo) -> u32 {
    shape.count.div_ceil(node.cluster_size() as u32)
}

impl Filter for FairShare {
    fn kind(&self) -> FilterKind {
        FilterKind::Peers
    }

    fn passes(&self, shape: &Shape, node: NodeInfo) -> bool {
        node.own_version_count() < fair_share(shape, node)
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> Objection {
        let share = fair_share(&context.shape, node);
        Objection {
            reason: format!("it has its share of version {}, which is {share}", context.request.version),
            blockers: node.allocs_where(|alloc| node.is_own_version(alloc)),
        }
    }
}

fn main() -> Result<(), Problem> {
    let scenario = scenario::parse(include_str!("scenarios/blue-green.yaml"))?;
    let without = Script::compile(&scenario)?;
    let with = Script::compile(&scenario)?.with_filter("fair-share", "The node is under its share.", FairShare);
    for (name, script) in [("without", without), ("with", with)] {
        let odds = sweep(&script.into(), 1..=1000, &Grouping::default())?;
        println!("{name} the filter, {:.1}% of runs end even", odds.expectations[0].chance * 100.0);
    }
    Ok(())
}
