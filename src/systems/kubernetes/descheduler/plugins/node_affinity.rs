//! RemovePodsViolatingNodeAffinity evicts the pods whose node no longer meets their required node affinity, or is not
//! the best for their preferred one.

use super::{Definition, Fields, Plugin, ReadResult, Stage, Surroundings, Turn};
use crate::model::{Node, NodeId};
use crate::systems::kubernetes::descheduler::fit::{Destinations, fits_own_node};
use crate::systems::kubernetes::descheduler::pod::RunningPod;
use crate::systems::kubernetes::descheduler::scope::Scope;
use crate::systems::kubernetes::scheduler::describe_unmet_node_rule;
use std::collections::BTreeMap;
use std::rc::Rc;

pub const DEFINITION: Definition = Definition {
    name: "RemovePodsViolatingNodeAffinity",
    stage: Stage::Deschedule,
    help: "Evicts pods whose node no longer meets their node affinity, or is not the one that they prefer.",
    read,
};

const TYPES_KEY: &str = "nodeAffinityType";
const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

struct NodeAffinity {
    scope: Scope,
    /// The kinds of affinity to check, in order.
    types: Vec<String>,
}

fn read(args: &mut Fields, _: &Surroundings) -> ReadResult {
    let types = args.texts(TYPES_KEY)?;
    if types.is_empty() {
        return args.refuse(TYPES_KEY, format!("{} needs `{TYPES_KEY}`, such as [{REQUIRED}]", DEFINITION.name));
    }
    if types.iter().any(|name| name != REQUIRED && name != PREFERRED) {
        args.warn(TYPES_KEY, format!("the descheduler ignores any `{TYPES_KEY}` but {REQUIRED} and {PREFERRED}"));
    }
    Ok(Rc::new(NodeAffinity { scope: Scope::read(args)?, types }))
}

impl Plugin for NodeAffinity {
    fn run(&self, turn: &mut Turn) {
        let mut destinations = Destinations::new(turn.snapshot.nodes.clone());
        let mut findings = Vec::new();
        for name in &self.types {
            let finding = match name.as_str() {
                REQUIRED => {
                    self.check_required(turn, &mut destinations);
                    "No pod is on a node that fails its required node affinity"
                }
                PREFERRED => {
                    self.check_preferred(turn, &mut destinations);
                    "No pod prefers another node to its own"
                }
                _ => "It does not know one `nodeAffinityType`",
            };
            if !findings.contains(&finding) {
                findings.push(finding);
            }
            if !turn.snapshot.spend(0) {
                break;
            }
        }
        for finding in findings {
            turn.report.add_finding_if_idle(finding);
        }
    }
}

impl NodeAffinity {
    fn check_required(&self, turn: &mut Turn, destinations: &mut Destinations) {
        let snapshot = turn.snapshot;
        for pod in snapshot.pods() {
            let node = snapshot.node(pod.alloc.node);
            if !snapshot.spend(pod.matching_cost(node) as usize) || pod.meets_affinity(node) {
                continue;
            }
            if pod.has_required_affinity() {
                let unmet = || describe_unmet_node_rule(pod.manifest, &pod.alloc.spec.constraints, node);
                let why = || format!("its node no longer suits it: {}", unmet().unwrap_or_default());
                self.evict_if_it_fits(turn, destinations, pod, &why);
            } else {
                turn.spare(pod, "the plugin overlooks a `nodeSelector` with no required node affinity beside it");
            }
        }
    }

    fn check_preferred(&self, turn: &mut Turn, destinations: &mut Destinations) {
        let snapshot = turn.snapshot;
        let mut best_by_terms: BTreeMap<String, (u64, NodeId)> = BTreeMap::new();
        for pod in snapshot.pods().filter(|pod| pod.has_preferred_affinity()) {
            let own_node = snapshot.node(pod.alloc.node);
            snapshot.spend(pod.matching_cost(own_node) as usize);
            let own = weight(pod, own_node);
            // The best node counts even if the pod cannot go there, so the pod may be evicted again and again.
            let (best, best_node) = *best_by_terms.entry(terms_key(pod)).or_insert_with(|| {
                let weights = snapshot
                    .checking(pod, &snapshot.nodes)
                    .map(|id| (weight(pod, snapshot.node(id)), id));
                weights.fold((own, pod.alloc.node), |best, next| if next.0 > best.0 { next } else { best })
            });
            if best > own {
                let better = snapshot.cluster.name(best_node);
                let why =
                    || format!("its preferred node affinity gives its node a weight of {own}, and {better} {best}");
                self.evict_if_it_fits(turn, destinations, pod, &why);
            }
        }
    }

    fn evict_if_it_fits<'a>(
        &self,
        turn: &mut Turn<'_, 'a>,
        destinations: &mut Destinations,
        pod: RunningPod<'a>,
        why: &dyn Fn() -> String,
    ) {
        if fits_own_node(turn.snapshot, pod) || destinations.can_take(turn.snapshot, pod) {
            turn.evict(&self.scope, pod, why);
        } else {
            turn.spare(pod, "no node fits");
        }
    }
}

/// Returns the sum of the weights of the preferred terms that the node meets.
fn weight(pod: RunningPod, node: &Node) -> u64 {
    match pod.manifest {
        Some(pod) => {
            let met = pod.preferred_nodes.iter().filter(|(_, term)| term.match_node(node));
            met.map(|(weight, _)| u64::from(*weight)).sum()
        }
        None => {
            // An affinity against some nodes counts as one for all the others.
            let affinities = pod.alloc.spec.affinities.iter();
            let met = affinities.filter(|affinity| affinity.condition.holds(node) == (affinity.weight > 0));
            met.map(|affinity| u64::from(affinity.weight.unsigned_abs())).sum()
        }
    }
}

/// Returns a text that is the same for two pods only if they weigh every node alike.
fn terms_key(pod: RunningPod) -> String {
    match pod.manifest {
        Some(pod) => pod
            .preferred_nodes
            .iter()
            .map(|(weight, term)| format!("{weight} {term}\n"))
            .collect(),
        None => {
            let affinities = pod.alloc.spec.affinities.iter();
            affinities
                .map(|affinity| format!("{} {}\t", affinity.weight, affinity.condition))
                .collect()
        }
    }
}
