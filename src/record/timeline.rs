//! A whole run, ready to be played.

use super::{Decision, Effect, Event, EventKind, NodeView};
use crate::model::NodeId;
use crate::problem::Problem;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fmt, ops::Range, str::FromStr};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    pub words: Words,
    /// The nodes that the scenario lists.
    pub nodes: Vec<NodeView>,
    /// What is on them before the first step.
    pub start: Vec<Effect>,
    /// For each entry of the scenario's `start`, the names of its jobs.
    pub starting_jobs: Vec<Vec<String>>,
    pub events: Vec<Event>,
    /// One for each step that was reached, the one that failed included.
    pub steps: Vec<StepRecord>,
    /// The jobs that each step submits as text, by the step's index.
    pub sources: BTreeMap<usize, Vec<String>>,
    pub warnings: Vec<Problem>,
    /// Why the run ended early. All that came before is still here.
    pub error: Option<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepRecord {
    pub events: Range<usize>,
    /// For an `expect`.
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub held: bool,
    /// What was expected and what was found.
    pub text: String,
    /// The keys that did not hold.
    pub broken: Vec<String>,
}

/// The scheduler's own words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Words {
    /// One unit of work: allocation, task or gear.
    pub alloc: String,
    /// MHz or millicores.
    pub cpu_unit: String,
}

impl Default for Words {
    fn default() -> Self {
        Self { alloc: "allocation".into(), cpu_unit: "MHz".into() }
    }
}

/// Names a placement. Both numbers count from 0 here, and from 1 as text: `2.1` is the second step's first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Moment {
    pub step: u32,
    pub placement: u32,
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.step + 1, self.placement + 1)
    }
}

impl FromStr for Moment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |part: &str| part.parse::<u32>().ok()?.checked_sub(1);
        text.split_once('.')
            .and_then(|(step, placement)| Some(Self { step: number(step)?, placement: number(placement)? }))
            .ok_or_else(|| format!("`{text}` is not STEP.PLACEMENT, such as 2.1; both count from 1"))
    }
}

impl Event {
    pub fn decision(&self) -> Option<&Decision> {
        match &self.kind {
            EventKind::Placement(decision) => Some(decision),
            _ => None,
        }
    }

    pub fn moment(&self) -> Option<Moment> {
        self.decision()
            .map(|decision| Moment { step: self.step, placement: decision.number })
    }
}

impl Timeline {
    /// The index of a placement's event.
    pub fn find(&self, at: Moment) -> Option<usize> {
        self.steps
            .get(at.step as usize)?
            .events
            .clone()
            .find(|&event| self.events[event].moment() == Some(at))
    }

    /// The nodes for a `pin` list that keeps the step's earlier placements and sends this one to `node`.
    pub fn pins_for(&self, at: Moment, node: NodeId) -> Option<Vec<NodeId>> {
        let event = self.find(at)?;
        self.events[event].decision()?.pin_slot?;
        let earlier = self.events[self.steps[at.step as usize].events.start..event]
            .iter()
            .filter_map(Event::decision);
        let kept = earlier.filter_map(|decision| decision.pin_slot.and(decision.landed));
        Some(kept.map(|(_, node)| node).chain([node]).collect())
    }
}
