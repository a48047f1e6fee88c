//! Follows a pod from its making to its node: makes its own claims, and binds those that have waited for it.

use super::binding::{bind, provision, put_to_quotas, store_bound};
use super::retention::delete_claim;
use super::{VolumeController, WORK_PER_CLAIM, WORK_PER_LOOKUP, describe, is_past_limit, store};
use crate::engine::cluster::{Change, Cluster};
use crate::engine::kernel::Kernel;
use crate::model::{AllocId, Node};
use crate::problem::Problem;
use crate::sorting::Sort;
use crate::systems::kubernetes::model::storage::{ASSUMED_PROVISIONER, Storage, StorageObject, Volume};
use crate::systems::kubernetes::model::storage::{AccessMode, Claim, Class, DiskKind, Mount, Mounter};
use std::rc::Rc;

/// How a pod has come to be on its node.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arrival {
    /// The scheduler has put it there.
    Placed,
    /// It was found running, so its disks must be within its reach, whatever the scenario says or leaves out.
    Found,
}

impl VolumeController {
    /// Makes the claim of a new pod from its template, unless the claim is there already or a quota refuses it.
    pub(super) fn make_own_claim(&mut self, kernel: &mut Kernel, mount: &Mount, has_node: bool) {
        kernel.count_work(WORK_PER_LOOKUP);
        let cluster = kernel.cluster();
        let storage = cluster.storage();
        let Some((_, owner)) = mount.own else { return };
        if let Some(claim) = mount.existing(storage) {
            if claim.owner != Some(owner) {
                let claim = Claim { owner: Some(owner), ..Claim::clone(claim) };
                store(kernel, StorageObject::claim(claim));
            }
            return;
        }
        let Some(claim) = mount.fresh(storage) else { return };
        if let Some(earlier) = storage.claim(&mount.name).cloned() {
            // A pod that is being moved keeps its claim until its successor has a node.
            if earlier.holder.is_some_and(|pod| cluster.alloc(pod).is_running()) {
                return;
            }
            delete_claim(kernel, &earlier, "its pod is gone");
        }
        // A StatefulSet's claims have been admitted with their pod.
        if mount.is_ephemeral() && !has_node && put_to_quotas(kernel, &claim).is_err() {
            return;
        }
        kernel.count_work(WORK_PER_CLAIM);
        self.settle(kernel, claim);
        kernel.attach_effects_to_last_event();
    }

    /// Gives a pod that has a node all of its volumes.
    pub(super) fn mount(&mut self, kernel: &mut Kernel, pod: AllocId, arrival: Arrival) {
        let cluster = kernel.cluster();
        let Some(mounter) = Mounter::of_alloc(cluster, cluster.alloc(pod)) else {
            return;
        };
        let mounts = mounter.mounts();
        let skips_scheduler = mounter.pod.node_name.is_some() && arrival == Arrival::Placed;
        for mount in &mounts {
            kernel.log_mount(pod, || mount.name.clone());
        }
        kernel.attach_effects_to_last_event();
        kernel.commit(Change::Store(Storage::mounted(pod)));

        let mut claims = Vec::new();
        for mount in &mounts {
            if is_past_limit(kernel) {
                return;
            }
            self.make_claim_if_missing(kernel, mount, arrival);
            match kernel.cluster().storage().claim(&mount.name) {
                Some(claim) => claims.push((claim.spec.bytes, &mount.name)),
                None => warn_of_no_volume(kernel, pod, &mount.name),
            }
        }
        // The scheduler serves the smallest claim first.
        claims.stable_sort_by_key(|(bytes, _)| *bytes);
        for (_, name) in claims {
            if !skips_scheduler {
                self.bind_on_node(kernel, pod, name, arrival);
            }
            hold(kernel, pod, name, arrival);
            if arrival == Arrival::Placed {
                self.warn_if_no_attach_limit(kernel, pod, name);
            }
        }
        kernel.attach_effects_to_last_event();
    }

    /// Warns, once, if a disk goes to a node that has no attach limit although other nodes have one.
    fn warn_if_no_attach_limit(&mut self, kernel: &mut Kernel, pod: AllocId, claim: &str) {
        let cluster = kernel.cluster();
        let storage = cluster.storage();
        let node = cluster.name(cluster.alloc(pod).node);
        if self.has_warned_of_no_limit || !storage.has_attach_limits() || !storage.drivers_on(node).is_empty() {
            return;
        }
        if storage
            .claim(claim)
            .is_some_and(|claim| attaches_to_one_node(storage, claim))
        {
            self.has_warned_of_no_limit = true;
            kernel.warn(Problem::new(format!(
                "{node} gets a disk, and unlike other nodes has no attach limit, so it can take any number; \
                 to set one, submit a CSINode named after each such node"
            )));
        }
    }

