//! Catches a node whose `cpu` was meant in cores, as kubectl prints it, but is read as millicores.

use super::Script;
use crate::problem::Problem;
use crate::scenario::{Action, NodeSpec, Scenario};

/// Few machines have more cores than this, and none has so few millicores.
const MOST_CORES: u64 = 256;

/// A warning for the first such node, if the scenario has a manifest with a pod that is too large for it.
pub(super) fn warning(scenario: &Scenario, script: &Script) -> Option<Problem> {
    let prepared = script
        .start
        .iter()
        .map(|(_, it)| it)
        .chain(script.steps.iter().map(|(_, it)| it));
    let pods = prepared.flat_map(|it| it.jobs()).filter_map(|job| job.pod());
    let largest = pods.map(|pod| pod.requests.cpu).max()?;
    let find = |nodes: &[NodeSpec]| {
        let at = nodes
            .iter()
            .position(|node| (1..=MOST_CORES).contains(&node.cpu.0) && node.cpu.0 < largest)?;
        let cpu = nodes[at].cpu.0;
        let message = format!(
            "a node's `cpu: {cpu}` is {cpu} millicores, though in a manifest it would be cores; \
             for cores, write `{cpu} cores` or `{cpu}000m`"
        );
        Some(Problem::new(message).within("cpu").within(at))
    };
    let mut added = scenario
        .steps
        .iter()
        .enumerate()
        .filter_map(|(at, step)| match &step.action {
            Action::Add(nodes) => Some(find(nodes)?.within("add").within(at).within("steps")),
            _ => None,
        });
    find(&scenario.nodes)
        .map(|problem| problem.within("nodes"))
        .or_else(|| added.next())
}
