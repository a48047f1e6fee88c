//! VolumeBinding: the node can reach each volume that is bound, and each claim that waits can get one there.

use super::pod_claims::{PodClaim, mounter, pod_claims};
use crate::engine::pipeline::{ClusterFilter, Context, FilterKind, NodeInfo, Objection, Refusal};
use crate::model::Node;
use crate::systems::kubernetes::model::storage::{Claim, Class, Storage, Volume};
use crate::systems::kubernetes::model::{Requirement, Requirements};
use crate::systems::kubernetes::volumes::describe;
use std::rc::Rc;

const UNBOUND_CLAIMS: &str = "pod has unbound immediate PersistentVolumeClaims";
const OUT_OF_REACH: &str = "node(s) didn't match PersistentVolume's node affinity";
const NOTHING_TO_BIND: &str = "node(s) didn't find available persistent volumes to bind";
/// How many comparisons of labels make one unit of work.
const COMPARISONS_PER_UNIT: u64 = 4;

pub struct VolumeBinding;

#[derive(Default)]
pub struct Claims {
    /// The claims that limit where the pod can go.
    names: Vec<String>,
    refusal: Option<Refusal>,
    /// The claims whose volumes have a node affinity.
    bound: Vec<(Rc<Claim>, Rc<Volume>)>,
    /// The claims that wait for their first pod, the smallest first.
    waiting: Vec<(Rc<Claim>, Rc<Class>)>,
    /// The most values that the affinities and the topologies can need compared on one node.
    comparisons: u64,
}

impl Claims {
    fn sort(storage: &Storage, claims: Vec<PodClaim>) -> Self {
        let size = |terms: &[Requirements]| terms.iter().map(Requirements::size).sum::<usize>() as u64;
        let mut sorted = Self::default();
        for PodClaim { claim, is_planned, .. } in claims {
            let volume = storage.volume_of(&claim);
            if volume.is_some_and(|volume| volume.affinity.is_empty()) {
                continue;
            }
            sorted.names.push(claim.name.clone());
            // A claim that is only planned has had no chance to get its volume, so it is judged by what it could get.
            let class = if is_planned {
                storage.class_of(&claim)
            } else {
                storage.waiting_class_of(&claim)
            };
            if let Some(volume) = volume {
                sorted.comparisons += size(&volume.affinity);
                sorted.bound.push((claim, volume.clone()));
            } else if let Some(class) = class {
                sorted.comparisons += size(&class.topologies);
                let position = sorted
                    .waiting
                    .partition_point(|(other, _)| other.spec.bytes <= claim.spec.bytes);
                sorted.waiting.insert(position, (claim, class.clone()));
            } else {
                return Self {
                    names: sorted.names,
                    refusal: Some(unbound_claim(storage, &claim)),
                    ..Self::default()
                };
            }
        }
        sorted
    }

    fn first_out_of_reach(&self, node: &Node) -> Option<&(Rc<Claim>, Rc<Volume>)> {
        self.bound.iter().find(|(_, volume)| !volume.reaches(node))
    }

    /// Returns the first claim that would get neither a free volume nor a new one on the node.
    fn first_unserved(&self, context: &Context, node: &Node) -> Option<&(Rc<Claim>, Rc<Class>)> {
        let mut taken: Vec<&str> = Vec::new();
        self.waiting.iter().find(|(claim, class)| {
            let can_provision = class.provisions() && class.admits(node);
            // Which volume a claim takes matters only to the pod's other claims.
            if can_provision && self.waiting.len() == 1 {
                return false;
            }
            let mut comparisons = taken.len() as u64;
            let free = context
                .cluster
                .storage()
                .free()
                .best_on(node, claim, &taken, &mut comparisons);
            taken.extend(free.map(|volume| volume.name.as_str()));
            !context.can_afford(comparisons / COMPARISONS_PER_UNIT) || (free.is_none() && !can_provision)
        })
    }
}

fn unbound_claim(storage: &Storage, claim: &Claim) -> Refusal {
    Refusal {
        reason: format!("its claim {} is not bound, because {}", claim.name, describe::why_unbound(storage, claim)),
        reported: UNBOUND_CLAIMS.into(),
    }
}

fn first_unmet<'a>(terms: &'a [Requirements], node: &Node) -> Option<&'a Requirement> {
    terms.first()?.0.iter().find(|requirement| !requirement.holds(node))
}

fn why_unserved(claim: &Claim, class: &Class, node: &Node) -> String {
    let Class { name, topologies, .. } = class;
    match first_unmet(topologies, node).filter(|_| class.provisions()) {
        Some(unmet) => format!(
            "its claim {} needs a new disk, which the class {name} makes only {}, and {}",
            claim.name,
            describe::reach_of_terms(topologies).describe(),
            describe::where_node_is(&unmet.key, node)
        ),
        None => {
            format!("its claim {} needs a volume, and on this node {}", claim.name, describe::no_free_volume(claim))
        }
    }
}

impl ClusterFilter for VolumeBinding {
    type State = Claims;

    /// No eviction brings a disk nearer. But a DaemonSet's pod is pending for want of one, as it is for want of room.
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn prepare(&self, context: &Context) -> Option<Claims> {
        let claims = match pod_claims(context, mounter(context)?) {
            Ok(claims) => Claims::sort(context.cluster.storage(), claims),
            Err(refusal) => Claims { refusal: Some(refusal), ..Claims::default() },
        };
        (claims.refusal.is_some() || !claims.names.is_empty()).then_some(claims)
    }

    fn passes(&self, claims: &Claims, context: &Context, node: NodeInfo) -> bool {
        claims.refusal.is_none()
            && context.can_afford((claims.comparisons + claims.waiting.len() as u64) / COMPARISONS_PER_UNIT)
            && claims.first_out_of_reach(node.spec()).is_none()
            && claims.first_unserved(context, node.spec()).is_none()
    }

    fn explain(&self, claims: &Claims, context: &Context, node: NodeInfo) -> Objection {
        let node = node.spec();
        let mut reasons = Vec::from_iter(claims.refusal.as_ref().map(|refusal| refusal.reason.clone()));
        if let Some((claim, volume)) = claims.first_out_of_reach(node) {
            let reach = describe::reach(context.cluster, volume);
            reasons.push(describe::out_of_reach(&claim.name, &reach, first_unmet(&volume.affinity, node), node));
        }
        if let Some((claim, class)) = claims.first_unserved(context, node) {
            reasons.push(why_unserved(claim, class, node));
        }
        reasons.join("; ").into()
    }

    fn reported_as(&self, claims: &Claims, context: &Context, node: NodeInfo) -> Vec<String> {
        let out_of_reach = claims.first_out_of_reach(node.spec()).map(|_| OUT_OF_REACH);
        let unserved = claims.first_unserved(context, node.spec()).map(|_| NOTHING_TO_BIND);
        out_of_reach.into_iter().chain(unserved).map(String::from).collect()
    }

    fn volumes(&self, claims: &Claims) -> Vec<String> {
        claims.names.clone()
    }

    fn refusal(&self, claims: &Claims, _: &Context) -> Option<Refusal> {
        claims.refusal.clone()
    }
}
