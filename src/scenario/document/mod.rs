//! The scenario as data. It serializes to the file's own shape, and defaults that were left out stay out.

mod amount;
mod churn;
mod lesson;
mod nodes;
mod percent;
mod pins;
mod running;
mod start;
mod step;
mod submit;

pub use amount::{Cpu, Size};
pub use churn::{Churn, ChurnSize};
pub use lesson::{Ask, Goal, Lesson, Teaching, WhatIf};
pub use nodes::{NodeSpec, Selector, Used};
pub use percent::Percent;
pub use pins::Pins;
pub use running::Running;
pub use start::LeftOut;
pub use step::{Action, Deploy, Expect, Launch, OneAlloc, Rebalance, Relabel, Scale, Step};
pub use submit::Submit;

use crate::catalog::PolicySpec;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The version of the file format that this build writes.
pub const FORMAT_VERSION: u32 = 1;
/// The largest seed: every smaller one is exact in JavaScript too.
pub const LARGEST_SEED: u64 = (1 << 53) - 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    pub version: u32,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    #[serde(skip_serializing_if = "is_default")]
    pub lesson: Lesson,
    pub seed: u64,
    pub policy: PolicySpec,
    pub nodes: Vec<NodeSpec>,
    /// What the real nodes have, and an import did not keep.
    #[serde(skip_serializing_if = "is_default")]
    pub left_out: LeftOut,
    /// What is there before the first step: jobs with their `running` allocations, and Kubernetes' other objects.
    #[serde(skip_serializing_if = "is_default")]
    pub start: Vec<Submit>,
    pub steps: Vec<Step>,
    /// Changes that the page offers beside each verdict, and in a comparison.
    #[serde(rename = "try", skip_serializing_if = "is_default")]
    pub cures: Vec<WhatIf>,
    #[serde(skip_serializing_if = "is_default")]
    pub board: Board,
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            version: FORMAT_VERSION,
            title: String::new(),
            lesson: Lesson::default(),
            seed: 1,
            policy: PolicySpec::default(),
            nodes: Vec::new(),
            left_out: LeftOut::default(),
            start: Vec::new(),
            steps: Vec::new(),
            cures: Vec::new(),
            board: Board::default(),
        }
    }
}

impl Scenario {
    /// So many seeds, counting up from its own.
    pub fn seeds(&self, runs: u64) -> std::ops::Range<u64> {
        let first = self.seed.min((LARGEST_SEED + 1).saturating_sub(runs));
        first..first + runs
    }

    /// Whether it holds a scheduler's own text, or values for one, where secrets may be.
    pub fn holds_sources(&self) -> bool {
        let configured = |it: &PolicySpec| it.options.keys().any(|key| key.eq_ignore_ascii_case("configuration"));
        let policies = self
            .all_cures()
            .flat_map(|it| &it.policy)
            .chain(self.goals().flat_map(|it| &it.rivals));
        let mut actions = self
            .steps
            .iter()
            .map(|it| &it.action)
            .chain(self.all_cures().flat_map(|it| &it.instead));
        policies.chain([&self.policy]).any(configured)
            || self.start.iter().any(Submit::holds_source)
            || actions.any(|action| match action {
                Action::Submit(it) => it.holds_source(),
                Action::Policy(policy) => configured(policy),
                _ => false,
            })
    }

    /// Whether the two give the same run, whatever their titles and drawings.
    pub fn runs_as(&self, other: &Self) -> bool {
        self.seed == other.seed && self.has_the_setup_of(other)
    }

    /// Whether the two give the same run when they have the same seed.
    pub fn has_the_setup_of(&self, other: &Self) -> bool {
        self.policy == other.policy
            && self.nodes == other.nodes
            && self.left_out == other.left_out
            && self.start == other.start
            && self.steps == other.steps
    }
}

/// How the page draws the cluster. It has no bearing on the run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Board {
    /// The label whose values are drawn as racks or zones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group_by: Option<String>,
    /// The top left corner of each node that was put somewhere by hand.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub positions: BTreeMap<String, [i32; 2]>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
