//! Topology keys: the node labels that pods are spread over or kept together by. The nodes that share a value of such
//! a label are one domain.

use crate::model::{Node, Operand};

pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub(super) const ZONE: &str = "topology.kubernetes.io/zone";

/// Returns the key as a manifest spells it.
pub(super) fn label_name(key: &Operand) -> String {
    match key {
        Operand::Meta(label) => label.clone(),
        other => other.to_string(),
    }
}

/// Returns whether the key makes each node a domain of its own.
pub fn is_hostname(key: &Operand) -> bool {
    matches!(key, Operand::Meta(label) | Operand::Label(label) if label == HOSTNAME || label == "host")
}

/// Names the node's domain for an explanation: `node2` for a hostname, and otherwise as in `zone a`.
pub fn domain_name(key: &Operand, node: &Node) -> String {
    if is_hostname(key) {
        return node.name.clone();
    }
    let label = label_name(key);
    let without_prefix = label.rsplit('/').next().unwrap_or_default();
    format!("{without_prefix} {}", key.on(node).unwrap_or_default())
}
