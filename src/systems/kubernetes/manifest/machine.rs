//! A Node's manifest, as a scenario would describe the node.

use super::document::{Document, NodeFields};
use super::requests::USUAL;
use crate::model::{Labels, MEBIBYTE, NodeStatus};
use crate::problem::Problem;
use crate::systems::kubernetes::model::{Taint, TaintEffect};

/// The taints that follow from a node's status. The status stands for them.
const BY_STATUS: [&str; 3] = [Taint::CORDONED.key, Taint::UNREACHABLE.key, "node.kubernetes.io/not-ready"];

#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    pub name: String,
    pub status: NodeStatus,
    pub cpu: u64,
    /// In MiB, rounded down.
    pub memory: u64,
    pub disk: Option<u64>,
    pub slots: Option<u32>,
    /// Extended resources, and memory and disk where they are no whole number of MiB.
    pub allocatable: Labels,
    pub labels: Labels,
    pub taints: Vec<String>,
}

pub fn read(document: &Document, NodeFields { spec, status }: &NodeFields) -> Result<Machine, Problem> {
    let amounts = if status.allocatable.is_empty() {
        &status.capacity
    } else {
        &status.allocatable
    };
    let Some((cpu, memory)) = amounts.get("cpu").zip(amounts.get("memory")) else {
        return Err(document.fault("it needs `cpu` and `memory` under `status.allocatable`", "status"));
    };
    let kept = amounts.iter().filter(|(name, amount)| match name.as_str() {
        "cpu" | "pods" => false,
        name if USUAL.contains(&name) => amount.units() % MEBIBYTE != 0,
        _ => amount.units() > 0,
    });
    let taints = spec
        .taints
        .iter()
        .filter(|taint| !BY_STATUS.contains(&taint.key.as_str()))
        .map(|taint| {
            let effect = TaintEffect::parse(&taint.effect).filter(|_| !taint.key.is_empty());
            let effect = effect
                .ok_or_else(|| document.fault("a taint needs a `key`, and an `effect` such as NoSchedule", "taints"))?;
            Ok(Taint { key: &taint.key, value: taint.value.as_deref().unwrap_or_default(), effect }.to_string())
        });
    let down = status
        .conditions
        .iter()
        .any(|condition| condition.kind == "Ready" && condition.status != "True");
    let mut labels = document.meta.labels.clone();
    labels.retain(|key, value| key != "kubernetes.io/hostname" || value != document.name());
    Ok(Machine {
        name: document.name().into(),
        status: match spec.unschedulable {
            _ if down => NodeStatus::Down,
            Some(true) => NodeStatus::Cordoned,
            _ => NodeStatus::Up,
        },
        cpu: cpu.thousandths(),
        memory: memory.units() / MEBIBYTE,
        disk: amounts.get("ephemeral-storage").map(|disk| disk.units() / MEBIBYTE),
        slots: amounts.get("pods").map(|pods| pods.units().min(u32::MAX.into()) as u32),
        allocatable: kept.map(|(name, amount)| (name.clone(), amount.text().into())).collect(),
        labels,
        taints: taints.collect::<Result<_, Problem>>()?,
    })
}
