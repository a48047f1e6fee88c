//! NodeVolumeLimits: a CSINode says how many distinct volumes each driver can attach to its node.

use super::pod_claims::{mounter, pod_claims};
use crate::engine::pipeline::{ClusterFilter, Context, FilterKind, NodeInfo, Objection};
use crate::model::AllocId;
use crate::record::count;
use crate::systems::kubernetes::model::storage::{Claim, InlineDisk, MountCount, Mounter, NodeDriver};
use crate::systems::kubernetes::model::storage::{Storage, driver_of_source};
use std::collections::BTreeSet;

const TOO_MANY_VOLUMES: &str = "node(s) exceed max volume count";
/// The work of finding out which volume one mount on a node stands for.
const WORK_PER_MOUNT: u64 = 4;

pub struct NodeVolumeLimits;

/// A volume that counts against a driver's limit.
pub struct Attachment {
    driver: String,
    /// A name that no other volume has.
    volume: String,
}

/// A driver whose limit the pod would break.
struct Excess<'a> {
    driver: &'a NodeDriver,
    attached: usize,
    added: usize,
    users: Vec<AllocId>,
}

impl Attachment {
    /// A claim that is not bound yet counts for the driver of its class.
    fn of_claim(storage: &Storage, claim: &Claim) -> Option<Self> {
        let driver = match storage.volume_of(claim) {
            Some(volume) => volume.driver.as_deref()?,
            None => storage.class_of(claim)?.driver(),
        };
        Some(Self { driver: driver.into(), volume: claim.name.clone() })
    }

    fn of_disk(disk: &InlineDisk) -> Option<Self> {
        Some(Self {
            driver: driver_of_source(disk.source)?.into(),
            volume: format!("{} {}", disk.source, disk.id),
        })
    }

    fn of_placed_pod(storage: &Storage, mounter: Mounter) -> Vec<Self> {
        let mut all: Vec<Self> = mounter.volumes.disks.iter().filter_map(Self::of_disk).collect();
        for mount in mounter.mounts() {
            all.extend(storage.claim(&mount.name).and_then(|claim| Self::of_claim(storage, claim)));
        }
        all
    }
}

fn first_excess<'a>(wanted: &[Attachment], context: &Context<'a>, node: NodeInfo) -> Option<Excess<'a>> {
    let cluster = context.cluster;
    let storage = cluster.storage();
    let mounts = node.state.store.get().map_or(0, |MountCount(mounts)| *mounts as usize);
    for driver in storage.drivers_on(&node.spec().name) {
        let is_drivers = |attachment: &&Attachment| attachment.driver == driver.name;
        let own = wanted.iter().filter(is_drivers).count();
        // Most nodes are far from their limits, and then there is no need to tell their volumes apart.
        let is_surely_within = own == 0 || mounts + own <= driver.limit as usize;
        if !context.can_afford(wanted.len() as u64) || is_surely_within {
            continue;
        }
        if !context.can_afford(mounts as u64 * WORK_PER_MOUNT) {
            return None;
        }
        let mut volumes: BTreeSet<String> = BTreeSet::new();
        let mut users = Vec::new();
        for (id, alloc) in node.allocs() {
            let Some(mounter) = Mounter::of_alloc(cluster, alloc) else { continue };
            for attachment in Attachment::of_placed_pod(storage, mounter).iter().filter(is_drivers) {
                volumes.insert(attachment.volume.clone());
                users.push(id);
            }
        }
        users.dedup();
        let attached = volumes.len();
        volumes.extend(wanted.iter().filter(is_drivers).map(|attachment| attachment.volume.clone()));
        // A pod whose volumes are all attached already may come even to a node that is over its limit.
        if volumes.len() > attached && volumes.len() > driver.limit as usize {
            return Some(Excess { driver, attached, added: volumes.len() - attached, users });
        }
    }
    None
}

impl ClusterFilter for NodeVolumeLimits {
    type State = Vec<Attachment>;

    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn prepare(&self, context: &Context) -> Option<Vec<Attachment>> {
        let mounter = mounter(context)?;
        let storage = context.cluster.storage();
        if !storage.has_attach_limits() {
            return None;
        }
        let mut wanted: Vec<Attachment> = mounter.volumes.disks.iter().filter_map(Attachment::of_disk).collect();
        for own in pod_claims(context, mounter).ok()? {
            let mut attachment = Attachment::of_claim(storage, &own.claim);
            // The pod that this one replaces may still have an ephemeral claim of the same name.
            if let Some(attachment) = attachment.as_mut().filter(|_| own.is_ephemeral) {
                attachment.volume += " new";
            }
            wanted.extend(attachment);
        }
        (!wanted.is_empty()).then_some(wanted)
    }

    fn passes(&self, wanted: &Vec<Attachment>, context: &Context, node: NodeInfo) -> bool {
        first_excess(wanted, context, node).is_none()
    }

    fn explain(&self, wanted: &Vec<Attachment>, context: &Context, node: NodeInfo) -> Objection {
        let Some(Excess { driver, attached, added, users }) = first_excess(wanted, context, node) else {
            return Objection::default();
        };
        let NodeDriver { name, limit } = driver;
        let needed = count(added, "more volume");
        let reason = format!("needs {needed} of {name} attached, and the node has {attached} of at most {limit}");
        Objection { reason, blockers: users }
    }

    fn reported_as(&self, _: &Vec<Attachment>, _: &Context, _: NodeInfo) -> Vec<String> {
        vec![TOO_MANY_VOLUMES.into()]
    }
}
