//! The descheduler's plugins, one to a file. To add one, name its [`Definition`] in [`ALL`].

mod anti_affinity;
mod duplicates;
mod failed_pods;
mod high_utilization;
mod life_time;
mod low_utilization;
mod node_affinity;
mod node_taints;
mod restarts;
mod topology_spread;
mod usage;
mod utilization;

use super::policy::{Fields, Surroundings};
use super::turn::Turn;
use crate::problem::Problem;
use std::rc::Rc;

pub const ALL: &[Definition] = &[
    node_taints::DEFINITION,
    node_affinity::DEFINITION,
    anti_affinity::DEFINITION,
    life_time::DEFINITION,
    restarts::DEFINITION,
    failed_pods::DEFINITION,
    duplicates::DEFINITION,
    low_utilization::DEFINITION,
    high_utilization::DEFINITION,
    topology_spread::DEFINITION,
];

/// A plugin with its arguments.
pub trait Plugin {
    /// Chooses pods to evict, and says in the turn's report what it has seen.
    fn run(&self, turn: &mut Turn);

    /// Returns whether its choice depends on how old pods are.
    fn goes_by_age(&self) -> bool {
        false
    }
}

type ReadResult = Result<Rc<dyn Plugin>, Problem>;

pub struct Definition {
    pub name: &'static str,
    pub stage: Stage,
    /// What it evicts, in a sentence.
    pub help: &'static str,
    /// Reads its `args`.
    pub read: fn(&mut Fields, &Surroundings) -> ReadResult,
}

/// The heading under which a profile enables a plugin.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Deschedule,
    Balance,
}

impl Stage {
    pub const IN_ORDER: [Self; 2] = [Self::Deschedule, Self::Balance];

    pub fn key(self) -> &'static str {
        match self {
            Self::Deschedule => "deschedule",
            Self::Balance => "balance",
        }
    }
}
