//! RemoveDuplicates evicts pods from the nodes that have more than their share of one owner's pods.

use super::{Definition, Fields, Plugin, ReadResult, Stage, Surroundings, Turn};
use crate::model::NodeId;
use crate::record::count;
use crate::sorting::CollectSorted;
use crate::systems::kubernetes::descheduler::pod::{Owner, RunningPod};
use crate::systems::kubernetes::descheduler::scope::Scope;
use crate::systems::kubernetes::descheduler::snapshot::Snapshot;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub const DEFINITION: Definition = Definition {
    name: "RemoveDuplicates",
    stage: Stage::Balance,
    help: "Evicts pods from nodes that have more than their share of one workload.",
    read,
};

const EXCLUDED_KEY: &str = "excludeOwnerKinds";
/// With fewer nodes to spread over, the plugin leaves an owner alone.
const FEWEST_TARGETS: usize = 2;

struct Duplicates {
    scope: Scope,
    excluded_kinds: Vec<String>,
}

fn read(args: &mut Fields, _: &Surroundings) -> ReadResult {
    let excluded_kinds = args.texts(EXCLUDED_KEY)?;
    let excludes = |kind: &str| excluded_kinds.iter().any(|excluded| excluded == kind);
    if excludes("Deployment") && !excludes("ReplicaSet") {
        args.warn(EXCLUDED_KEY, "`Deployment` excludes nothing here, since its pods are owned by a `ReplicaSet`");
    }
    Ok(Rc::new(Duplicates { scope: Scope::read_namespaces(args)?, excluded_kinds }))
}

impl Plugin for Duplicates {
    fn run(&self, turn: &mut Turn) {
        let snapshot = turn.snapshot;
        let mut by_owner: BTreeMap<(Owner, Vec<&str>), Vec<RunningPod>> = BTreeMap::new();
        for pod in snapshot.pods() {
            if let Some(owner) = pod.owner() {
                // Pods with other images are no duplicates.
                by_owner.entry((owner, pod.images())).or_default().push(pod);
            }
        }
        by_owner.retain(|_, pods| by_node(pods).any(|on_node| on_node.len() > 1));

        let mut targets = Targets::default();
        for ((owner, _), pods) in &by_owner {
            let counted = self.countable(turn, owner, pods);
            self.even_out(turn, &mut targets, owner, &counted);
        }
        turn.report.add_finding_if_idle(if by_owner.is_empty() {
            "No node has two pods of one owner"
        } else {
            "No node has more than its share of any owner's pods"
        });
    }
}

impl Duplicates {
    /// Returns those of an owner's pods that could be evicted. The others do not count toward a node's share.
    fn countable<'a>(&self, turn: &mut Turn<'_, 'a>, owner: &Owner, pods: &[RunningPod<'a>]) -> Vec<RunningPod<'a>> {
        turn.snapshot.spend(self.excluded_kinds.len());
        let is_excluded = self.excluded_kinds.iter().any(|kind| kind == owner.kind);
        let mut counted = Vec::new();
        for &pod in pods {
            if is_excluded {
                turn.spare(pod, &format!("`{EXCLUDED_KEY}` lists {}", owner.kind));
            } else if turn.admits(&self.scope, pod) && turn.passes_last_checks(pod) {
                counted.push(pod);
            }
        }
        counted
    }

    fn even_out<'a>(&self, turn: &mut Turn<'_, 'a>, targets: &mut Targets, owner: &Owner, pods: &[RunningPod<'a>]) {
        let duplicates: Vec<RunningPod> = by_node(pods).flat_map(|on_node| &on_node[1..]).copied().collect();
        let nodes = targets.count(turn.snapshot, &duplicates);
        if nodes < FEWEST_TARGETS {
            for pod in duplicates {
                turn.spare(pod, "taints and node affinity leave fewer than two nodes to spread over");
            }
            return;
        }
        let share = pods.len().div_ceil(nodes);
        for on_node in by_node(pods) {
            let why = || {
                let all = count(pods.len(), "pod");
                let name = owner.name;
                format!("its node has {} of {name}'s {all}, and each of {nodes} nodes may keep {share}", on_node.len())
            };
            for &pod in on_node.iter().skip(share) {
                turn.evict(&self.scope, pod, &why);
            }
        }
    }
}

/// Splits pods that are in order of node.
fn by_node<'p, 'a>(pods: &'p [RunningPod<'a>]) -> impl Iterator<Item = &'p [RunningPod<'a>]> {
    pods.chunk_by(|first, second| first.alloc.node == second.alloc.node)
}

/// The nodes that pods could spread over, whatever their room, by the rules that decide it.
#[derive(Default)]
struct Targets(BTreeMap<String, Vec<NodeId>>);

impl Targets {
    /// Returns how many nodes suit any of the pods. A pod that suits only one node adds none.
    fn count(&mut self, snapshot: &Snapshot, pods: &[RunningPod]) -> usize {
        let mut keys = BTreeSet::new();
        for &pod in pods {
            let key = format!("{}\0{}", pod.affinity_key(), pod.tolerations_key());
            snapshot.spend(key.len());
            self.0.entry(key.clone()).or_insert_with(|| {
                let suits = |node: &NodeId| {
                    pod.accepts(*node, snapshot.node(*node)) && snapshot.tolerates_hard_taints(pod, *node)
                };
                snapshot.checking(pod, &snapshot.nodes).filter(suits).collect()
            });
            keys.insert(key);
        }
        let lists: Vec<&Vec<NodeId>> = keys
            .iter()
            .map(|key| &self.0[key])
            .filter(|nodes| nodes.len() > 1)
            .collect();
        if let [only] = lists[..] {
            return only.len();
        }
        let affordable = lists.into_iter().take_while(|nodes| snapshot.spend(nodes.len()));
        affordable.flatten().copied().collect_sorted::<BTreeSet<NodeId>>().len()
    }
}
