//! HighNodeUtilization packs the work. It empties the nodes below the thresholds, for as long as the others have room.

use super::usage::Usage;
use super::utilization::Utilization;
use super::{Definition, Fields, Plugin, ReadResult, Stage, Surroundings, Turn};
use std::rc::Rc;

pub const DEFINITION: Definition = Definition {
    name: "HighNodeUtilization",
    stage: Stage::Balance,
    help: "Empties nearly idle nodes, so that a scheduler that packs can put their pods on busier ones.",
    read,
};

struct HighUtilization(Utilization);

fn read(args: &mut Fields, _: &Surroundings) -> ReadResult {
    let mut shared = Utilization::read(args)?;
    let modes = args.choices("evictionModes", "eviction mode", &["OnlyThresholdingResources"])?;
    shared.takes_only_users = !modes.is_empty();
    Ok(Rc::new(HighUtilization(shared)))
}

impl Plugin for HighUtilization {
    fn run(&self, turn: &mut Turn) {
        let snapshot = turn.snapshot;
        let shared = &self.0;
        let thresholds = shared.describe(&shared.thresholds);
        let is_under = |usage: &Usage| usage.excess(&shared.thresholds) <= 0.0;
        let (under, mut others): (Vec<Usage>, Vec<Usage>) = shared.measure(snapshot).into_iter().partition(is_under);
        if let Some(reason) = shared.why_too_few(snapshot, under.len(), &shared.thresholds, &others) {
            return turn.report.add_finding(reason);
        }
        if others.is_empty() {
            let finding = format!(
                "Every node is underutilized, with at most {thresholds}, and it packs only onto one that is not"
            );
            return turn.report.add_finding(finding);
        }
        others.retain(|usage| !snapshot.is_cordoned(usage.node));
        if others.is_empty() {
            return turn.report.add_finding("Every node that is not underutilized is cordoned");
        }

        let names = snapshot.cluster.node_names(under.iter().map(|usage| usage.node));
        turn.report
            .add_finding(format!("Within every threshold ({thresholds}): {names}"));
        if under
            .iter()
            .all(|usage| snapshot.cluster.node(usage.node).allocs.is_empty())
        {
            return turn.report.add_finding("No pod runs there");
        }
        shared.evict(turn, under, &others, &[], &|usage| {
            Some(format!("its node is at {}, within the thresholds of {thresholds}", shared.describe_use(usage)))
        });
    }
}
