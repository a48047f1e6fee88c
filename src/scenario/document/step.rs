//! A step: one action, with its pins and its note.

use super::{Churn, NodeSpec, Percent, Pins, Scenario, Selector, Submit, Teaching, is_default};
use crate::catalog::PolicySpec;
use crate::model::Millis;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use std::{collections::BTreeMap, fmt};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Step {
    #[serde(flatten)]
    pub action: Action,
    /// The nodes that this step's placements must land on, in order.
    #[serde(skip_serializing_if = "is_default")]
    pub pin: Pins,
    #[serde(skip_serializing_if = "is_default")]
    pub note: Option<String>,
    #[serde(flatten)]
    pub teaching: Teaching,
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        Self { action, pin: Pins::default(), note: None, teaching: Teaching::default() }
    }
}

impl Scenario {
    /// Whether any of its steps is an `expect`.
    pub fn has_expectations(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.action, Action::Expect(_)))
    }
}

macro_rules! actions {
    ($($(#[$doc:meta])* $key:literal => $variant:ident($value:ty),)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
        pub enum Action {
            $($(#[$doc])* #[serde(rename = $key)] $variant($value),)*
        }

        const STEP_KEYS: &[&str] = &[$($key,)* "pin", "note", "ask", "point", "goal"];

        impl Action {
            /// The key that the file writes it under.
            pub fn key(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $key,)*
                }
            }

            fn read<'de, A: MapAccess<'de>>(key: &str, entries: &mut A) -> Result<Self, A::Error> {
                match key {
                    $($key => entries.next_value().map(Self::$variant),)*
                    _ => Err(de::Error::unknown_field(key, STEP_KEYS)),
                }
            }
        }
    };
}

actions! {
    "submit" => Submit(Box<Submit>),
    "deploy" => Deploy(Deploy),
    "promote" => Promote(String),
    "rollback" => Rollback(String),
    "scale" => Scale(Scale),
    "stop" => Stop(String),
    /// Runs a periodic or parameterized job.
    "launch" => Launch(Launch),
    "crash" => Crash(OneAlloc),
    /// Stops one allocation, which is then placed afresh.
    "evict" => Evict(OneAlloc),
    /// Evens a job out in the fewest moves. No real scheduler does this unasked.
    "rebalance" => Rebalance(Rebalance),
    "add" => Add(Vec<NodeSpec>),
    "fail" => Fail(Selector),
    /// Returns failed, drained or cordoned nodes to service.
    "recover" => Recover(Selector),
    "drain" => Drain(Selector),
    "cordon" => Cordon(Selector),
    "relabel" => Relabel(Relabel),
    /// Changes the policy from here on.
    "policy" => Policy(PolicySpec),
    /// Jobs come and go by chance, for a while.
    "churn" => Churn(Churn),
    "wait" => Wait(Millis),
    "expect" => Expect(Expect),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Deploy {
    pub job: String,
    /// Without it, a rolling update. As many as the job's count is blue/green.
    #[serde(default, skip_serializing_if = "is_default")]
    pub canary: Option<u32>,
    /// `false`: the new version never turns healthy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub healthy: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Scale {
    pub job: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: Option<String>,
    pub count: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Launch {
    pub job: String,
    /// How many launches; 1 if left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub times: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Rebalance {
    pub job: String,
    /// The label over whose values it is evened out, in place of nodes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub over: Option<String>,
}

/// One allocation of a job on a node: the oldest that matches.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct OneAlloc {
    pub job: String,
    pub node: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub index: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub version: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Relabel {
    pub nodes: Selector,
    /// Labels to give them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub labels: BTreeMap<String, String>,
    /// Labels to take away.
    #[serde(default, skip_serializing_if = "is_default")]
    pub remove: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Expect {
    /// Without it, all jobs together.
    #[serde(skip_serializing_if = "is_default")]
    pub job: Option<String>,
    /// Counts only this version.
    #[serde(skip_serializing_if = "is_default")]
    pub version: Option<u32>,
    /// Counts only on this node.
    #[serde(skip_serializing_if = "is_default")]
    pub node: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub running: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub pending: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_per_node: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_skew: Option<u32>,
    /// The label over whose values `max_skew` is measured, in place of nodes.
    #[serde(skip_serializing_if = "is_default")]
    pub over: Option<String>,
    /// Over many seeds, it need hold only in this share of the runs.
    #[serde(skip_serializing_if = "is_default")]
    pub in_runs: Option<Percent>,
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(StepVisitor)
    }
}

impl<'de> Deserialize<'de> for Action {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Step::deserialize(deserializer)? {
            step if step == step.action.clone().into() => Ok(step.action),
            _ => Err(de::Error::custom("only an action goes here; the step keeps its own pins, note and question")),
        }
    }
}

struct StepVisitor;

impl<'de> Visitor<'de> for StepVisitor {
    type Value = Step;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a step, such as `promote: web`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Step, A::Error> {
        let (mut action, mut pin, mut note) = (None::<Action>, Pins::default(), None);
        let mut teaching = Teaching::default();
        while let Some(key) = entries.next_key::<String>()? {
            match key.to_lowercase().as_str() {
                "pin" => pin = entries.next_value::<Option<Pins>>()?.unwrap_or_default(),
                "note" => note = entries.next_value()?,
                "ask" => teaching.ask = entries.next_value()?,
                "point" => teaching.point = entries.next_value()?,
                "goal" => teaching.goal = entries.next_value()?,
                key => {
                    if let Some(first) = action.replace(Action::read(key, &mut entries)?) {
                        let first = first.key();
                        let message = format!("a step has one action, and this has `{first}` and `{key}`");
                        return Err(de::Error::custom(format!("{message}; begin the second with its own `-`")));
                    }
                }
            }
        }
        let action = action.ok_or_else(|| de::Error::custom("this step has no action, such as `submit`"))?;
        Ok(Step { action, pin, note, teaching })
    }
}
