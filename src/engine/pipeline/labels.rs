//! Lists the node labels that a job's rules look for, so that an editor can offer nodes that would suit the job.

use crate::model::{GroupSpec, JobSpec, Operand, Operator};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The labels that nodes need in order to suit a job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WantedLabels {
    /// The labels for which the rules name values, with those values.
    pub named: BTreeMap<String, BTreeSet<String>>,
    /// The labels over whose values the work is spread or limited, whatever those values are.
    pub topology: BTreeSet<String>,
}

impl WantedLabels {
    pub fn of(job: &JobSpec) -> Self {
        let mut wanted = Self::default();
        for group in &job.groups {
            wanted.add_group(group);
        }
        wanted
    }

    fn add_group(&mut self, group: &GroupSpec) {
        for condition in &group.constraints {
            match (condition.operator, &condition.right) {
                (Operator::Equal, Operand::Text(value)) => self.add_value(&condition.left, value),
                (Operator::ContainsAny, Operand::Text(values)) => {
                    for value in values.split(',') {
                        self.add_value(&condition.left, value.trim());
                    }
                }
                (Operator::IsSet, _) => self.add_topology(&condition.left),
                _ => {}
            }
        }
        for spread in &group.spreads {
            self.add_topology(&spread.attribute);
            for (value, _) in &spread.targets {
                self.add_value(&spread.attribute, value);
            }
        }
        for limit in &group.limits {
            self.add_topology(&limit.attribute);
        }
        for key in group.topology_keys() {
            self.add_topology(key);
        }
    }

    fn add_value(&mut self, operand: &Operand, value: &str) {
        if let Some(key) = label_key(operand) {
            self.named.entry(key).or_default().insert(value.into());
        }
    }

    fn add_topology(&mut self, operand: &Operand) {
        self.topology.extend(label_key(operand));
    }
}

/// Returns the key of the label that an operand reads, if it reads one.
fn label_key(operand: &Operand) -> Option<String> {
    match operand {
        Operand::Meta(key) | Operand::Label(key) => Some(key.clone()),
        _ => None,
    }
}