    /// A pod that no plan has asked for, such as one that is moved or found, has had no claims made yet.
    fn make_claim_if_missing(&mut self, kernel: &mut Kernel, mount: &Mount, arrival: Arrival) {
        self.make_own_claim(kernel, mount, true);
        let storage = kernel.cluster().storage();
        if storage.claim(&mount.name).is_some() {
            return;
        }
        let found = (arrival == Arrival::Found).then(|| Claim { name: mount.name.clone(), ..Claim::default() });
        if let Some(claim) = found.or_else(|| mount.fresh(storage)) {
            let warning = describe::assumed_claim(&claim);
            self.settle(kernel, claim);
            kernel.warn(Problem::new(warning));
        }
    }

    /// Gives a claim a volume that the pod can reach, if it has none yet.
    fn bind_on_node(&mut self, kernel: &mut Kernel, pod: AllocId, name: &str, arrival: Arrival) {
        let cluster = kernel.cluster();
        let storage = cluster.storage();
        let node = cluster.node(cluster.alloc(pod).node).node.clone();
        let Some(claim) = storage.claim(name).map(|claim| Claim::clone(claim)) else {
            return;
        };
        if let Some(volume) = storage.volume_of(&claim).cloned() {
            if arrival == Arrival::Found && volume.is_provisioned {
                self.correct_guess(kernel, claim, &volume, &node);
            }
            return;
        }
        let class = match arrival {
            Arrival::Placed => storage.waiting_class_of(&claim).cloned(),
            Arrival::Found => Some(class_or_assumed(storage, &claim)),
        };
        let Some(class) = class else { return };
        let mut work = WORK_PER_LOOKUP;
        let free = storage.free().best_on(&node, &claim, &[], &mut work).cloned();
        kernel.count_work(work);
        if let Some(volume) = free {
            bind(kernel, claim, &volume);
        } else if arrival == Arrival::Found || (class.provisions() && class.admits(&node)) {
            let affinity = self.zones.place_near(kernel.cluster(), &node, &class, &claim);
            provision(kernel, claim, &class, affinity);
        }
    }

    /// Moves a disk that this run has made up to where a pod is found to use it. If that is a second node, the disk
    /// must be a shared one.
    fn correct_guess(&mut self, kernel: &mut Kernel, claim: Claim, volume: &Volume, node: &Node) {
        let cluster = kernel.cluster();
        let affinity = match present_holder(cluster, &claim) {
            Some(holder) if cluster.name(cluster.alloc(holder).node) == node.name => return,
            Some(_) => Vec::new(),
            None if volume.reaches(node) => return,
            None => self
                .zones
                .place_near(cluster, node, &class_or_assumed(cluster.storage(), &claim), &claim),
        };
        store_bound(kernel, claim, Volume { affinity, ..volume.clone() });
    }
}

fn class_or_assumed(storage: &Storage, claim: &Claim) -> Rc<Class> {
    storage.class_of(claim).cloned().unwrap_or_else(|| Class::assumed().into())
}

fn present_holder(cluster: &Cluster, claim: &Claim) -> Option<AllocId> {
    claim.holder.filter(|pod| cluster.alloc(*pod).is_present())
}

/// Notes that a pod uses a claim, and warns if the real pod would not start although it has a node.
fn hold(kernel: &mut Kernel, pod: AllocId, name: &str, arrival: Arrival) {
    let cluster = kernel.cluster();
    let Some(mut claim) = cluster.storage().claim(name).map(|claim| Claim::clone(claim)) else {
        return;
    };
    let holder = present_holder(cluster, &claim);
    let rival = holder.filter(|holder| cluster.alloc(*holder).node != cluster.alloc(pod).node);
    if !claim.has_warned && arrival == Arrival::Placed {
        if claim.volume.is_none() {
            claim.has_warned = true;
            warn_of_no_volume(kernel, pod, name);
        } else if let Some(rival) = rival
            && attaches_to_one_node(cluster.storage(), &claim)
        {
            claim.has_warned = true;
            kernel.warn(Problem::new(describe::attached_twice(cluster, name, rival, pod)));
        }
    }
    claim.holder = holder.or(Some(pod));
    store(kernel, StorageObject::claim(claim));
}

/// Returns whether the claim's volume is a block disk that cannot be attached to a second node.
fn attaches_to_one_node(storage: &Storage, claim: &Claim) -> bool {
    let Some(volume) = storage.volume_of(claim) else { return false };
    let is_disk = volume.driver.as_deref().is_some_and(|driver| {
        let is_assumed_disk = driver == ASSUMED_PROVISIONER && !volume.affinity.is_empty();
        is_assumed_disk || DiskKind::of_driver(driver) == Some(DiskKind::Zonal)
    });
    is_disk && volume.modes == [AccessMode::ReadWriteOnce]
}

/// This can happen only to a pod that names its node, or under a policy that has some of the filters off.
fn warn_of_no_volume(kernel: &mut Kernel, pod: AllocId, claim: &str) {
    let alloc = kernel.cluster().alloc(pod);
    // The pods of one workload share the cause, so the first speaks for all.
    if alloc.index == 0 {
        let job = &kernel.cluster().job(alloc.job).spec.name;
        let message = format!(
            "{job} has got a node without the scheduler's check of its claim {claim}, which has no volume; \
             it counts as running, but the real pod would not start"
        );
        kernel.warn(Problem::new(message));
    }
}
