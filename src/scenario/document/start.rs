//! What a scenario has before its first step, beside its nodes.

use super::{Action, Scenario, Step, Submit, is_default};
use crate::model::Millis;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The names of what an import did not keep. A rule that names one cannot work as it does in the real cluster.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct LeftOut {
    /// Keys of the nodes' meta.
    #[serde(skip_serializing_if = "is_default")]
    pub meta: BTreeSet<String>,
    /// Keys of the nodes' attributes.
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: BTreeSet<String>,
}

impl Step {
    /// The step of an import that has no other. It changes nothing. With it, `steps` is a list that can be added to
    /// both as text and as data, and the last step of a run always has the state that the run ends in.
    pub fn as_imported() -> Self {
        Self {
            note: Some("The cluster as it was exported.".into()),
            ..Action::Wait(Millis(0)).into()
        }
    }
}

impl Submit {
    /// Whether it holds a scheduler's own text, or values for one.
    pub fn holds_source(&self) -> bool {
        self.nomad.is_some() || self.kubernetes.is_some() || !self.vars.is_empty()
    }

    /// Whether it is a jobspec or a manifest with its allocations in place, as an import writes them.
    pub fn is_imported(&self) -> bool {
        self.holds_source() && self.running.is_some()
    }
}

impl Scenario {
    /// How many steps must be done before the cluster is as it was imported. A viewer opens the scenario there.
    pub fn steps_to_load(&self) -> usize {
        let loads = |step: &Step| match &step.action {
            Action::Submit(submit) => submit.is_imported(),
            _ => *step == Step::as_imported(),
        };
        match self.is_lesson() {
            true => 0,
            false => self.steps.iter().rposition(loads).map_or(0, |last| last + 1),
        }
    }
}
