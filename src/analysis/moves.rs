//! Previews a `rebalance` step, as a list of the allocations that it would move.

use super::replay::record;
use crate::problem::Problem;
use crate::record::{Event, EventKind, Picture, StopReason};
use crate::scenario::Scenario;
use crate::sim::Script;
use serde::{Deserialize, Serialize};

/// One allocation that a `rebalance` moves, with the names of its old node and its new one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub alloc: String,
    pub from: String,
    pub to: String,
}

/// Returns the moves that the scenario's last step would make, if that step is a `rebalance`.
pub fn moves(scenario: &Scenario) -> Result<Vec<Move>, Problem> {
    let timeline = record(&Script::compile(scenario)?.into(), scenario.seed);
    if let Some(problem) = timeline.error {
        return Err(problem);
    }
    let Some(last_step) = timeline.steps.last() else { return Ok(Vec::new()) };
    let mut picture = Picture::at_start(&timeline);
    picture.seek(&timeline, usize::MAX);
    let events = &timeline.events[last_step.events.clone()];
    Ok(events
        .windows(2)
        .filter_map(|pair| as_move(&picture, &pair[0], &pair[1]))
        .collect())
}

/// A move is recorded as two events in a row: the old allocation stops, and its replacement is placed.
fn as_move(picture: &Picture, stop: &Event, placement: &Event) -> Option<Move> {
    let EventKind::Stop { alloc, reason: StopReason::Rebalanced } = stop.kind else {
        return None;
    };
    let old = picture.alloc(alloc)?;
    let (_, new_node) = placement.decision()?.landed?;
    Some(Move {
        alloc: picture.alloc_name(old.job, old.group, old.index),
        from: picture.node(old.node).node.name.clone(),
        to: picture.node(new_node).node.name.clone(),
    })
}
