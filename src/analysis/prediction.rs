//! Finds the right answers to a lesson's question "where will this allocation go?".
//!
//! Where chance plays a part there is more than one, and a learner who names any of them is right.

use super::Replay;
use crate::engine::pipeline::Detail;
use crate::model::NodeId;
use crate::problem::Problem;
use crate::record::{Moment, Picture, Timeline};
use crate::scenario::Scenario;
use crate::sim::{Log, Progress, Script, Sim};
use crate::sorting::CollectSorted;
use std::collections::BTreeSet;

/// The work that all the repeats of a step may take, counted as nodes times placements.
const BUDGET: usize = 200_000;
const MIN_REPEATS: usize = 8;
const MAX_REPEATS: usize = 400;

/// Returns the nodes that a placement could have gone to, given all that came before it. There are none if it fits
/// nowhere.
///
/// A pinned placement can go only to its pin. For any other, its step is played again with other seeds, while the
/// step's earlier placements are pinned. If the seeds disagree, every node that ties with the winner counts too,
/// however seldom it would be drawn.
pub fn possible_nodes(scenario: &Scenario, at: Moment) -> Result<Vec<NodeId>, Problem> {
    let mut scenario = scenario.clone();
    scenario.steps.truncate(at.step as usize + 1);
    let (mut replay, timeline) = Replay::record(&scenario)?;
    let explanation = replay.explain(at, Detail::Reasons)?;
    let Some(chosen) = explanation.node else { return Ok(Vec::new()) };
    let Some(pins) = earlier_pins(&timeline, at, chosen) else {
        return Ok(vec![chosen]);
    };

    let mut end = Picture::at_start(&timeline);
    end.seek(&timeline, usize::MAX);
    scenario.steps[at.step as usize].pin = pins.iter().map(|&node| end.node(node).node.name.clone()).collect();
    let work_per_repeat = end.nodes().len() * (pins.len() + 1);
    let repeats = (BUDGET / work_per_repeat).clamp(MIN_REPEATS, MAX_REPEATS);

    let mut nodes = nodes_chosen_with_other_seeds(&scenario, at, repeats)?;
    if nodes.len() > 1 {
        for candidate in &explanation.candidates {
            if candidate.tied && candidate.dropped_by.is_none() {
                nodes.insert(candidate.node);
            }
        }
    }
    nodes.insert(chosen);
    Ok(nodes.into_iter().collect())
}

/// Returns the pins that repeat the step's placements before this one. It returns `None` if this placement is pinned
/// itself, or is of a kind that takes no pin.
fn earlier_pins(timeline: &Timeline, at: Moment, chosen: NodeId) -> Option<Vec<NodeId>> {
    let decision = timeline.events[timeline.find(at)?].decision()?;
    if decision.pinned {
        return None;
    }
    let mut pins = timeline.pins_for(at, chosen)?;
    pins.pop();
    Some(pins)
}

/// Plays the earlier steps once with the scenario's own seed, and then the placement's step with each other seed.
fn nodes_chosen_with_other_seeds(scenario: &Scenario, at: Moment, repeats: usize) -> Result<BTreeSet<NodeId>, Problem> {
    let mut before_step = Sim::new(Script::compile(scenario)?.into(), scenario.seed);
    let mut log = Log::mute();
    while before_step.position().0 < at.step {
        before_step.tick(&mut log, None)?;
    }
    let seeds = 0..repeats as u64;
    Ok(seeds
        .filter_map(|seed| node_chosen(before_step.rerolled(seed), at.placement))
        .collect_sorted())
}

/// Plays the next step up to the placement with this number, and returns the node that it finds.
fn node_chosen(mut sim: Sim, placement: u32) -> Option<NodeId> {
    let mut log = Log::mute();
    loop {
        match sim.tick(&mut log, None).ok()? {
            Progress::Decided(decision, _) if decision.number == placement => {
                return decision.landed.map(|(_, node)| node);
            }
            Progress::Decided(..) => {}
            Progress::StepDone(_) | Progress::Finished => return None,
        }
    }
}
