//! Warns of a formula that names a label which no node ever has. That is most likely a typing mistake.

use super::{Prepared, Script, in_policy};
use crate::model::Node;
use crate::problem::Problem;
use crate::scenario::Action;

/// Returns a warning for each such label, in the starting policy and in every policy that a step changes to.
pub(super) fn warnings(script: &Script) -> Vec<Problem> {
    let mut nodes: Vec<&Node> = script.nodes.iter().map(|(node, _)| &**node).collect();
    for (_, prepared) in &script.start {
        nodes.extend(prepared.nodes());
    }
    let mut labels_given_later = Vec::new();
    let mut policies = vec![(None, &script.policy)];
    for (index, (step, prepared)) in script.steps.iter().enumerate() {
        nodes.extend(prepared.nodes());
        if let Action::Relabel(relabel) = &step.action {
            labels_given_later.extend(relabel.labels.keys().map(String::as_str));
        }
        if let Prepared::Policy(policy) = prepared {
            policies.push((Some(index), policy));
        }
    }

    let mut warnings = Vec::new();
    for (step, policy) in policies {
        for warning in policy.unknown_labels(&nodes, &labels_given_later) {
            warnings.push(in_policy(warning, step));
        }
    }
    warnings
}
