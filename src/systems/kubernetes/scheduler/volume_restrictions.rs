//! VolumeRestrictions: a ReadWriteOncePod claim serves one pod at a time, and some disks cannot be shared on a node.

use super::pod_claims::{mounter, pod_claims};
use crate::engine::cluster::Alloc;
use crate::engine::pipeline::{ClusterFilter, Context, FilterKind, NodeInfo, Objection, Refusal};
use crate::model::AllocId;
use crate::systems::kubernetes::model::storage::{AccessMode, InlineDisk};

const DISK_CONFLICT: &str = "node(s) had no available disk";
const CLAIM_IN_USE: &str =
    "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod";

pub struct VolumeRestrictions;

#[derive(Default)]
pub struct Restrictions {
    refusal: Option<Refusal>,
    /// The pod's ReadWriteOncePod claims that are in use, each with the pod that has it.
    held: Vec<(String, AllocId)>,
    disks: Vec<InlineDisk>,
}

impl Restrictions {
    /// Returns the first claim whose holder is not among the node's victims.
    fn first_held(&self, node: NodeInfo) -> Option<&(String, AllocId)> {
        self.held.iter().find(|(_, holder)| !node.victim_ids().contains(holder))
    }

    fn pods_with_same_disk(&self, context: &Context, node: NodeInfo) -> Vec<AllocId> {
        if self.disks.is_empty() {
            return Vec::new();
        }
        node.allocs_where(|alloc| {
            let theirs = disks_of(alloc);
            let clashes = |own| theirs.iter().any(|other| clash(own, other));
            context.can_afford((self.disks.len() * theirs.len()) as u64) && self.disks.iter().any(clashes)
        })
    }
}

fn disks_of(alloc: &Alloc) -> &[InlineDisk] {
    let volumes = alloc.spec.pod().and_then(|pod| pod.volumes.as_ref());
    volumes.map_or(&[], |volumes| &volumes.disks)
}

fn clash(first: &InlineDisk, second: &InlineDisk) -> bool {
    let can_share = match first.source {
        "awsElasticBlockStore" => false,
        "gcePersistentDisk" | "iscsi" | "rbd" => first.is_read_only && second.is_read_only,
        _ => true,
    };
    first.source == second.source && first.id == second.id && !can_share
}

impl ClusterFilter for VolumeRestrictions {
    type State = Restrictions;

    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn prepare(&self, context: &Context) -> Option<Restrictions> {
        let mounter = mounter(context)?;
        let claims = match pod_claims(context, mounter) {
            Ok(claims) => claims,
            Err(refusal) => return Some(Restrictions { refusal: Some(refusal), ..Restrictions::default() }),
        };
        let mut held = Vec::new();
        for claim in claims.iter().map(|own| &own.claim) {
            // A pod that is Terminating still has its claim.
            if claim.spec.modes.contains(&AccessMode::ReadWriteOncePod)
                && let Some(holder) = claim.holder.filter(|pod| context.cluster.alloc(*pod).is_present())
            {
                held.push((claim.name.clone(), holder));
            }
        }
        let disks = mounter.volumes.disks.clone();
        (!held.is_empty() || !disks.is_empty()).then_some(Restrictions { refusal: None, held, disks })
    }

    fn passes(&self, state: &Restrictions, context: &Context, node: NodeInfo) -> bool {
        state.refusal.is_none()
            && state.first_held(node).is_none()
            && state.pods_with_same_disk(context, node).is_empty()
    }

    fn explain(&self, state: &Restrictions, context: &Context, node: NodeInfo) -> Objection {
        let cluster = context.cluster;
        if let Some(refusal) = &state.refusal {
            return refusal.reason.clone().into();
        }
        let blockers = state.pods_with_same_disk(context, node);
        match state.first_held(node) {
            Some((claim, holder)) if blockers.is_empty() => {
                let pod = cluster.alloc_names(&[*holder]);
                let place = cluster.name(cluster.alloc(*holder).node);
                let reason = format!("its claim {claim} is ReadWriteOncePod, and {pod} has it on {place}");
                Objection { reason, blockers: vec![*holder] }
            }
            _ => {
                let reason = format!("it names a disk that {} has mounted here", cluster.alloc_names(&blockers));
                Objection { reason, blockers }
            }
        }
    }

    fn volumes(&self, state: &Restrictions) -> Vec<String> {
        state.held.iter().map(|(claim, _)| claim.clone()).collect()
    }

    fn reported_as(&self, state: &Restrictions, context: &Context, node: NodeInfo) -> Vec<String> {
        let shares_disk = !state.pods_with_same_disk(context, node).is_empty();
        vec![if shares_disk { DISK_CONFLICT } else { CLAIM_IN_USE }.into()]
    }

    fn refusal(&self, state: &Restrictions, _: &Context) -> Option<Refusal> {
        state.refusal.clone()
    }
}
